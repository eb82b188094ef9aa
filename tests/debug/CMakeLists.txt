find_program(DRYWARP_GDB gdb)

# Only the hooks see the subject's race, and only the assembly's fibers can be looked into.
if(NOT DRYWARP_GDB)
  add_test(NAME debug_gdb COMMAND sh -c "echo skipped: no gdb; exit 77")
  set_tests_properties(debug_gdb PROPERTIES SKIP_RETURN_CODE 77)
elseif(TARGET drywarp_hooks AND NOT DRYWARP_PORTABLE_FIBERS)
  add_executable(debug_subject)
  drywarp_target_kernels(debug_subject SOURCES subject.c)
  drywarp_add_test(debug_gdb SOURCES gdb.c LIBRARIES cli_shell)
  add_dependencies(debug_gdb debug_subject)
  target_compile_definitions(debug_gdb PRIVATE
    HERE="${CMAKE_CURRENT_SOURCE_DIR}" CACHE_DIRECTORY="${DRYWARP_TEST_CACHE}"
    LIBRARY="$<TARGET_SONAME_FILE:drywarp_sim>")
endif()

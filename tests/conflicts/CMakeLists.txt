# Most of its accesses are plain ones, which only the hooks see.
if(TARGET drywarp_hooks)
  add_executable(conflicts_subject)
  drywarp_target_kernels(conflicts_subject SOURCES subject.c)
  drywarp_add_test(conflicts_table SOURCES table.c LIBRARIES cli_shell)
  add_dependencies(conflicts_table conflicts_subject)
  target_compile_definitions(conflicts_table PRIVATE
    HERE="${CMAKE_CURRENT_SOURCE_DIR}" CACHE_DIRECTORY="${DRYWARP_TEST_CACHE}")
endif()

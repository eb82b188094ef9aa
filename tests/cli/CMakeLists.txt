add_executable(cli_subject)
drywarp_target_kernels(cli_subject SOURCES subject.c)

add_library(cli_shell OBJECT shell.c)
target_link_libraries(cli_shell PUBLIC cmocka::cmocka)
target_compile_definitions(cli_shell PRIVATE PROGRAM_DIRECTORY="$<TARGET_FILE_DIR:drywarp_cli>")
add_dependencies(cli_shell drywarp_cli cli_subject)

drywarp_add_test(cli_options SOURCES options.c LIBRARIES cli_shell drywarp_options)
foreach(name layout outcome process usage)
  drywarp_add_test(cli_${name} SOURCES ${name}.c LIBRARIES cli_shell)
endforeach()

# Its races are between plain accesses, which only the hooks see.
if(TARGET drywarp_hooks)
  add_executable(big_subject)
  drywarp_target_kernels(big_subject SOURCES big_subject.c)
  drywarp_add_test(cli_big SOURCES big.c LIBRARIES cli_shell)
  add_dependencies(cli_big big_subject)
  target_compile_definitions(cli_big PRIVATE $<$<TARGET_EXISTS:drywarp_jansson>:HAS_JSON>)
endif()

drywarp_add_test(cli_bare SOURCES bare.c LIBRARIES cli_shell)
target_compile_definitions(cli_bare PRIVATE
  HERE="${CMAKE_CURRENT_SOURCE_DIR}" CACHE_DIRECTORY="${DRYWARP_TEST_CACHE}")

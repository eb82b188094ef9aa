add_executable(cli_subject)
drywarp_target_kernels(cli_subject SOURCES subject.c)

add_library(cli_shell OBJECT shell.c)
target_link_libraries(cli_shell PUBLIC cmocka::cmocka)
target_compile_definitions(cli_shell PRIVATE PROGRAM_DIRECTORY="$<TARGET_FILE_DIR:drywarp_cli>")
add_dependencies(cli_shell drywarp_cli cli_subject)

drywarp_add_test(cli_options SOURCES options.c LIBRARIES cli_shell drywarp_options)
foreach(name outcome process usage)
  drywarp_add_test(cli_${name} SOURCES ${name}.c LIBRARIES cli_shell)
endforeach()

function(add_report_test name)
  drywarp_add_test(report_${name} SOURCES ${name}.c LIBRARIES cli_shell ${ARGN})
  target_compile_definitions(report_${name} PRIVATE HERE="${CMAKE_CURRENT_SOURCE_DIR}")
endfunction()

if(TARGET drywarp_jansson)
  add_report_test(stored)
endif()

# Plain accesses need the hooks, and their lines need libdw.
if(NOT TARGET drywarp_hooks OR NOT DRYWARP_LIBDW OR NOT DRYWARP_LIBDW_INCLUDE_DIR)
  message(STATUS "No hooks or no libdw: leaving out most tests of reports")
  return()
endif()

add_executable(report_subject)
drywarp_target_kernels(report_subject SOURCES subject.c)
add_dependencies(cli_shell report_subject)

add_report_test(findings)
add_report_test(suppressions)
if(TARGET drywarp_jansson)
  add_report_test(files drywarp_jansson)
  add_report_test(merge)
endif()

# Every example, as `drywarp explain` prints it, in one program.
set(examples ${CMAKE_CURRENT_BINARY_DIR}/examples.inc)
add_custom_command(OUTPUT ${examples}
  COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/join_examples.sh ${examples}
          ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:drywarp_cli>
  DEPENDS drywarp_cli join_examples.sh VERBATIM)
add_executable(report_examples ${examples})
drywarp_target_kernels(report_examples SOURCES examples.c)
target_include_directories(report_examples PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
# Half of them are wrong on purpose, which is nothing for a linter.
set_target_properties(report_examples PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

add_report_test(explain drywarp_options)
add_dependencies(report_explain report_examples)

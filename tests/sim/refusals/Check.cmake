# cmake -DCOMPILE=<command> -DSOURCE=<file to write> -P Check.cmake
#
# Compiles the calls in calls.txt. The legal twins share one kernel, which must compile. A wrong
# call must give an error that is not a mere echo of its source line.
cmake_minimum_required(VERSION 3.22)

function(compile body)
  file(WRITE "${SOURCE}" "#include <drywarp/drywarp.h>
typedef struct { uint32_t *p; uint32_t n; } operands;
DW_KERNEL(kernel, operands, args)
{
    uint32_t *p DW_MAYBE_UNUSED = args->p;
    uint32_t n DW_MAYBE_UNUSED = args->n;
${body}}
")
  execute_process(COMMAND ${CMAKE_COMMAND} -E env LC_ALL=C ${COMPILE} "${SOURCE}"
                  RESULT_VARIABLE status OUTPUT_VARIABLE output ERROR_VARIABLE output)
  set(status "${status}" PARENT_SCOPE)
  set(output "${output}" PARENT_SCOPE)
endfunction()

function(expect_error body text)
  compile("${body}")
  # gcc puts a backslash before each apostrophe.
  string(REPLACE "\\" "" output "${output}")
  if(status EQUAL 0 OR NOT output MATCHES "error: [^\n]*${text}")
    message(SEND_ERROR "expected the error '${text}' from\n${body}but got:\n${output}")
  endif()
endfunction()

set(twins "")
file(STRINGS "${CMAKE_CURRENT_LIST_DIR}/calls.txt" lines REGEX "^[a-z]")
foreach(line IN LISTS lines)
  if(line MATCHES "^wrong: (.*)")
    set(wrong "    (void)${CMAKE_MATCH_1};\n")
  elseif(line MATCHES "^error: (.*)")
    expect_error("${wrong}" "${CMAKE_MATCH_1}")
  elseif(line MATCHES "^right: (.*)")
    string(APPEND twins "    (void)${CMAKE_MATCH_1};\n")
  else()
    message(FATAL_ERROR "calls.txt: cannot read '${line}'")
  endif()
endforeach()

compile("${twins}")
if(NOT status EQUAL 0)
  message(SEND_ERROR "the legal twins do not compile:\n${output}")
endif()

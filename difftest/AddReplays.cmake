# Read by ctest. `difftest` is the program, and `cache` the folder for PTX kernels. `translated` is
# the same program as nvcc built it, if it did, and `drywarp` the command that runs that.
execute_process(COMMAND ${difftest} list OUTPUT_VARIABLE cases RESULT_VARIABLE status)
if(NOT status EQUAL 0)
  # The program is not built, or is broken. That must not look like having no cases.
  add_test(difftest.list ${difftest} list)
endif()
string(REGEX MATCHALL "[^\n]+" cases "${cases}")

# These make mistakes on purpose, which `drywarp run` reports.
set(faulty "^(debug_(assert|trap)$|host_(launch|memory)_|tensor_map_verdicts$)")

foreach(name IN LISTS cases)
  add_test(difftest.replay.${name} ${difftest} replay ${name})
  set_tests_properties(difftest.replay.${name} PROPERTIES ENVIRONMENT "DRYWARP_CACHE_DIR=${cache}")
  if(translated)
    set(test difftest.translated.${name})
    add_test(${test} ${drywarp} run ${translated} replay --schedules 1 ${name})
    set_tests_properties(${test} PROPERTIES ENVIRONMENT "DRYWARP_CACHE_DIR=${cache}"
      LABELS hw-programs PASS_REGULAR_EXPRESSION "${name}: passed")
    if(NOT name MATCHES "${faulty}")
      set_tests_properties(${test} PROPERTIES FAIL_REGULAR_EXPRESSION ": error.[a-z-]+.: ")
    endif()
  endif()
endforeach()

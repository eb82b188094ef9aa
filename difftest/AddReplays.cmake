# Read by ctest, with `difftest` set to the program and `cache` to the folder for PTX kernels.
execute_process(COMMAND ${difftest} list OUTPUT_VARIABLE cases RESULT_VARIABLE status)
if(NOT status EQUAL 0)
  # The program is not built, or is broken. That must not look like having no cases.
  add_test(difftest.list ${difftest} list)
endif()
string(REGEX MATCHALL "[^\n]+" cases "${cases}")
foreach(name IN LISTS cases)
  add_test(difftest.replay.${name} ${difftest} replay ${name})
  set_tests_properties(difftest.replay.${name} PROPERTIES ENVIRONMENT "DRYWARP_CACHE_DIR=${cache}")
endforeach()

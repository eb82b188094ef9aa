# ../pages/test_timeline.py runs the subject too.
add_executable(trace_subject)
drywarp_target_kernels(trace_subject SOURCES subject.c)

if(DRYWARP_PYTHON AND TARGET gemm)
  add_test(NAME trace COMMAND ${DRYWARP_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/test_trace.py
                              $<TARGET_FILE_DIR:drywarp_cli>)
  set_tests_properties(trace PROPERTIES ENVIRONMENT
    "HAS_HOOKS=$<TARGET_EXISTS:drywarp_hooks>;DRYWARP_CACHE_DIR=${DRYWARP_TEST_CACHE}")
else()
  add_test(NAME trace COMMAND sh -c "echo skipped: no python3 or no examples; exit 77")
  set_tests_properties(trace PROPERTIES SKIP_RETURN_CODE 77)
endif()

# difftest's own tests: the real runner, on cases that can be made to go wrong. A second build for
# the emulator stands in for the GPU.
add_executable(difftest_selftest)
target_link_libraries(difftest_selftest PRIVATE difftest_main difftest_runner difftest_stages)
drywarp_target_kernels(difftest_selftest SOURCES cases.c)

add_executable(difftest_stand_in stand_in.c)
target_link_libraries(difftest_stand_in PRIVATE difftest_gpu_main difftest_runner)
drywarp_target_kernels(difftest_stand_in SOURCES cases.c)

foreach(topic mismatch bulk stale damage finding skip writing usage)
  add_test(NAME difftest.selftest.${topic} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run ${topic}
           $<TARGET_FILE:difftest_selftest> $<TARGET_FILE:difftest_stand_in>)
endforeach()

# The fuzzer's own tests. The emulator stands in for the GPU, and can be made to go wrong.
add_executable(difftest_fuzz_stand_in ../../selftest/stand_in.c faults.c)
target_link_libraries(difftest_fuzz_stand_in PRIVATE difftest_fuzz_judge ${on_emulator})
target_link_options(difftest_fuzz_stand_in PRIVATE LINKER:--wrap=dw_op_movmatrix)

foreach(topic agreement mismatch fault skip usage)
  add_test(NAME difftest.fuzz.selftest.${topic} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run ${topic}
           $<TARGET_FILE:difftest_fuzz> $<TARGET_FILE:difftest_fuzz_stand_in>)
endforeach()

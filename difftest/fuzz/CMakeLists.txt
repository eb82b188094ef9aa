# difftest_fuzz asks a second program for the GPU's results: difftest_fuzz_hw.
add_library(difftest_fuzz_judge OBJECT command/judge_main.c)
set(gpu_program "")
if(DRYWARP_HW)
  add_executable(difftest_fuzz_hw)
  target_link_libraries(difftest_fuzz_hw PRIVATE
    difftest_fuzz_judge difftest_identify difftest_programs difftest_runner)
  drywarp_target_kernels(difftest_fuzz_hw BACKEND hw SOURCES ${fuzz_kernel})
  set(gpu_program $<TARGET_FILE:difftest_fuzz_hw>)
endif()

add_library(difftest_fuzz_command OBJECT command/campaign.c command/judge.c command/keep.c
  command/main.c command/tally.c command/trial.c)
target_compile_definitions(difftest_fuzz_command PRIVATE FUZZ_GPU_PROGRAM="${gpu_program}")
add_library(difftest_fuzz_kernel OBJECT)
drywarp_target_kernels(difftest_fuzz_kernel SOURCES ${fuzz_kernel})
set(on_emulator difftest_fuzz_kernel difftest_programs difftest_runner)
add_executable(difftest_fuzz)
target_link_libraries(difftest_fuzz PRIVATE difftest_fuzz_command ${on_emulator})
if(DRYWARP_HW)
  add_dependencies(difftest_fuzz difftest_fuzz_hw)
endif()

# For plant-faults: difftest with only the fuzzer's recorded programs.
add_executable(difftest_fuzz_replay EXCLUDE_FROM_ALL)
target_link_libraries(difftest_fuzz_replay PRIVATE difftest_main difftest_stages ${on_emulator})
drywarp_target_kernels(difftest_fuzz_replay SOURCES ../cases/fuzz.c)

add_test(NAME difftest.fuzz.dry_run COMMAND difftest_fuzz dry-run --programs 208)
add_test(NAME difftest.fuzz.live COMMAND difftest_fuzz live)
set_tests_properties(difftest.fuzz.live PROPERTIES SKIP_RETURN_CODE 77 LABELS gpu)

add_subdirectory(selftest)

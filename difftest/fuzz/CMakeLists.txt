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
add_executable(difftest_fuzz)
target_link_libraries(difftest_fuzz PRIVATE difftest_fuzz_command difftest_programs difftest_runner)
drywarp_target_kernels(difftest_fuzz SOURCES ${fuzz_kernel})
if(DRYWARP_HW)
  add_dependencies(difftest_fuzz difftest_fuzz_hw)
endif()

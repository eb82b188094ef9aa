# add_target_test(<name> <lacking sm> <first sm> <what ptxas names> <call>)
#
# The call must be refused by name on a target that lacks it, and compile there behind a test of
# dw_target_sm(). These tests need no GPU.
function(add_target_test name lacking first named call)
  set(compile ${CMAKE_CUDA_COMPILER} -std=c++17 -cubin -arch=sm_${lacking}
      -I${PROJECT_SOURCE_DIR}/include -I${PROJECT_SOURCE_DIR}/hw
      ${CMAKE_CURRENT_SOURCE_DIR}/one_call.cu)
  if(CMAKE_CUDA_HOST_COMPILER)
    list(APPEND compile -ccbin=${CMAKE_CUDA_HOST_COMPILER})
  endif()
  string(REPLACE "," "\\," call "${call}")
  add_test(NAME hw.refuses.${name} COMMAND ${compile} -DCALL=${call} -DFROM_SM=0 -o ${name}.cubin)
  add_test(NAME hw.guards.${name}
           COMMAND ${compile} -DCALL=${call} -DFROM_SM=${first} -o ${name}.guarded.cubin)
  set_tests_properties(hw.refuses.${name} PROPERTIES
    PASS_REGULAR_EXPRESSION "error[^\n]*${named}[^\n]* requires .target sm_${first}")
  set_tests_properties(hw.refuses.${name} hw.guards.${name} PROPERTIES LABELS hw-compile)
endfunction()

add_target_test(mbarrier 75 80 "mbarrier" "dw_mbarrier_init(bar,1)")
add_target_test(e4m3 86 89 "e4m3" "dw_nanosleep(dw_cvt_e4m3x2_f16x2(*args))")
add_target_test(elect 89 90 "elect" "dw_elect_sync(DW_FULL_MASK)")
add_target_test(remote_arrive 80 90 "::cluster" "dw_mbarrier_arrive_remote(bar)")

add_executable(hw_without_gpu)
drywarp_target_kernels(hw_without_gpu BACKEND hw SOURCES without_gpu.c before_fp8.c)
add_test(NAME hw.without_gpu COMMAND hw_without_gpu)
set_tests_properties(hw.without_gpu PROPERTIES ENVIRONMENT CUDA_VISIBLE_DEVICES=-1 LABELS hw-compile)

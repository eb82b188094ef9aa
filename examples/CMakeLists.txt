# Host code, which serves both back ends.
add_library(example_common OBJECT common/product.c common/program.c)
target_include_directories(example_common PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(example_common PUBLIC m)

# add_example(<name> <oldest sm> <host file>...)
#
# Builds <name>/kernel.c and the host files as <name> for the emulator and, if the GPU back end is
# on and every GPU target has the primitives, as <name>_hw. No other target has those of 90a.
function(add_example name oldest_sm)
  list(TRANSFORM ARGN PREPEND ${name}/ OUTPUT_VARIABLE host_sources)
  add_executable(${name} ${host_sources})
  target_link_libraries(${name} PRIVATE example_common)
  drywarp_target_kernels(${name} SOURCES ${name}/kernel.c)

  if(NOT DRYWARP_HW)
    return()
  endif()
  foreach(target IN LISTS CMAKE_CUDA_ARCHITECTURES)
    if(oldest_sm STREQUAL "90a" AND NOT target MATCHES "^90a")
      return()
    elseif(NOT target MATCHES "^([0-9]+)" OR CMAKE_MATCH_1 LESS oldest_sm)
      return()
    endif()
  endforeach()
  add_executable(${name}_hw ${host_sources})
  target_link_libraries(${name}_hw PRIVATE example_common)
  drywarp_target_kernels(${name}_hw BACKEND hw SOURCES ${name}/kernel.c)
endfunction()

add_example(gemm 80 main.c run.c)
add_example(cluster_exchange 90 main.c inputs.c)
add_example(hopper_gemm 90a main.c)
add_example(attention 90a main.c check.c)
add_example(team_barrier 75 main.c run.c)
add_subdirectory(course)

# Each program checks its own result, and `drywarp run` fails on any error finding.
add_test(NAME example.gemm COMMAND drywarp_cli run $<TARGET_FILE:gemm>)
add_test(NAME example.gemm.one_step COMMAND drywarp_cli run $<TARGET_FILE:gemm> 64 64 32)
add_test(NAME example.gemm.sm_80
         COMMAND drywarp_cli run --arch sm_80 --strict $<TARGET_FILE:gemm> 64 192 352)
foreach(seed 1 2 3)
  add_test(NAME example.gemm.seed_${seed}
           COMMAND drywarp_cli run --seed ${seed} --strict $<TARGET_FILE:gemm> 128 64 224)
  add_test(NAME example.cluster_exchange.seed_${seed}
           COMMAND drywarp_cli run --seed ${seed} --strict $<TARGET_FILE:cluster_exchange>)
  add_test(NAME example.hopper_gemm.seed_${seed}
           COMMAND drywarp_cli run --seed ${seed} --strict $<TARGET_FILE:hopper_gemm> 257 136 200 ${seed})
  add_test(NAME example.attention.seed_${seed}
           COMMAND drywarp_cli run --seed ${seed} --strict $<TARGET_FILE:attention> 129 328)
endforeach()
add_test(NAME example.hopper_gemm.one_step
         COMMAND drywarp_cli run --strict $<TARGET_FILE:hopper_gemm> 1 8 8)
add_test(NAME example.attention.one_key
         COMMAND drywarp_cli run --strict $<TARGET_FILE:attention> 1 1)

add_test(NAME example.hopper_gemm.refuses_odd_size COMMAND hopper_gemm 64 60 64)
set_tests_properties(example.hopper_gemm.refuses_odd_size PROPERTIES
  PASS_REGULAR_EXPRESSION "N is '60', but must be a multiple of 8")

add_test(NAME example.gemm.wrong_parity COMMAND drywarp_cli run $<TARGET_FILE:gemm> --wrong-parity)
set_tests_properties(example.gemm.wrong_parity PROPERTIES
  PASS_REGULAR_EXPRESSION "gemm/kernel.c:[0-9]+: error\\[deadlock\\].*drywarp: failed")

foreach(pes 1 3 64)
  add_test(NAME example.team_barrier.${pes}_pes
           COMMAND drywarp_cli run --strict --schedules 4 $<TARGET_FILE:team_barrier> ${pes})
endforeach()
add_test(NAME example.team_barrier.no_quiet
         COMMAND drywarp_cli run $<TARGET_FILE:team_barrier> 4 --no-quiet)
set_tests_properties(example.team_barrier.no_quiet PROPERTIES
  PASS_REGULAR_EXPRESSION "team_barrier/kernel.c:[0-9]+: error\\[.*drywarp: failed")
add_test(NAME example.team_barrier.refuses_no_pes COMMAND team_barrier 0)
set_tests_properties(example.team_barrier.refuses_no_pes PROPERTIES
  PASS_REGULAR_EXPRESSION "N is '0', but must be from 1")

if(TARGET gemm_hw)
  add_test(NAME example.gemm_hw.refuses_wrong_parity COMMAND gemm_hw --wrong-parity)
  set_tests_properties(example.gemm_hw.refuses_wrong_parity PROPERTIES
    PASS_REGULAR_EXPRESSION "would hang a GPU" LABELS hw-compile)
endif()

# ptxas only prints a notice when it serialises wgmma, adds a wait of its own or ignores setmaxnreg.
foreach(name hopper_gemm attention)
  if(TARGET ${name}_hw)
    add_test(NAME example.${name}_hw.keeps_its_pipeline
             COMMAND ${CMAKE_CUDA_COMPILER} -x cu -std=c++17 -cubin -arch=sm_90a --fmad=false -Xptxas=-v
                     -I${PROJECT_SOURCE_DIR}/include -I${PROJECT_SOURCE_DIR}/hw -o ${name}.cubin
                     ${CMAKE_CURRENT_SOURCE_DIR}/${name}/kernel.c)
    set_tests_properties(example.${name}_hw.keeps_its_pipeline PROPERTIES
      FAIL_REGULAR_EXPRESSION "\\(C75[0-9][0-9]\\)" LABELS hw-compile)
  endif()
endforeach()

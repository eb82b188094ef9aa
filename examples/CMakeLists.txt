# Host code, which serves both back ends.
add_library(example_common OBJECT common/product.c common/program.c)
target_include_directories(example_common PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(example_common PUBLIC m)

# add_example(<name> <oldest sm> <host file>...)
#
# Builds <name>/kernel.c and the host files as <name> for the emulator and, if the GPU back end is
# on and every GPU target has the primitives, as <name>_hw.
function(add_example name oldest_sm)
  list(TRANSFORM ARGN PREPEND ${name}/ OUTPUT_VARIABLE host_sources)
  add_executable(${name} ${host_sources})
  target_link_libraries(${name} PRIVATE example_common)
  drywarp_target_kernels(${name} SOURCES ${name}/kernel.c)

  if(NOT DRYWARP_HW)
    return()
  endif()
  foreach(target IN LISTS CMAKE_CUDA_ARCHITECTURES)
    if(NOT target MATCHES "^([0-9]+)" OR CMAKE_MATCH_1 LESS oldest_sm)
      return()
    endif()
  endforeach()
  add_executable(${name}_hw ${host_sources})
  target_link_libraries(${name}_hw PRIVATE example_common)
  drywarp_target_kernels(${name}_hw BACKEND hw SOURCES ${name}/kernel.c)
endfunction()

add_example(gemm 80 main.c)
add_example(cluster_exchange 90 main.c inputs.c)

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
endforeach()

add_test(NAME example.gemm.wrong_parity COMMAND drywarp_cli run $<TARGET_FILE:gemm> --wrong-parity)
set_tests_properties(example.gemm.wrong_parity PROPERTIES
  PASS_REGULAR_EXPRESSION "gemm/kernel.c:[0-9]+: error\\[deadlock\\].*drywarp: failed")

if(TARGET gemm_hw)
  add_test(NAME example.gemm_hw.refuses_wrong_parity COMMAND gemm_hw --wrong-parity)
  set_tests_properties(example.gemm_hw.refuses_wrong_parity PROPERTIES
    PASS_REGULAR_EXPRESSION "would hang a GPU" LABELS hw-compile)
endif()

# The kernels are built as a user's are, with hooks. The baseline is ordinary optimised C.
find_package(Threads REQUIRED)
set(gemm ${PROJECT_SOURCE_DIR}/examples/gemm)
add_executable(drywarp_bench check_cost.c checked_launch.c gemm.c growth.c main.c measure.c
               pthread_baseline.c reduction.c schedules.c shadow_memory.c tensor_product.c
               translation.c workers.c yardstick.c)
set_target_properties(drywarp_bench PROPERTIES OUTPUT_NAME drywarp-bench)
drywarp_target_kernels(drywarp_bench SOURCES access_pattern.c barrier.c cluster_barrier.c deadlock.c
                       large_grid.c resident_grid.c workloads.c ${gemm}/kernel.c)
set(ring ${PROJECT_SOURCE_DIR}/examples/team_barrier)
target_sources(drywarp_bench PRIVATE many_pes.c ${ring}/run.c)
drywarp_target_kernels(drywarp_bench SOURCES ${ring}/kernel.c)
target_include_directories(drywarp_bench PRIVATE ${PROJECT_SOURCE_DIR}/examples)
target_link_libraries(drywarp_bench PRIVATE drywarp_tensor example_common Threads::Threads)
set_source_files_properties(yardstick.c PROPERTIES
  COMPILE_OPTIONS "-O2;-fno-tree-vectorize;-ffp-contract=off")

# add_gemm_program(<name> <back end>): what gemm.c runs under `drywarp run`.
function(add_gemm_program name backend)
  add_executable(${name} gemm_program.c measure.c ${gemm}/run.c)
  drywarp_target_kernels(${name} BACKEND ${backend} SOURCES ${gemm}/kernel.c
                         ${PROJECT_SOURCE_DIR}/examples/hopper_gemm/kernel.c)
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/examples)
  target_link_libraries(${name} PRIVATE example_common)
  add_dependencies(drywarp_bench ${name} drywarp_cli)
endfunction()

add_gemm_program(bench-gemm sim)
set(nvcc_built "")
if(DRYWARP_HW AND CMAKE_CUDA_ARCHITECTURES STREQUAL "90a")
  add_gemm_program(bench-gemm-nvcc hw)
  set_target_properties(bench-gemm-nvcc PROPERTIES CUDA_RUNTIME_LIBRARY Shared)
  target_compile_options(bench-gemm-nvcc PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:-lineinfo>)
  set(nvcc_built $<TARGET_FILE:bench-gemm-nvcc>)
endif()
target_compile_definitions(drywarp_bench PRIVATE BENCH_DRYWARP="$<TARGET_FILE:drywarp_cli>"
  BENCH_GEMM="$<TARGET_FILE:bench-gemm>" BENCH_GEMM_NVCC="${nvcc_built}"
  BENCH_RIVALS="${CMAKE_CURRENT_SOURCE_DIR}/rivals")

# The kernels are built as a user's are, with hooks. The baseline is ordinary optimised C.
find_package(Threads REQUIRED)
set(gemm ${PROJECT_SOURCE_DIR}/examples/gemm)
add_executable(drywarp_bench check_cost.c checked_launch.c main.c measure.c pthread_baseline.c
               shadow_memory.c tensor_product.c translation.c)
set_target_properties(drywarp_bench PROPERTIES OUTPUT_NAME drywarp-bench)
drywarp_target_kernels(drywarp_bench SOURCES access_pattern.c barrier.c cluster_barrier.c deadlock.c
                       large_grid.c resident_grid.c ${gemm}/kernel.c)
target_include_directories(drywarp_bench PRIVATE ${PROJECT_SOURCE_DIR}/examples)
target_link_libraries(drywarp_bench PRIVATE drywarp_tensor example_common Threads::Threads)

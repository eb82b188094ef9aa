# The kernels are built as a user's are, with hooks. The baseline is ordinary optimised C.
find_package(Threads REQUIRED)
add_executable(drywarp_bench checked_launch.c main.c measure.c pthread_baseline.c)
set_target_properties(drywarp_bench PROPERTIES OUTPUT_NAME drywarp-bench)
drywarp_target_kernels(drywarp_bench SOURCES barrier.c deadlock.c large_grid.c resident_grid.c)
target_link_libraries(drywarp_bench PRIVATE Threads::Threads)

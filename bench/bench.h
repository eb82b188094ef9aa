/* The benchmarks. Each prints its figures, and returns whether its results were right and its
 * target was met. docs/benchmarks*.md give the method. */
#ifndef DRYWARP_BENCH_BENCH_H
#define DRYWARP_BENCH_BENCH_H

#include <stdbool.h>

bool bench_gemm_mma(void);
bool bench_gemm_wgmma(void);
bool bench_workers(void);
bool bench_reduction(void);
bool bench_schedules(void);
bool bench_growth(void);
bool bench_barrier(void);
bool bench_large_grid(void);
bool bench_resident_grid(void);
bool bench_deadlock(void);
bool bench_check_cost(void);
bool bench_cluster_barrier(void);
bool bench_shadow_memory(void);
bool bench_many_pes(void);
bool bench_tensor_product(void);
bool bench_translation(void);

#endif

/* Runs the benchmarks that are named, or all of them. The name `table` stands for the first few. */
#include "bench.h"
#include "measure.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { EXIT_USAGE = 2, TABLE_COUNT = 6 };

static const char TABLE[] = "table";

typedef struct benchmark {
    const char *name;
    const char *title;
    bool (*run)(void);
} benchmark;

static const benchmark benchmarks[] = {
    {"gemm-mma", "a 1024-cubed f16 GEMM by cp.async, ldmatrix and mma.sync", bench_gemm_mma},
    {"gemm-wgmma", "a 1024-cubed f16 GEMM by TMA and wgmma", bench_gemm_wgmma},
    {"workers", "checked launches on several cores, against one", bench_workers},
    {"reduction", "a shared-memory reduction, against two other simulators", bench_reduction},
    {"schedules", "schedules of a 2-warp, 8-step ring in the time of the yardstick",
     bench_schedules},
    {"growth", "ten times the steps, CTAs or launches", bench_growth},
    {"barrier", "256 threads cross a barrier in a loop", bench_barrier},
    {"large-grid", "100,000 CTAs of 256 threads use shared memory and barriers", bench_large_grid},
    {"resident-grid", "270,336 resident threads cross a grid barrier", bench_resident_grid},
    {"deadlock", "256 threads wait for what never comes", bench_deadlock},
    {"check-cost", "the demo GEMM runs with and without the checker", bench_check_cost},
    {"cluster-barrier", "128 and 8,192 checked threads cross a barrier", bench_cluster_barrier},
    {"shadow-memory", "the checker's memory for each global byte touched", bench_shadow_memory},
    {"many-pes", "100 and 1,000 PEs pass data round a ring", bench_many_pes},
    {"tensor-product", "the vector path and the scalar code multiply", bench_tensor_product},
    {"translation", "drywarp and ptxas make the same PTX ready to run", bench_translation},
};
enum { BENCHMARK_COUNT = sizeof benchmarks / sizeof benchmarks[0] };

static bool run_benchmark(const void *chosen)
{
    return ((const benchmark *)chosen)->run();
}

/* Each gets a process of its own, so that its peak memory is its own. */
static bool run_apart(const benchmark *chosen)
{
    printf("%s: %s\n", chosen->name, chosen->title);
    double megabytes = 0;
    return run_in_child(chosen->name, run_benchmark, chosen, &megabytes);
}

static size_t find(const char *name)
{
    size_t index = 0;
    while (index < BENCHMARK_COUNT && strcmp(name, benchmarks[index].name) != 0)
        index++;
    return index;
}

static int usage_error(const char *name)
{
    fprintf(stderr, "drywarp-bench: there is no benchmark '%s'; name any of these, or none:\n",
            name);
    for (size_t i = 0; i < BENCHMARK_COUNT; i++)
        fprintf(stderr, "  %-17s%s\n", benchmarks[i].name, benchmarks[i].title);
    fprintf(stderr, "  %-17sthe first %d of these\n", TABLE, TABLE_COUNT);
    return EXIT_USAGE;
}

int main(int argc, char **argv)
{
    bool named[BENCHMARK_COUNT] = {false};
    for (int i = 1; i < argc; i++) {
        const size_t index = find(argv[i]);
        if (strcmp(argv[i], TABLE) == 0)
            memset(named, true, TABLE_COUNT * sizeof *named);
        else if (index < BENCHMARK_COUNT)
            named[index] = true;
        else
            return usage_error(argv[i]);
    }
    bool passed = true;
    for (size_t i = 0; i < BENCHMARK_COUNT; i++)
        if ((argc == 1 || named[i]) && !run_apart(&benchmarks[i]))
            passed = false;
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}

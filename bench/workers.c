/* How much sooner a checked launch ends on several workers than on one. */
#include "bench.h"
#include "measure.h"
#include "workloads.h"

#include <common/program.h>
#include <gemm/gemm.h>

#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { TRIALS = 3, REDUCTION_CTAS = 8192, SIZE = 1024, DEPTH = 512, LINE_BYTES = 64 };

static const struct team {
    uint32_t workers;
    double target;
} teams[] = {{2, 1.8}, {16, 11}};
enum { TEAM_COUNT = sizeof teams / sizeof teams[0] };

static const gemm_shape shape = {.m = SIZE, .n = SIZE, .k = DEPTH};
static uint16_t host_a[SIZE * DEPTH];
static uint16_t host_b[DEPTH * SIZE];
static float host_c[SIZE * SIZE];

/* The first result is compared with a double-precision product, and the rest with the first. */
static bool product_is_right(void)
{
    static uint64_t first_digest;
    const uint64_t digest = example_digest(host_c, sizeof host_c);
    if (first_digest == 0 && gemm_check(shape, host_a, host_b, host_c, 0))
        first_digest = digest;
    if (digest != first_digest)
        fputs("drywarp-bench: the GEMM's result is wrong\n", stderr);
    return digest == first_digest;
}

static bool time_gemm(uint32_t workers, double *seconds)
{
    uint16_t *a = example_upload(host_a, sizeof host_a);
    uint16_t *b = example_upload(host_b, sizeof host_b);
    const gemm_args args = {shape, a, b, dw_malloc(sizeof host_c), false};
    dw_launch_config config = gemm_config(shape);
    config.workers = workers;
    const double start = now_seconds();
    const bool ran = a && b && args.c && dw_launch(&gemm, &config, &args) == DW_OK;
    *seconds = now_seconds() - start;
    const bool right = ran && verdict_fits(&config) &&
                       dw_memcpy_to_host(host_c, args.c, sizeof host_c) == DW_OK &&
                       product_is_right();
    dw_free(a);
    dw_free(b);
    dw_free(args.c);
    return right;
}

static bool time_reduction(uint32_t workers, double *seconds)
{
    checked_launch launch = reduction_launch(REDUCTION_CTAS);
    launch.config.workers = workers;
    launch_times times = {0};
    const bool right = time_judged(&launch, &times);
    *seconds = times.wall;
    return right;
}

static bool has_cores_for(const struct team *team)
{
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 &&
           (uint32_t)CPU_COUNT(&cores) >= team->workers;
}

typedef bool timer(uint32_t workers, double *seconds);

/* As many processes as workers each do all the work on one. They share nothing, so this shows what
 * the cores can give: two of them may be threads of one, or have other work. */
static bool time_apart(timer *time_on, uint32_t processes, double *seconds)
{
    double *each = share_with_children(processes * sizeof *each);
    bool right = each != NULL;
    fflush(stdout);
    for (uint32_t i = 0; right && i < processes; i++) {
        const pid_t child = fork();
        if (child == 0)
            exit(time_on(1, &each[i]) ? EXIT_SUCCESS : EXIT_FAILURE);
        right = child > 0;
    }
    for (int status = 0; wait(&status) > 0;)
        right &= status == 0;
    double rate = 0;
    for (uint32_t i = 0; right && i < processes; i++)
        rate += 1 / each[i];
    *seconds = right ? 1 / rate : 0;
    return right;
}

typedef struct speedups {
    double of_workers[TRIALS];
    double of_processes[TRIALS];
} speedups;

static bool take_speedups(timer *time_on, speedups found[TEAM_COUNT])
{
    for (size_t trial = 0; trial < TRIALS && has_cores_for(&teams[0]); trial++) {
        double alone = 0;
        if (!time_on(1, &alone))
            return false;
        for (size_t i = 0; i < TEAM_COUNT && has_cores_for(&teams[i]); i++) {
            double together = 0;
            double apart = 0;
            if (!time_on(teams[i].workers, &together) ||
                !time_apart(time_on, teams[i].workers, &apart))
                return false;
            found[i].of_workers[trial] = alone / together;
            found[i].of_processes[trial] = alone / apart;
        }
    }
    return true;
}

static bool compare(const char *name, timer *time_on)
{
    speedups found[TEAM_COUNT];
    if (!take_speedups(time_on, found))
        return false;
    bool met = true;
    for (size_t i = 0; i < TEAM_COUNT; i++) {
        char what[LINE_BYTES];
        snprintf(what, sizeof what, "%s, %u workers", name, (unsigned)teams[i].workers);
        if (!has_cores_for(&teams[i])) {
            printf("  %s: skipped: there are fewer cores\n", what);
            continue;
        }
        met &= print_at_least(what, median(found[i].of_workers, TRIALS), "times", teams[i].target);
        print_figure("  as many separate processes", median(found[i].of_processes, TRIALS),
                     "times");
    }
    return met;
}

bool bench_workers(void)
{
    if (getenv("DRYWARP_WORKERS")) {
        fputs("drywarp-bench: unset DRYWARP_WORKERS, which overrides the benchmark's\n", stderr);
        return false;
    }
    gemm_make_inputs(shape, host_a, host_b);
    const bool met = compare("the mma.sync GEMM", time_gemm);
    return compare("the reduction", time_reduction) && met;
}

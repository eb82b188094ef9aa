/* Timing a launch whose kernel fills an array with words that the host can predict. */
#ifndef DRYWARP_BENCH_CHECKED_LAUNCH_H
#define DRYWARP_BENCH_CHECKED_LAUNCH_H

#include <drywarp/host.h>

typedef struct checked_args {
    uint32_t *out;
    uint32_t *scratch; /* zeroed, unless the launch asks for 0, 1, 2 and so on */
    uint32_t steps;
} checked_args;

typedef struct checked_launch {
    const dw_kernel *kernel; /* takes checked_args */
    dw_launch_config config;
    size_t scratch_bytes;
    bool scratch_counts;
    uint32_t steps;
    uint32_t words;
    uint32_t (*expected)(uint32_t index);
} checked_launch;

typedef struct launch_times {
    double wall, cpu;
} launch_times;

/* These give or print the launch's time and return true, or say on stderr what went wrong. The
 * first also requires the verdict to fit. */
bool time_judged(const checked_launch *launch, launch_times *times);
bool time_checked(const checked_launch *launch, double *seconds);
bool run_checked(const checked_launch *launch);

/* Whether the last launch was proved or, if `config` asked for that, went unchecked. A comparison
 * of the two means nothing otherwise. */
bool verdict_fits(const dw_launch_config *config);

#endif

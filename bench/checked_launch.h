/* Timing a launch whose kernel fills an array with words that the host can predict. */
#ifndef DRYWARP_BENCH_CHECKED_LAUNCH_H
#define DRYWARP_BENCH_CHECKED_LAUNCH_H

#include <drywarp/host.h>

typedef struct checked_args {
    uint32_t *out;
    void *scratch; /* zeroed */
} checked_args;

typedef struct checked_launch {
    const dw_kernel *kernel; /* takes checked_args */
    dw_launch_config config;
    size_t scratch_bytes;
    uint32_t words;
    uint32_t (*expected)(uint32_t index);
} checked_launch;

/* These give or print the launch's time and return true, or say on stderr what went wrong. */
bool time_checked(const checked_launch *launch, double *seconds);
bool run_checked(const checked_launch *launch);

/* Whether the last launch was proved or, if `config` asked for that, went unchecked. A comparison
 * of the two means nothing otherwise. */
bool verdict_fits(const dw_launch_config *config);

#endif

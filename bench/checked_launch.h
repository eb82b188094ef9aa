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

/* Prints the launch's time and returns true, or says on stderr what went wrong. */
bool run_checked(const checked_launch *launch);

#endif

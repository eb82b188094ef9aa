/* The clock of --time-limit. It starts with `drywarp run`, which tells all the processes under it,
 * or else with the program. */
#ifndef DRYWARP_OPTIONS_DEADLINE_H
#define DRYWARP_OPTIONS_DEADLINE_H

#include <stdbool.h>
#include <stdint.h>
#include <time.h>

#define DW_START_VARIABLE "DRYWARP_STARTED_AT"

enum { DW_MS_PER_SECOND = 1000, DW_NS_PER_MS = 1000000 };

/* All times are milliseconds on the monotonic clock. */
static inline uint64_t dw_now(void)
{
    struct timespec time;
    (void)clock_gettime(CLOCK_MONOTONIC, &time);
    return (uint64_t)time.tv_sec * DW_MS_PER_SECOND + (uint64_t)time.tv_nsec / DW_NS_PER_MS;
}

uint64_t dw_start_time(void);

/* When a limit of so many seconds runs out. For both, zero means that there is none. */
static inline uint64_t dw_deadline(uint64_t start, uint32_t seconds)
{
    return seconds != 0 ? start + (uint64_t)seconds * DW_MS_PER_SECOND : 0;
}

static inline bool dw_has_passed(uint64_t deadline)
{
    return deadline != 0 && dw_now() >= deadline;
}

#endif

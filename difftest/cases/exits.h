/* Patterns of threads that exit before a barrier. */
#ifndef DIFFTEST_EXITS_H
#define DIFFTEST_EXITS_H

#include "case.h"

typedef enum exit_pattern {
    EXIT_NOBODY,
    EXIT_SOME_LANES,
    EXIT_SOME_LANES_LATE, /* when the others are probably waiting */
    EXIT_ALL_BUT_ONE_LANE,
    EXIT_KEEPS_EVERY_WARP = EXIT_ALL_BUT_ONE_LANE,
    EXIT_ODD_WARPS,
    EXIT_ODD_WARPS_LATE,
    EXIT_ODD_CTAS,
    EXIT_ALL_BUT_ONE_THREAD,
    EXIT_PATTERNS
} exit_pattern;

static inline const char *exit_pattern_name(uint32_t pattern)
{
    static const char *const names[EXIT_PATTERNS] = {
        "nobody exits",   "some lanes exit",     "some lanes exit late", "all but one lane exit",
        "odd warps exit", "odd warps exit late", "odd CTAs exit",        "all but one thread exit"};
    return names[pattern];
}

DW_DEVICE bool is_late(bool exits)
{
    if (exits) {
        dw_nanosleep(20000);
    }
    return exits;
}

/* The launch's variant is the pattern. Lane 1 stays whenever any of its warp does. */
DW_DEVICE bool should_exit(const case_args *args)
{
    const bool is_some_lane = dw_laneid() % 3 == 0;
    switch (args->variant) {
    case EXIT_SOME_LANES: return is_some_lane;
    case EXIT_SOME_LANES_LATE: return is_late(is_some_lane);
    case EXIT_ALL_BUT_ONE_LANE: return dw_laneid() != 1;
    case EXIT_ODD_WARPS: return dw_warpid() % 2 == 1;
    case EXIT_ODD_WARPS_LATE: return is_late(dw_warpid() % 2 == 1);
    case EXIT_ODD_CTAS: return dw_ctaid().x % 2 == 1;
    case EXIT_ALL_BUT_ONE_THREAD: return case_row() != 1;
    default: return false;
    }
}

/* Runs the launch with each pattern up to `last`. */
static inline void run_with_exits(case_context *test, case_launch launch, exit_pattern last)
{
    for (launch.variant = 0; launch.variant <= (uint32_t)last; launch.variant++) {
        case_run(test,
                 case_text(test, "%s, %u threads, %s", launch.kernel->name, launch.config.block.x,
                           exit_pattern_name(launch.variant)),
                 &launch);
    }
}

#endif

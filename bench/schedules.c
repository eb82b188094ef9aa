/* How many schedules of a small pipeline fit in the time of the yardstick. */
#include "bench.h"
#include "measure.h"
#include "workloads.h"
#include "yardstick.h"

#include <drywarp/findings.h>

#include <stdio.h>

enum { TRIALS = 3, STEPS = 8, SCHEDULES = 5000 };

static bool count_schedules(checked_launch launch, double yardstick, double *count)
{
    launch.config.schedules = SCHEDULES;
    launch_times times;
    if (!time_judged(&launch, &times))
        return false;
    *count = SCHEDULES * yardstick / times.cpu;
    if (dw_last_schedule_count() == SCHEDULES)
        return true;
    fputs("drywarp-bench: another number of schedules ran; is DRYWARP_SCHEDULES set?\n", stderr);
    return false;
}

bool bench_schedules(void)
{
    double yardsticks[TRIALS];
    double leaders[TRIALS];
    double lanes[TRIALS];
    for (size_t i = 0; i < TRIALS; i++)
        if (!time_yardstick(&yardsticks[i]) ||
            !count_schedules(leaders_ring_launch(STEPS), yardsticks[i], &leaders[i]) ||
            !count_schedules(ring_launch(STEPS), yardsticks[i], &lanes[i]))
            return false;
    print_figure("yardstick", median(yardsticks, TRIALS), "s");
    const bool met =
        print_at_least("one lane arrives for its warp", median(leaders, TRIALS), "", SCHEDULES);
    return print_at_least("every lane arrives", median(lanes, TRIALS), "", SCHEDULES) && met;
}

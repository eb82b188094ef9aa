/* How many schedules of a small pipeline fit in the time of the yardstick. */
#include "bench.h"
#include "measure.h"
#include "workloads.h"
#include "yardstick.h"

#include <drywarp/findings.h>

#include <stdio.h>

enum { TRIALS = 3, STEPS = 8, SCHEDULES = 5000 };

bool bench_schedules(void)
{
    checked_launch launch = ring_launch(STEPS);
    launch.config.schedules = SCHEDULES;
    double microseconds[TRIALS];
    double counts[TRIALS];
    for (size_t trial = 0; trial < TRIALS; trial++) {
        double yardstick = 0;
        launch_times times;
        if (!time_yardstick(&yardstick) || !time_judged(&launch, &times))
            return false;
        if (dw_last_schedule_count() != SCHEDULES) {
            fputs("drywarp-bench: another number of schedules ran; is DRYWARP_SCHEDULES set?\n",
                  stderr);
            return false;
        }
        microseconds[trial] = times.cpu / SCHEDULES * 1e6;
        counts[trial] = SCHEDULES * yardstick / times.cpu;
    }
    print_figure("one checked schedule", median(microseconds, TRIALS), "us");
    return print_at_least("in the time of one yardstick", median(counts, TRIALS), "", SCHEDULES);
}

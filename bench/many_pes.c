/* The team_barrier example on 100 and on 1,000 PEs. Clocks with an entry for every PE, or a
 * scheduler that looked at every PE for each move, would cost each PE ten times as much. */
#include "bench.h"
#include "measure.h"
#include "team_barrier/ring.h"

#include <sys/resource.h>

enum { TRIALS = 3, FEW = 100, MANY = 1000, SCHEDULES = 4 };

/* The default search would try fewer schedules of the larger launch. */
static bool run_ring(const void *pes)
{
    dw_launch_config config = ring_config(*(const uint32_t *)pes);
    config.schedules = SCHEDULES;
    return ring_run(config, false) && dw_last_schedule_count() == SCHEDULES;
}

/* Such a launch has one worker, so its CPU time is its time, whatever else the machine runs. */
static double children_seconds(void)
{
    struct rusage usage;
    getrusage(RUSAGE_CHILDREN, &usage);
    return (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
           (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) * 1e-6;
}

typedef struct cost {
    double milliseconds, kilobytes;
} cost;

/* For each PE. What a process needs for a single PE is left out, since it would flatter. */
static bool measure_pes(uint32_t pes, cost *each)
{
    double milliseconds[TRIALS];
    double kilobytes[TRIALS];
    for (size_t trial = 0; trial < TRIALS; trial++) {
        double base = 0;
        double peak = 0;
        const double start = children_seconds();
        if (!run_in_child("one PE", run_ring, &(uint32_t){1}, &base))
            return false;
        const double middle = children_seconds();
        if (!run_in_child("many PEs", run_ring, &pes, &peak))
            return false;
        milliseconds[trial] = ((children_seconds() - middle) - (middle - start)) * 1e3 / (pes - 1);
        kilobytes[trial] = (peak - base) * 1e3 / (pes - 1);
    }
    *each = (cost){median(milliseconds, TRIALS), median(kilobytes, TRIALS)};
    return true;
}

bool bench_many_pes(void)
{
    cost few;
    cost many;
    if (!measure_pes(FEW, &few) || !measure_pes(MANY, &many))
        return false;
    print_figure("time for each of 100 PEs", few.milliseconds, "ms");
    print_figure("time for each of 1,000 PEs", many.milliseconds, "ms");
    const bool met = print_at_most("growth", many.milliseconds / few.milliseconds, "times", 2);
    print_figure("memory for each of 100 PEs", few.kilobytes, "kB");
    print_figure("memory for each of 1,000 PEs", many.kilobytes, "kB");
    return print_at_most("growth", many.kilobytes / few.kilobytes, "times", 2) && met;
}

/* Time must grow no faster than the work, and memory only with the data. */
#include "bench.h"
#include "measure.h"
#include "workloads.h"

#include <stdio.h>

enum { TRIALS = 5, FACTOR = 10, LAUNCH_CTAS = 2, SHADOW_PER_BYTE = 8, LINE_BYTES = 64 };

/* Peaks of equal runs differ by this much, with where the system happens to place things. */
static const double NOISE_MEGABYTES = 0.5;

typedef struct dimension {
    const char *name;
    checked_launch (*launch_of)(uint32_t size);
    uint32_t size;
    bool repeats; /* the size counts launches */
} dimension;

static const dimension dimensions[] = {
    {"steps of a ring", ring_launch, 5000, false},
    {"steps between barriers", rotation_launch, 1000, false},
    {"CTAs of a reduction", reduction_launch, 500, false},
    {"launches of a reduction", reduction_launch, 100, true},
};

typedef struct job {
    checked_launch launch;
    uint32_t launches;
    double *seconds; /* shared with the process that does it */
} job;

static bool do_job(const void *subject)
{
    const job *work = subject;
    *work->seconds = 0;
    for (uint32_t i = 0; i < work->launches; i++) {
        launch_times times;
        if (!time_judged(&work->launch, &times))
            return false;
        *work->seconds += times.cpu;
    }
    return true;
}

static job job_of(const dimension *along, uint32_t size, double *seconds)
{
    return along->repeats ? (job){along->launch_of(LAUNCH_CTAS), size, seconds}
                          : (job){along->launch_of(size), 1, seconds};
}

static double data_megabytes(const job *work)
{
    return (double)(work->launch.scratch_bytes + sizeof(uint32_t) * work->launch.words) / 1e6;
}

static bool print_growth(const char *name, double ratio, double megabytes, double more_data)
{
    char what[LINE_BYTES];
    snprintf(what, sizeof what, "%s, time", name);
    const bool quick = print_at_most(what, ratio, "times", 12);
    snprintf(what, sizeof what, "%s, more memory", name);
    const double allowed = more_data * (1 + SHADOW_PER_BYTE) + NOISE_MEGABYTES;
    return print_at_most(what, megabytes, "MB", (double)(uint32_t)(allowed * 10) / 10) && quick;
}

static bool measure_growth(const dimension *along, double *seconds)
{
    const job small = job_of(along, along->size, &seconds[0]);
    const job large = job_of(along, along->size * FACTOR, &seconds[1]);
    double ratios[TRIALS];
    double megabytes[TRIALS];
    for (size_t trial = 0; trial < TRIALS; trial++) {
        double small_peak = 0;
        double large_peak = 0;
        if (!run_in_child(along->name, do_job, &small, &small_peak) ||
            !run_in_child(along->name, do_job, &large, &large_peak))
            return false;
        ratios[trial] = seconds[1] / seconds[0];
        megabytes[trial] = large_peak - small_peak;
    }
    return print_growth(along->name, median(ratios, TRIALS), median(megabytes, TRIALS),
                        data_megabytes(&large) - data_megabytes(&small));
}

bool bench_growth(void)
{
    double *seconds = share_with_children(2 * sizeof *seconds);
    bool passed = seconds != NULL;
    for (size_t i = 0; seconds && i < sizeof dimensions / sizeof dimensions[0]; i++)
        passed &= measure_growth(&dimensions[i], seconds);
    return passed;
}

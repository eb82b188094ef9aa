/* One reduction on drywarp and on two other simulators, which the scripts in rivals/ run. A script
 * takes a number of CTAs, checks its sums, and prints the CPU time that the kernel took. */
#include "bench.h"
#include "measure.h"
#include "workloads.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>

enum { TRIALS = 3, COMMAND_BYTES = 8192, LINE_BYTES = 64, EXIT_ABSENT = 77 };

typedef struct rival {
    const char *name;
    const char *script;
    const char *packages;
    uint32_t ctas; /* for some seconds of its time */
    bool checks;
    double target;
} rival;

static const rival rivals[] = {
    {"Numba's CUDA simulator", "with_numba.py", "python3-numba", 16, false, 100},
    {"Oclgrind --data-races", "with_oclgrind.py", "python3 oclgrind", 512, true, 10},
};

typedef enum outcome { TIMED, ABSENT, FAILED } outcome;

static outcome run_script(const char *python, const rival *other, double *seconds)
{
    char command[COMMAND_BYTES];
    snprintf(command, sizeof command, "command -v %s >/dev/null || exit %d; %s -B '%s/%s' %u",
             python, EXIT_ABSENT, python, BENCH_RIVALS, other->script, (unsigned)other->ctas);
    FILE *output = popen(command, "r"); // NOLINT(cert-env33-c): the build chose every word
    char line[LINE_BYTES];
    *seconds = output && fgets(line, sizeof line, output) ? strtod(line, NULL) : 0;
    const int status = output ? pclose(output) : -1;
    if (WIFEXITED(status) && WEXITSTATUS(status) == EXIT_ABSENT)
        return ABSENT;
    if (status == 0 && *seconds > 0)
        return TIMED;
    fprintf(stderr, "drywarp-bench: %s failed\n", other->script);
    return FAILED;
}

/* The distribution's packages are for its own Python, which need not be the first on the path. */
static outcome time_rival(const rival *other, double *seconds)
{
    const outcome first = run_script("python3", other, seconds);
    return first == ABSENT ? run_script("/usr/bin/python3", other, seconds) : first;
}

static bool compare(const rival *other)
{
    checked_launch launch = reduction_launch(other->ctas);
    launch.config.no_check = !other->checks;
    double theirs[TRIALS];
    double ratios[TRIALS];
    for (size_t trial = 0; trial < TRIALS; trial++) {
        const outcome result = time_rival(other, &theirs[trial]);
        if (result == ABSENT) {
            printf("  %s: skipped: apt-get install %s\n", other->name, other->packages);
            return true;
        }
        launch_times ours;
        if (result == FAILED || !time_judged(&launch, &ours))
            return false;
        ratios[trial] = theirs[trial] / ours.cpu;
    }
    print_figure(other->name, median(theirs, TRIALS) / other->ctas * 1e3, "ms a CTA");
    return print_at_least(other->checks ? "against that, checked" : "against that, --no-check",
                          median(ratios, TRIALS), "times", other->target);
}

bool bench_reduction(void)
{
    bool met = true;
    for (size_t i = 0; i < sizeof rivals / sizeof rivals[0]; i++)
        met &= compare(&rivals[i]);
    return met;
}

#include "measure.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static double seconds_on(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

double now_seconds(void)
{
    return seconds_on(CLOCK_MONOTONIC);
}

double cpu_seconds(void)
{
    return seconds_on(CLOCK_PROCESS_CPUTIME_ID);
}

static double peak_of(const struct rusage *usage)
{
    return (double)usage->ru_maxrss * 1024 / 1e6;
}

double peak_megabytes(void)
{
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return peak_of(&usage);
}

bool run_in_child(const char *name, bool (*work)(const void *), const void *subject,
                  double *megabytes)
{
    fflush(stdout);
    const pid_t child = fork();
    if (child == 0)
        exit(work(subject) ? EXIT_SUCCESS : EXIT_FAILURE);
    int status = 0;
    struct rusage usage;
    if (child < 0 || wait4(child, &status, 0, &usage) < 0) {
        perror("drywarp-bench: cannot run a process");
        return false;
    }
    if (WIFSIGNALED(status))
        fprintf(stderr, "drywarp-bench: %s: %s\n", name, strsignal(WTERMSIG(status)));
    *megabytes = peak_of(&usage);
    return status == 0;
}

void *share_with_children(size_t bytes)
{
    void *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (memory != MAP_FAILED)
        return memory;
    perror("drywarp-bench");
    return NULL;
}

static int compare_doubles(const void *left, const void *right)
{
    const double a = *(const double *)left;
    const double b = *(const double *)right;
    return (a > b) - (a < b);
}

double median(double *samples, size_t count)
{
    qsort(samples, count, sizeof *samples, compare_doubles);
    return samples[count / 2];
}

static void begin_line(const char *what, double value)
{
    printf("  %-38s%10.*f ", what, value < 10 ? 3 : 1, value);
}

void print_figure(const char *what, double value, const char *unit)
{
    begin_line(what, value);
    puts(unit);
}

static bool end_with_target(const char *unit, const char *relation, double target, bool met)
{
    printf("%-6s target %s %g: %s\n", unit, relation, target, met ? "met" : "MISSED");
    return met;
}

bool print_at_least(const char *what, double value, const char *unit, double target)
{
    begin_line(what, value);
    return end_with_target(unit, "at least", target, value >= target);
}

bool print_at_most(const char *what, double value, const char *unit, double target)
{
    begin_line(what, value);
    return end_with_target(unit, "at most", target, value <= target);
}

bool print_under(const char *what, double value, const char *unit, double target)
{
    begin_line(what, value);
    return end_with_target(unit, "under", target, value < target);
}

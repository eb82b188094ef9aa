#include "measure.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <time.h>

double now_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

double peak_megabytes(void)
{
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return (double)usage.ru_maxrss * 1024 / 1e6;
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

bool print_under(const char *what, double value, const char *unit, double target)
{
    begin_line(what, value);
    return end_with_target(unit, "under", target, value < target);
}

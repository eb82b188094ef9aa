/* Taking and printing measurements. */
#ifndef DRYWARP_BENCH_MEASURE_H
#define DRYWARP_BENCH_MEASURE_H

#include <stdbool.h>
#include <stddef.h>

/* Wall-clock time since some fixed moment. */
double now_seconds(void);

/* The CPU time that all threads of this process have used, in the kernel too. */
double cpu_seconds(void);

/* The most memory that this process has had resident, in units of 10^6 bytes. */
double peak_megabytes(void);

/* Calls `work(subject)` in a new process. Returns its result, and gives that process's peak. */
bool run_in_child(const char *name, bool (*work)(const void *), const void *subject,
                  double *megabytes);

/* Zeroed memory that such a process shares with its parent, for good. NULL if there is none. */
void *share_with_children(size_t bytes);

/* Sorts the samples, of which there is an odd number. */
double median(double *samples, size_t count);

void print_figure(const char *what, double value, const char *unit);

/* These also print the target, and return whether the value meets it. */
bool print_at_least(const char *what, double value, const char *unit, double target);
bool print_at_most(const char *what, double value, const char *unit, double target);
bool print_under(const char *what, double value, const char *unit, double target);

#endif

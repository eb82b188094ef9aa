/* The obvious way to emulate a CTA: one pthread for each thread, and a pthread_barrier_t. */
#ifndef DRYWARP_BENCH_PTHREAD_BASELINE_H
#define DRYWARP_BENCH_PTHREAD_BASELINE_H

#include <stdint.h>

enum { BARRIER_THREADS = 256 };

/* The seconds that BARRIER_THREADS threads take to cross `rounds` barriers, without their start
 * and exit. It ends the process if it cannot have the threads. */
double time_pthread_barriers(uint32_t rounds);

#endif

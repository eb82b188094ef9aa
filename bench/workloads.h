/* Ordinary kernels that several benchmarks run, each as a launch on one worker. */
#ifndef DRYWARP_BENCH_WORKLOADS_H
#define DRYWARP_BENCH_WORKLOADS_H

#include "checked_launch.h"

enum { REDUCTION_THREADS = 256 };

/* Each CTA adds up its 256 of the numbers 0, 1, 2 and so on, by halves in shared memory. */
checked_launch reduction_launch(uint32_t ctas);

/* One warp hands `steps` rows to another, through two stages with mbarriers. Every lane waits and
 * arrives. */
checked_launch ring_launch(uint32_t steps);

/* The same, but each warp meets, and its first lane arrives for it. */
checked_launch leaders_ring_launch(uint32_t steps);

/* 256 threads pass values round shared memory `steps` times, with a barrier each time. */
checked_launch rotation_launch(uint32_t steps);

#endif

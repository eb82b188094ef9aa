/* Small launches that between them end in every way, and use every part that holds memory. */
#ifndef TESTS_HARDSHIP_LAUNCHES_H
#define TESTS_HARDSHIP_LAUNCHES_H

#include "harness/testing.h"

typedef enum ending {
    IS_PROVED,
    IS_SEARCHED,
    RUNS_ON_PES,
    RACES,
    FAILS_LATER, /* in a schedule that the search finds, shrinks and saves */
    DEADLOCKS,
    DEADLOCKS_ON_PES,
    TRAPS,
    GOES_OUT_OF_BOUNDS,
    MEETS_LIMIT,
    IS_REFUSED,
    ENDINGS
} ending;

/* Allocates, launches and frees. */
dw_status launch_to(ending wanted, uint64_t seed, uint32_t workers);

dw_status status_of(ending wanted);

#endif

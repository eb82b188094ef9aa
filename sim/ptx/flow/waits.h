/* Which tests of an mbarrier are blocking waits in disguise. engine/probe.h says why it matters.
 *
 * A test blocks if every path from its failure only computes, sleeps and reads clocks until it
 * comes to a test that asks the same and blocks too, and if passing there leaves the same in every
 * live register as passing at once. By induction the number of failures cannot be observed. */
#ifndef DW_PTX_WAITS_H
#define DW_PTX_WAITS_H

#include "ptx/flow/walk.h"

enum { DW_MOST_RETRIES = 4 };

/* The tests that all paths from some node lead to. */
typedef struct dw_retries {
    uint32_t tests[DW_MOST_RETRIES];
    uint32_t count;
} dw_retries;

/* Two walks that began together, and then took different answers from a test. */
typedef struct dw_fork {
    dw_walk passed;
    dw_walk failed;
} dw_fork;

void dw_fork_begin(dw_fork *fork, uint32_t node);

/* Whether going on from `if_failed` differs from going on from `if_passed` only by a wait, at one
 * of the tests that this finds. */
bool dw_differs_by_a_wait(dw_fork *fork, uint32_t if_passed, uint32_t if_failed,
                          dw_retries *retries);

/* Sets the entry of each test that blocks. */
void dw_find_blocking_waits(dw_fork *fork, dw_wait_plan *plans);

#endif

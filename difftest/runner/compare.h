/* Compares a table of the emulator's with the GPU's, and explains any difference on stderr. */
#ifndef DIFFTEST_COMPARE_H
#define DIFFTEST_COMPARE_H

#include "context.h"
#include "recording.h"

typedef struct comparison {
    const case_plan *plan;
    const recorded_table *next; /* the GPU's table that is due */
    uint64_t shown_per_table;   /* mismatches */
    uint64_t outputs;           /* compared so far */
    bool differs;
} comparison;

/* A case_plan's `receive`, for a comparison. A wrong output sets `differs` and lets the case go
 * on; a table that is not the recorded one ends it. */
bool compare_table(void *receiver, uint32_t batch, const case_table *table);

/* Whether the case has reported every table that the GPU did in the batches that ran. */
bool compare_is_complete(const comparison *progress);

#endif

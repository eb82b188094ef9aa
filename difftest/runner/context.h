/* Running a case's body, on whichever back end the program has. */
#ifndef DIFFTEST_CONTEXT_H
#define DIFFTEST_CONTEXT_H

#include "case.h"

typedef struct case_plan {
    const case_entry *entry;
    uint64_t input_seed;
    uint64_t schedule_seed;
    bool all_batches; /* and not only the replayed ones */

    /* Receives each table. It returns false, having said why, to end the case as failed. */
    bool (*receive)(void *receiver, uint32_t batch, const case_table *table);
    void *receiver;
} case_plan;

/* Whether the case ran to its end and reported some output. If not, stderr says why. */
bool case_execute(const case_plan *plan);

const case_entry *case_entry_of(const case_context *test);

/* A failed case launches and reports nothing more. */
bool case_has_failed(const case_context *test);

#endif

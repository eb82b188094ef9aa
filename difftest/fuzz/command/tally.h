/* The counts of a campaign, which its processes share. */
#ifndef FUZZ_TALLY_H
#define FUZZ_TALLY_H

#include "trial.h"

#include <stdatomic.h>

typedef struct tally {
    atomic_uint_fast64_t programs, troubles[GPU_FAULT + 1], verdicts[DW_VERDICT_PROVED + 1];
    atomic_uint_fast64_t executions[FUZZ_OP_COUNT]; /* by a warp */
    atomic_uint_fast64_t programs_with[FUZZ_OP_COUNT];
} tally;

void count_trial(tally *counts, const trial *t);
uint64_t count_failures(const tally *counts);

/* `gpu` is NULL if nothing was compared. */
void print_tally(const tally *counts, const judge_identity *gpu);

#endif

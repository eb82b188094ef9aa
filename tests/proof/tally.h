/* Setting drywarp's verdicts against the oracle's opinions. */
#ifndef PROOF_TALLY_H
#define PROOF_TALLY_H

#include "generator/generate.h"
#include "oracle/oracle.h"

#include <drywarp/findings.h>

typedef enum outcome {
    PROVED,
    SAMPLED,
    CAUGHT,
    TIMING_REPORTED, /* no schedule fails, but both see a phase or a barrier's members vary */
    EXCUSED, /* an idiom that breaks the ISA's letter, and gets neither an error nor a proof */
    FIRST_DISAGREEMENT,
    WRONGLY_PROVED = FIRST_DISAGREEMENT,
    MISSED,
    FALSE_ALARM,
    UNDECIDED,       /* one of the two met a limit */
    BROKEN_TEMPLATE, /* the oracle rejects what is meant to be correct */
    OUTCOME_COUNT
} outcome;

typedef struct tally {
    uint64_t outcomes[FAMILY_COUNT][OUTCOME_COUNT];
    uint64_t faults[FAULT_COUNT];
    uint64_t by_actors[MAX_ACTORS + 1], by_span[SAME_GRID + 1];
    uint64_t only_barriers, only_barriers_proved; /* among the correct protocols */
    uint64_t states;
} tally;

/* These two look at the findings of the last launch. */
outcome add_to_tally(tally *t, const specimen *s, const opinion *oracle, dw_verdict verdict);
void print_case(const specimen *s, const opinion *oracle, outcome result);

/* Returns whether drywarp passed. */
bool print_tally(const tally *t);

#endif

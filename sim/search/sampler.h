/* Schedules by chance. They take turns among four styles: uniform, in bursts, with signals landing
 * late, and by priority (PCT: Burckhardt, Kothari, Musuvathi and Nagarakatte, ASPLOS 2010). */
#ifndef DW_SEARCH_SAMPLER_H
#define DW_SEARCH_SAMPLER_H

#include "engine/stepper.h"

enum {
    DW_MOST_DEMOTIONS = 3,
    /* Beyond this, looking at every move for each choice would be too slow. */
    DW_MOST_SCANNED = 256
};

typedef struct dw_ranking {
    uint64_t actor;
    uint64_t priority; /* 0 if it is not known */
} dw_ranking;

typedef struct dw_sampler {
    dw_policy policy;
    uint64_t seed;
    uint64_t random;
    uint64_t moves;
    uint64_t last_actor;
    /* PCT: at these moves, whoever leads drops below everyone. */
    uint32_t demotions;
    uint64_t demote_at[DW_MOST_DEMOTIONS];
    uint64_t demoted[DW_MOST_DEMOTIONS];
    dw_ranking rankings[DW_MOST_SCANNED]; /* of the moves that were last scanned */
} dw_sampler;

/* The policy of schedule `number`, for a launch of about `expected_moves`. */
dw_sampler dw_sampler_for(uint64_t seed, uint64_t number, uint64_t expected_moves);

#endif

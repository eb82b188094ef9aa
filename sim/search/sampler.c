#include "search/sampler.h"

#include <string.h>

enum { MEAN_BURST = 8, LATE_LANDING_TRIES = 4 };

#define NOBODY UINT64_MAX

static uint32_t choose_uniformly(dw_policy *policy, const dw_move *moves, uint32_t count)
{
    (void)moves;
    return dw_random_below(&((dw_sampler *)policy)->random, count);
}

static uint32_t choose_landings_late(dw_policy *policy, const dw_move *moves, uint32_t count)
{
    uint32_t index = choose_uniformly(policy, moves, count);
    for (uint32_t tries = 0; tries < LATE_LANDING_TRIES && moves[index].queue != NULL; tries++) {
        index = choose_uniformly(policy, moves, count);
    }
    return index;
}

/* A thread's next move is among the last to have been offered. */
static uint32_t choose_in_bursts(dw_policy *policy, const dw_move *moves, uint32_t count)
{
    dw_sampler *sampler = (dw_sampler *)policy;
    const bool stays = dw_random_below(&sampler->random, MEAN_BURST) != 0;
    for (uint32_t back = 1; stays && back <= count && back <= DW_MOST_SCANNED; back++) {
        if (moves[count - back].actor == sampler->last_actor) {
            return count - back;
        }
    }
    const uint32_t index = choose_uniformly(policy, moves, count);
    sampler->last_actor = moves[index].actor;
    return index;
}

static uint64_t priority_of(const dw_sampler *sampler, uint64_t actor)
{
    for (uint32_t i = sampler->demotions; i-- > 0;) {
        if (sampler->demoted[i] == actor) {
            return DW_MOST_DEMOTIONS - i;
        }
    }
    return dw_random_stream(sampler->seed, actor) | UINT64_C(1) << 63;
}

/* Between two choices, few of the moves change their places in the list. */
static uint32_t leader(dw_sampler *sampler, const dw_move *moves, uint32_t count)
{
    uint32_t best = 0;
    uint64_t highest = 0;
    for (uint32_t i = count > DW_MOST_SCANNED ? count - DW_MOST_SCANNED : 0; i < count; i++) {
        dw_ranking *known = &sampler->rankings[i % DW_MOST_SCANNED];
        if (known->actor != moves[i].actor || known->priority == 0) {
            *known = (dw_ranking){moves[i].actor, priority_of(sampler, moves[i].actor)};
        }
        best = known->priority > highest ? i : best;
        highest = known->priority > highest ? known->priority : highest;
    }
    return best;
}

static uint32_t choose_by_priority(dw_policy *policy, const dw_move *moves, uint32_t count)
{
    dw_sampler *sampler = (dw_sampler *)policy;
    for (uint32_t i = 0; i < sampler->demotions; i++) {
        if (sampler->demote_at[i] == sampler->moves) {
            sampler->demoted[i] = moves[leader(sampler, moves, count)].actor;
            memset(sampler->rankings, 0, sizeof sampler->rankings);
        }
    }
    sampler->moves++;
    return leader(sampler, moves, count);
}

dw_sampler dw_sampler_for(uint64_t seed, uint64_t number, uint64_t expected_moves)
{
    static const dw_policy styles[] = {{choose_by_priority},
                                       {choose_uniformly},
                                       {choose_in_bursts},
                                       {choose_by_priority},
                                       {choose_landings_late}};
    dw_sampler sampler = {.policy = styles[number % (sizeof styles / sizeof *styles)],
                          .seed = seed,
                          .random = dw_mix(seed),
                          .last_actor = NOBODY};
    sampler.demotions = dw_random_below(&sampler.random, DW_MOST_DEMOTIONS + 1);
    for (uint32_t i = 0; i < DW_MOST_DEMOTIONS; i++) {
        sampler.demote_at[i] = dw_random_stream(~seed, i) % (expected_moves + 1);
        sampler.demoted[i] = NOBODY;
    }
    return sampler;
}

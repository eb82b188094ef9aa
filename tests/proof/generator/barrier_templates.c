/* Correct protocols on warp, CTA and cluster barriers. */
#include "draft.h"

/* In each round, everyone writes a word and reads a neighbour's. */
void draft_exchange(draft *d)
{
    const uint32_t actors = between(d, 2, MAX_ACTORS);
    uint32_t words[MAX_ACTORS];
    uint32_t values[MAX_ACTORS];
    place_actors(d, actors, SAME_WARP, SAME_CLUSTER);
    for (uint32_t actor = 0; actor < actors; actor++)
        words[actor] = new_data(d, below(d, actors));
    end_setup(d);
    for (uint32_t rounds = between(d, 1, 2); rounds-- > 0;) {
        for (uint32_t actor = 0; actor < actors; actor++)
            values[actor] = emit_write(d, actor, words[actor]);
        sync_all(d);
        for (uint32_t actor = 0; actor < actors; actor++)
            emit_read(d, (actor + 1) % actors, words[actor], values[actor]);
        if (rounds > 0)
            sync_all(d);
    }
    end_protocol(d);
}

/* Two pairs of lanes or of warps each hand over a word, on a mask or barrier of their own. */
void draft_pairs(draft *d)
{
    const distance apart = between(d, SAME_WARP, SAME_CTA);
    place_actors(d, 4, apart, apart);
    for (uint32_t first = 0; first < 4; first += 2) {
        op meet = {.kind = OP_BAR_SYNC, .bar = 1 + first / 2, .value = 2};
        if (apart == SAME_WARP)
            meet = (op){.kind = OP_SYNCWARP, .value = 3U << first};
        const uint32_t word = new_data(d, first);
        const uint32_t value = emit_write(d, first, word);
        emit(d, first + 1, meet);
        if (apart == SAME_CTA && chance(d, 50))
            meet.kind = OP_BAR_ARRIVE;
        emit(d, first, meet);
        emit_read(d, first + 1, word, value);
    }
    if (chance(d, 50)) {
        emit_for_all(d, (op){.kind = OP_BAR_SYNC});
        emit_write(d, below(d, 4), 0);
    }
}

/* One warp produces for the others. Barrier 1 says that the word is full, and 2 that it is free. */
void draft_named_hand_over(draft *d)
{
    const uint32_t warps = between(d, 2, MAX_ACTORS);
    place_actors(d, warps, SAME_CTA, SAME_CTA);
    const uint32_t word = new_data(d, 0);
    for (uint32_t rounds = between(d, 1, 3); rounds-- > 0;) {
        const uint32_t value = emit_write(d, 0, word);
        EMIT(d, 0, OP_BAR_ARRIVE, .bar = 1, .value = warps);
        for (uint32_t actor = 1; actor < warps; actor++) {
            EMIT(d, actor, OP_BAR_SYNC, .bar = 1, .value = warps);
            emit_read(d, actor, word, value);
            if (rounds > 0)
                EMIT(d, actor, OP_BAR_ARRIVE, .bar = 2, .value = warps);
        }
        if (rounds > 0)
            EMIT(d, 0, OP_BAR_SYNC, .bar = 2, .value = warps);
    }
}

/* One actor copies two groups. Another reads each after its wait, and then changes its source. */
void draft_copy_groups(draft *d)
{
    const uint32_t actors = between(d, 2, 3);
    place_actors(d, actors, SAME_WARP, SAME_CLUSTER);
    const uint32_t copier = below(d, actors);
    op copies[2];
    for (uint32_t group = 0; group < 2; group++) {
        copies[group] = (op){.kind = OP_COPY, .source = new_source(d)};
        copies[group].word = new_word(d, copier, 0);
        emit(d, copier, copies[group]);
        EMIT(d, copier, OP_COMMIT);
    }
    for (uint32_t group = 0; group < 2; group++) {
        if (group == 1 && chance(d, 50))
            EMIT(d, copier, OP_WAIT_ALL);
        else
            EMIT(d, copier, OP_WAIT_GROUP, .value = 1 - group);
        sync_all(d);
        const uint32_t reader = below(d, actors);
        emit_read(d, reader, copies[group].word, d->protocol.initial[copies[group].source]);
        if (chance(d, 40))
            emit_write(d, reader, copies[group].source);
    }
    end_protocol(d);
}

/* Correct protocols on mbarriers. Actor 0 is the producer, and the others share one CTA. */
#include "draft.h"

enum { PRODUCER = 0, CONSUMER = 1, MAX_STAGES = 2, WORD_BYTES = 4 };

typedef enum filling {
    BY_ST_ASYNC, /* only into a peer */
    BY_WRITE,
    BY_COMPLETE_TX,
    BY_COPY_AND_WAIT, /* from here on, only within a CTA */
    BY_COPY_NOINC,
    BY_COPY_AND_ARRIVAL
} filling;

typedef struct stage {
    uint32_t word, full, empty;
} stage;

static filling place_pipeline(draft *d, uint32_t actors)
{
    if (chance(d, 60)) {
        place_actors(d, actors, SAME_WARP, SAME_CTA);
        return between(d, BY_WRITE, BY_COPY_AND_ARRIVAL);
    }
    place_actors(d, 2, SAME_CLUSTER, SAME_CLUSTER);
    while (d->protocol.actors < actors)
        place_one_more(d, between(d, SAME_WARP, SAME_CTA));
    return chance(d, 50) ? BY_ST_ASYNC : between(d, BY_WRITE, BY_COMPLETE_TX);
}

static uint32_t fill_by_copy(draft *d, filling how, const stage *s)
{
    const uint32_t source = new_source(d);
    EMIT(d, PRODUCER, OP_COPY, .word = s->word, .source = source);
    if (how == BY_COPY_AND_WAIT)
        EMIT(d, PRODUCER, OP_WAIT_ALL);
    else
        EMIT(d, PRODUCER, OP_COPY_ARRIVE, .bar = s->full, .value = how == BY_COPY_NOINC);
    if (how != BY_COPY_NOINC)
        emit_arrival(d, PRODUCER, s->full);
    return d->protocol.initial[source];
}

static uint32_t fill_with_bytes(draft *d, filling how, const stage *s, uint32_t announcer)
{
    if (chance(d, 25)) {
        EMIT(d, announcer, OP_EXPECT_TX, .bar = s->full, .value = WORD_BYTES);
        emit_arrival(d, announcer, s->full);
    } else {
        EMIT(d, announcer, OP_ARRIVE_EXPECT, .bar = s->full, .value = WORD_BYTES,
             .order = DW_RELEASE);
    }
    if (how == BY_ST_ASYNC) {
        EMIT(d, PRODUCER, OP_ST_ASYNC, .word = s->word, .bar = s->full, .value = ++d->last_value);
        return d->last_value;
    }
    const uint32_t value = emit_write(d, PRODUCER, s->word);
    emit_ordered(d, PRODUCER, DW_RELEASE,
                 (op){.kind = OP_COMPLETE_TX, .bar = s->full, .value = WORD_BYTES});
    return value;
}

/* Completes a phase of the stage's `full`, and returns the value that its word then has. */
static uint32_t fill(draft *d, filling how, const stage *s)
{
    if (how >= BY_COPY_AND_WAIT)
        return fill_by_copy(d, how, s);
    if (how != BY_WRITE)
        return fill_with_bytes(d, how, s, between(d, PRODUCER, CONSUMER));
    const uint32_t value = emit_write(d, PRODUCER, s->word);
    emit_arrival(d, PRODUCER, s->full);
    return value;
}

static op parity_wait(uint32_t bar, uint32_t phase)
{
    return (op){.kind = OP_WAIT_PARITY, .bar = bar, .value = phase % 2};
}

void draft_ring(draft *d)
{
    const uint32_t actors = chance(d, 55) ? 2 : between(d, 3, MAX_ACTORS);
    const filling how = place_pipeline(d, actors);
    const uint32_t count = chance(d, 50) ? 1 : MAX_STAGES;
    stage stages[MAX_STAGES] = {{0}};
    for (uint32_t i = 0; i < count; i++) {
        stages[i].word = new_word(d, CONSUMER, 0);
        stages[i].full = new_mbarrier(d, CONSUMER, 1);
    }
    for (uint32_t i = 0; i < count; i++)
        stages[i].empty = new_mbarrier(d, PRODUCER, actors - 1);
    end_setup(d);
    const uint32_t steps = between(d, count + 1, 3);
    for (uint32_t step = 0; step < steps; step++) {
        const stage *s = &stages[step % count];
        if (step >= count || chance(d, 30))
            emit_wait(d, PRODUCER, parity_wait(s->empty, step / count + 1));
        const uint32_t value = fill(d, how, s);
        for (uint32_t actor = CONSUMER; actor < actors; actor++) {
            emit_wait(d, actor, parity_wait(s->full, step / count));
            emit_read(d, actor, s->word, value);
            if (step + count < steps || chance(d, 50))
                emit_arrival(d, actor, s->empty);
        }
    }
    end_protocol(d);
}

/* Consumers try their wait once, and read only if it passed. */
void draft_peek(draft *d)
{
    const uint32_t actors = between(d, 2, 3);
    const filling how = place_pipeline(d, actors);
    stage s = {.word = new_word(d, CONSUMER, 0)};
    s.full = new_mbarrier(d, CONSUMER, 1);
    end_setup(d);
    const uint32_t value = fill(d, how, &s);
    for (uint32_t actor = CONSUMER; actor < actors; actor++) {
        op wait = parity_wait(s.full, 0);
        wait.style = between(d, TEST_ONCE, TRY_ONCE);
        emit_ordered(d, actor, DW_ACQUIRE, wait);
        begin_branch(d, actor, 1);
        emit_read(d, actor, s.word, value);
        end_branch(d);
    }
    if (how != BY_WRITE)
        emit_wait(d, CONSUMER, parity_wait(s.full, 0));
    end_protocol(d);
}

static void meet_on_mbarrier(draft *d, uint32_t actors, uint32_t bar, uint32_t phase)
{
    for (uint32_t actor = 0; actor < actors; actor++) {
        emit_arrival(d, actor, bar);
        emit_wait(d, actor,
                  chance(d, 60) ? (op){.kind = OP_WAIT_TOKEN, .bar = bar}
                                : parity_wait(bar, phase));
    }
}

/* An mbarrier as a barrier for all. The last actor may drop out, and the first may invalidate. */
void draft_mbarrier_rounds(draft *d)
{
    uint32_t actors = between(d, 2, MAX_ACTORS);
    place_actors(d, actors, SAME_WARP, SAME_CTA);
    const uint32_t word = new_data(d, 0);
    const uint32_t bar = new_mbarrier(d, 0, actors);
    end_setup(d);
    const uint32_t value = emit_write(d, below(d, actors), word);
    meet_on_mbarrier(d, actors, bar, 0);
    for (uint32_t actor = 0; actor < actors; actor++)
        emit_read(d, actor, word, value);
    if (chance(d, 30))
        EMIT(d, --actors, OP_ARRIVE_DROP, .bar = bar, .order = DW_RELEASE);
    meet_on_mbarrier(d, actors, bar, 1);
    emit_write(d, below(d, actors), word);
    if (chance(d, 30))
        meet_on_mbarrier(d, actors, bar, 2);
    if (chance(d, 40)) {
        sync_all(d);
        EMIT(d, 0, OP_INVAL, .bar = bar);
    }
}

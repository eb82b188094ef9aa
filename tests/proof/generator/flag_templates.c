/* Correct protocols on strong accesses and atomics. */
#include "draft.h"

static uint32_t place_anywhere(draft *d, uint32_t most)
{
    const uint32_t actors = between(d, 2, most);
    place_actors(d, actors, SAME_WARP, SAME_GRID);
    return actors;
}

static void spin_until(draft *d, uint32_t actor, uint32_t flag, relation wanted, uint32_t value)
{
    emit_ordered(d, actor, DW_ACQUIRE,
                 (op){.kind = OP_SPIN, .word = flag, .relation = wanted, .value = value});
}

static void raise_flag(draft *d, uint32_t actor, uint32_t flag, uint32_t to)
{
    static const op_kind kinds[] = {OP_STORE, OP_STORE, OP_EXCHANGE, OP_RED};
    const op_kind kind = kinds[below(d, 4)];
    emit_ordered(d, actor, DW_RELEASE,
                 (op){.kind = kind, .word = flag, .value = kind == OP_RED ? 1 : to});
}

/* A word passes from actor to actor, and a flag says whose turn it is. The last may look once. */
void draft_relay(draft *d)
{
    const uint32_t actors = place_anywhere(d, MAX_ACTORS);
    const uint32_t flag = new_flag(d, below(d, actors));
    const uint32_t word = new_data(d, below(d, actors));
    end_setup(d);
    const uint32_t turns = between(d, actors - 1, actors);
    uint32_t value = 0;
    for (uint32_t turn = 1; turn <= turns; turn++) {
        const uint32_t from = turn - 1;
        const uint32_t to = turn % actors;
        if (turn == 1 || chance(d, 50))
            value = emit_write(d, from, word);
        raise_flag(d, from, flag, turn);
        if (turn == turns && chance(d, 40)) {
            emit_ordered(d, to, DW_ACQUIRE, (op){.kind = OP_LOAD, .word = flag});
            begin_branch(d, to, turn);
        } else {
            spin_until(d, to, flag, chance(d, 50) ? EQUAL : AT_LEAST, turn);
        }
        emit_read(d, to, word, value);
        end_branch(d);
    }
    end_protocol(d);
}

/* Each actor takes the lock, or tries to, and uses the word under it. */
void draft_lock(draft *d)
{
    const uint32_t actors = place_anywhere(d, 3);
    const uint32_t lock = new_flag(d, below(d, actors));
    const uint32_t word = new_flag(d, below(d, actors));
    end_setup(d);
    for (uint32_t actor = 0; actor < actors; actor++) {
        const op_kind take = chance(d, 60) ? OP_LOCK : between(d, OP_EXCHANGE, OP_CAS);
        emit_ordered(d, actor, DW_ACQUIRE, (op){.kind = take, .word = lock, .value = 1});
        if (take != OP_LOCK)
            begin_branch(d, actor, 0);
        if (actor > 0 && chance(d, 50)) {
            EMIT(d, actor, OP_READ, .word = word);
            EMIT(d, actor, OP_ASSERT, .relation = NOT_EQUAL, .value = d->last_value + actors);
        } else {
            emit_write(d, actor, word);
        }
        const op_kind give = chance(d, 70) ? OP_STORE : OP_EXCHANGE;
        emit_ordered(d, actor, DW_RELEASE, (op){.kind = give, .word = lock, .value = 0});
        end_branch(d);
    }
    end_protocol(d);
}

/* A barrier made of a counter, which the last actor to leave may reset. */
void draft_counter_barrier(draft *d)
{
    const uint32_t actors = place_anywhere(d, 3);
    const uint32_t counter = new_flag(d, below(d, actors));
    const uint32_t word = new_data(d, below(d, actors));
    end_setup(d);
    const uint32_t value = emit_write(d, 0, word);
    const bool resets = chance(d, actors == 2 ? 50 : 10);
    for (uint32_t actor = 0; actor < actors; actor++) {
        const op_kind add = chance(d, 70) ? OP_RED : OP_ADD;
        emit_ordered(d, actor, DW_RELEASE, (op){.kind = add, .word = counter, .value = 1});
        spin_until(d, actor, counter, AT_LEAST, actors);
        emit_read(d, actor, word, value);
        if (resets) {
            EMIT(d, actor, OP_ADD, .word = counter, .value = 1);
            begin_branch(d, actor, 2 * actors - 1);
            EMIT(d, actor, OP_STORE, .word = counter, .value = 0);
            end_branch(d);
        }
    }
    end_protocol(d);
}

/* Each actor writes a word and draws a ticket. The holder of the last reads a neighbour's word. */
void draft_tickets(draft *d)
{
    const uint32_t actors = place_anywhere(d, MAX_ACTORS);
    const uint32_t counter = new_flag(d, below(d, actors));
    uint32_t words[MAX_ACTORS];
    uint32_t values[MAX_ACTORS];
    for (uint32_t actor = 0; actor < actors; actor++)
        words[actor] = new_data(d, actor);
    end_setup(d);
    for (uint32_t actor = 0; actor < actors; actor++)
        values[actor] = emit_write(d, actor, words[actor]);
    for (uint32_t actor = 0; actor < actors; actor++) {
        emit_ordered(d, actor, DW_ACQ_REL, (op){.kind = OP_ADD, .word = counter, .value = 1});
        if (chance(d, 50))
            EMIT(d, actor, OP_ASSERT, .relation = NOT_EQUAL, .value = actors);
        const uint32_t neighbour = (actor + 1) % actors;
        begin_branch(d, actor, actors - 1);
        emit_read(d, actor, words[neighbour], values[neighbour]);
        end_branch(d);
    }
    end_protocol(d);
}

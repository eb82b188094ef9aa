/* A depth-first walk over all states. A state is remembered by a 64-bit hash, so among the most
 * that one walk may visit, the chance that any two are mistaken for each other is 3 in 10^8. */
#include "model.h"

#include <string.h>

enum { MAX_STATES = 1 << 20, SLOTS = 2 * MAX_STATES, CHOICES = MAX_ACTORS + MAX_OPS };

typedef struct frame {
    state state;
    uint32_t choice; /* the next to try: each actor's step, then each operation's landing */
    bool can_move;
} frame;

static frame path[MAX_MOVES + 1];
static uint64_t hashes[SLOTS];
static uint32_t used_slots[MAX_STATES];

static uint64_t hash_of(const state *s)
{
    uint64_t hash = 0;
    for (size_t offset = 0; offset < sizeof *s; offset += sizeof hash) {
        uint64_t word = 0;
        memcpy(&word, (const char *)s + offset, sizeof word);
        hash = (hash + word + 1) * 0xD6E8FEB86659FD93U;
        hash ^= hash >> 32;
    }
    return hash == 0 ? 1 : hash;
}

static bool is_new(const state *s, opinion *result)
{
    const uint64_t hash = hash_of(s);
    uint32_t slot = (uint32_t)(hash % SLOTS);
    while (hashes[slot] != 0 && hashes[slot] != hash)
        slot = (slot + 1) % SLOTS;
    if (hashes[slot] == hash)
        return false;
    hashes[slot] = hash;
    used_slots[result->states++] = slot;
    return true;
}

/* Makes a choice in a copy of `from`. */
static step_result take(model *m, frame *from, uint32_t choice, move *taken)
{
    m->now = &from->state;
    const bool is_actor = choice < MAX_ACTORS;
    if (is_actor ? choice >= m->protocol->actors : !can_land(m, choice - MAX_ACTORS))
        return BLOCKED;
    m->now = memcpy(&from[1].state, &from->state, sizeof from->state);
    if (!is_actor) {
        *taken = (move){MOVE_LAND, choice - MAX_ACTORS};
        land(m, taken->index);
        return MOVED;
    }
    const uint32_t next = from->state.actors[choice].next;
    *taken = next == m->protocol->length ? (move){MOVE_EXIT, choice} : (move){MOVE_RUN, next};
    return step_actor(m, choice);
}

static bool all_have_exited(const protocol *p, const state *s)
{
    for (uint32_t actor = 0; actor < p->actors; actor++)
        if (!s->actors[actor].exited)
            return false;
    return true;
}

/* Tries one choice of the path's last state, or leaves that state. Returns whether to go on. */
static bool advance(model *m, opinion *result)
{
    frame *last = &path[result->moves];
    if (last->choice == CHOICES) {
        fail_if(m, !last->can_move && !all_have_exited(m->protocol, &last->state), FAULT_DEADLOCK);
        if (m->fault != FAULT_NONE || result->moves == 0)
            return false;
        result->moves--;
        return true;
    }
    const step_result step = take(m, last, last->choice++, &result->schedule[result->moves]);
    last->can_move |= step == MOVED;
    if (m->fault != FAULT_NONE || (step != BLOCKED && is_new(m->now, result))) {
        last[1].choice = 0;
        last[1].can_move = false;
        result->moves++;
    }
    result->gave_up = result->moves == MAX_MOVES || result->states == MAX_STATES;
    return m->fault == FAULT_NONE && !result->gave_up;
}

opinion enumerate_schedules(const protocol *p)
{
    opinion result = {.fault = FAULT_NONE};
    model m;
    path[0] = (frame){.choice = 0};
    start_model(&m, p, &path[0].state);
    while (advance(&m, &result)) {
    }
    for (uint64_t i = 0; i < result.states; i++)
        hashes[used_slots[i]] = 0;
    result.fault = m.fault;
    result.depends_on_timing = m.depends_on_timing;
    return result;
}

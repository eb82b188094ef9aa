#include "search/explorer.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_MOVES = 1024,
    MOST_ACTORS = MOST_MOVES,
    WORDS = MOST_MOVES / 64,
    ACTOR_SLOTS = 2 * MOST_ACTORS
};

/* Of actors, or of the depths of moves. */
typedef struct set {
    uint64_t words[WORDS];
} set;

/* A state on the current path, and the move made from it. */
typedef struct node {
    set offered;
    set to_try;
    set asleep; /* all schedules that begin with these from here are covered already */
    uint32_t actor;
    dw_move move;
    set after; /* the earlier moves that this one must follow */
} node;

struct dw_explorer {
    dw_policy policy;
    uint32_t depth;
    uint32_t fixed; /* how many moves of the path are chosen already */
    uint32_t analysed;
    bool overflowed;
    uint32_t actor_count;
    struct {
        uint64_t key; /* the actor plus 1 */
        uint32_t number;
    } actors[ACTOR_SLOTS];
    node path[MOST_MOVES + 1];
};

static bool has(const set *members, uint32_t index)
{
    return (members->words[index / 64] >> index % 64 & 1) != 0;
}

static void add(set *members, uint32_t index)
{
    members->words[index / 64] |= UINT64_C(1) << index % 64;
}

static bool meet(const set *a, const set *b)
{
    uint64_t common = 0;
    for (uint32_t i = 0; i < WORDS; i++) {
        common |= a->words[i] & b->words[i];
    }
    return common != 0;
}

/* Small numbers for actors, in the order that they appear. */
static uint32_t number_of(dw_explorer *explorer, uint64_t actor)
{
    uint32_t slot = (uint32_t)(dw_mix(actor) % ACTOR_SLOTS);
    while (explorer->actors[slot].key != 0 && explorer->actors[slot].key != actor + 1) {
        slot = (slot + 1) % ACTOR_SLOTS;
    }
    if (explorer->actors[slot].key == 0) {
        explorer->overflowed |= explorer->actor_count == MOST_ACTORS;
        if (explorer->overflowed) {
            return 0;
        }
        explorer->actors[slot].key = actor + 1;
        explorer->actors[slot].number = explorer->actor_count++;
    }
    return explorer->actors[slot].number;
}

/* On a new state: anyone awake, the last mover first. On a known one: the actor chosen for it. */
static uint32_t pick(dw_explorer *explorer, node *here, const dw_move *moves, uint32_t count)
{
    const bool known = explorer->depth < explorer->fixed;
    uint32_t chosen = DW_ABANDON;
    here->offered = (set){{0}};
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t actor = number_of(explorer, moves[i].actor);
        add(&here->offered, actor);
        if (known ? actor == here->actor : !has(&here->asleep, actor)) {
            chosen = i;
        }
    }
    /* The same moves have led elsewhere, so something besides them decides the schedule. */
    explorer->overflowed |= known && chosen == DW_ABANDON;
    return chosen;
}

static uint32_t choose(dw_policy *policy, const dw_move *moves, uint32_t count)
{
    dw_explorer *explorer = (dw_explorer *)policy;
    explorer->overflowed |= explorer->depth == MOST_MOVES;
    node *here = &explorer->path[explorer->depth];
    const uint32_t chosen = explorer->overflowed ? DW_ABANDON : pick(explorer, here, moves, count);
    if (chosen == DW_ABANDON || explorer->overflowed) {
        return DW_ABANDON;
    }
    here->move = moves[chosen];
    here->actor = number_of(explorer, here->move.actor);
    node *next = &explorer->path[++explorer->depth];
    if (explorer->depth < explorer->fixed) {
        return chosen;
    }
    next->asleep = next->to_try = (set){{0}};
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t actor = number_of(explorer, moves[i].actor);
        const bool conflicts = i != chosen && dw_moves_conflict(&moves[i], &here->move);
        if (i != chosen && !conflicts && has(&here->asleep, actor)) {
            add(&next->asleep, actor);
        }
        /* A landing may never become a move, if its CTA exits first, and then no race shows it. */
        if (conflicts && moves[i].queue != NULL) {
            add(&here->to_try, actor);
        }
    }
    return chosen;
}

dw_explorer *dw_explorer_create(void)
{
    dw_explorer *explorer = malloc(sizeof *explorer);
    if (explorer != NULL) {
        memset(explorer, 0, offsetof(dw_explorer, path) + sizeof(node));
        explorer->policy.choose = choose;
    }
    return explorer;
}

dw_policy *dw_explorer_policy(dw_explorer *explorer)
{
    explorer->fixed = explorer->depth > explorer->fixed ? explorer->depth : explorer->fixed;
    explorer->depth = 0;
    return &explorer->policy;
}

/* Sees to it that some run makes move `later` before move `earlier`. */
static void reverse(dw_explorer *explorer, uint32_t earlier, uint32_t later)
{
    node *from = &explorer->path[earlier];
    set free_moves = {{0}}; /* those in between that do not follow the earlier one */
    uint32_t opener = MOST_ACTORS;
    for (uint32_t depth = earlier + 1; depth <= later; depth++) {
        const node *each = &explorer->path[depth];
        if (depth < later && has(&each->after, earlier)) {
            continue;
        }
        if (!meet(&each->after, &free_moves) && has(&from->offered, each->actor)) {
            if (has(&from->to_try, each->actor) || has(&from->asleep, each->actor)) {
                return;
            }
            opener = each->actor;
        }
        add(&free_moves, depth);
    }
    if (opener < MOST_ACTORS) {
        add(&from->to_try, opener);
    }
}

static void find_races(dw_explorer *explorer, uint32_t later)
{
    node *last = &explorer->path[later];
    set races = {{0}};
    last->after = (set){{0}};
    for (uint32_t earlier = later; earlier-- > 0;) {
        const node *other = &explorer->path[earlier];
        if (has(&last->after, earlier) ||
            (other->actor != last->actor && !dw_moves_conflict(&other->move, &last->move))) {
            continue;
        }
        if (other->actor != last->actor) {
            add(&races, earlier);
        }
        for (uint32_t i = 0; i < WORDS; i++) {
            last->after.words[i] |= other->after.words[i];
        }
        add(&last->after, earlier);
    }
    for (uint32_t earlier = 0; earlier < later; earlier++) {
        if (has(&races, earlier)) {
            reverse(explorer, earlier, later);
        }
    }
}

/* How many actors are yet to be tried from a state, and one of them. */
static uint32_t untried(const node *state, uint32_t *actor)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < WORDS; i++) {
        uint64_t word = state->to_try.words[i] & ~state->asleep.words[i];
        word &= state->actor / 64 == i ? ~(UINT64_C(1) << state->actor % 64) : UINT64_MAX;
        count += (uint32_t)__builtin_popcountll(word);
        *actor = word != 0 ? 64 * i + (uint32_t)__builtin_ctzll(word) : *actor;
    }
    return count;
}

dw_exploring dw_explorer_advance(dw_explorer *explorer, uint64_t runs_left)
{
    if (explorer->overflowed || explorer->depth < explorer->fixed) {
        return DW_TOO_MANY_TO_EXPLORE;
    }
    for (uint32_t depth = explorer->analysed; depth < explorer->depth; depth++) {
        find_races(explorer, depth);
    }
    uint64_t pending = 0;
    uint32_t deepest = 0;
    uint32_t actor = 0;
    for (uint32_t depth = 0; depth < explorer->depth; depth++) {
        const uint32_t count = untried(&explorer->path[depth], &actor);
        pending += count;
        deepest = count > 0 ? depth : deepest;
    }
    if (pending == 0 || pending > runs_left) {
        return pending == 0 ? DW_EXPLORED_ALL : DW_TOO_MANY_TO_EXPLORE;
    }
    node *fork = &explorer->path[deepest];
    add(&fork->asleep, fork->actor);
    fork->actor = actor;
    explorer->analysed = deepest;
    explorer->fixed = deepest + 1;
    explorer->depth = 0;
    return DW_EXPLORE_MORE;
}

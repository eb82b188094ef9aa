/* Happens-before. PTX ISA: Release and Acquire Patterns, Memory synchronization.
 *
 * A release leaves its thread's clock as its stamp. Locations carry sets of releases, and an
 * acquire joins the stamps of those with which it is morally strong. */
#include "model.h"

void join(vector_clock *into, const vector_clock *from)
{
    for (size_t i = 0; i < sizeof into->times; i++)
        into->times[i] = into->times[i] > from->times[i] ? into->times[i] : from->times[i];
}

void learn(const model *m, vector_clock *clock, uint64_t index)
{
    clock->times[m->components[index]] = (uint8_t)(index + 1);
}

bool knows(const model *m, const vector_clock *clock, uint64_t index)
{
    return clock->times[m->components[index]] > index;
}

/* An operation on an mbarrier covers the cluster even at CTA scope. Production code relies on that,
 * and drywarp accepts it unless it is told to be strict. */
static distance reach_of(const op *o)
{
    if (op_has(o, HAS_MBARRIER) || !op_has(o, HAS_SCOPE) || o->scope == DW_SCOPE_CLUSTER)
        return SAME_CLUSTER;
    return o->scope == DW_SCOPE_CTA ? SAME_CTA : SAME_GRID;
}

bool in_scope_of_each_other(const model *m, uint64_t a, uint64_t b)
{
    const distance apart = distance_between(m->protocol, m->ops[a].actor, m->ops[b].actor);
    return apart <= reach_of(&m->ops[a]) && apart <= reach_of(&m->ops[b]);
}

static bool has_order(const op *o, dw_order half)
{
    return o->order == half || o->order == DW_ACQ_REL || o->order == DW_SC;
}

/* LOCATIONS if it has none. */
static uint32_t location_of(const op *o)
{
    if (op_has(o, HAS_MBARRIER))
        return MAX_WORDS + o->bar;
    return op_has(o, HAS_WORD) ? o->word : LOCATIONS;
}

void acquire(model *m, uint64_t index, op_set releases)
{
    FOR_EACH (other, releases)
        if (in_scope_of_each_other(m, other, index))
            join(&actor_of(m, index)->clock, &m->now->stamps[other]);
}

/* A strong read begins an acquire pattern, which it or a later acquire of the location may end. */
void observe(model *m, uint64_t index, op_set releases)
{
    op_set *observed = &actor_of(m, index)->observed[location_of(&m->ops[index])];
    *observed |= releases;
    if (has_order(&m->ops[index], DW_ACQUIRE))
        acquire(m, index, *observed);
}

static bool begins_pattern(const op *first, const op *write)
{
    return first->actor == write->actor && has_order(first, DW_RELEASE) &&
           (first->kind == OP_FENCE || location_of(first) == location_of(write));
}

/* The releases that begin a pattern which this strong write ends. */
op_set release(model *m, uint64_t index)
{
    if (has_order(&m->ops[index], DW_RELEASE))
        m->now->stamps[index] = actor_of(m, index)->clock;
    op_set releases = 0;
    FOR_EACH (first, m->now->done | ONLY(index))
        if (begins_pattern(&m->ops[first], &m->ops[index]))
            releases |= ONLY(first);
    return releases;
}

void run_fence(model *m, uint64_t index)
{
    const op *o = &m->ops[index];
    const actor_state *self = actor_of(m, index);
    if (has_order(o, DW_ACQUIRE))
        for (uint32_t location = 0; location < LOCATIONS; location++)
            acquire(m, index, self->observed[location]);
    if (o->order == DW_SC)
        FOR_EACH (earlier, m->now->done)
            if (m->ops[earlier].order == DW_SC)
                acquire(m, index, ONLY(earlier));
    if (has_order(o, DW_RELEASE))
        m->now->stamps[index] = self->clock;
}

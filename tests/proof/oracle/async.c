/* PTX ISA: cp.async, st.async. Each is an actor of one step, which follows all that its issuer had
 * done. Whoever sees it complete learns of the copied data, and of nothing else. */
#include "model.h"

void issue(model *m, uint64_t index)
{
    const op *o = &m->ops[index];
    const vector_clock *clock = &actor_of(m, index)->clock;
    m->now->stamps[index] = *clock;
    m->now->in_flight |= ONLY(index);
    if (o->kind == OP_COPY_ARRIVE && o->value == 0)
        use_mbarrier(m, index, clock)->pending++;
}

/* The copies that the thread of operation `index` made before it. */
static op_set copies_before(const model *m, uint64_t index)
{
    op_set copies = 0;
    FOR_EACH (earlier, m->now->done & (ONLY(index) - 1))
        if (m->ops[earlier].kind == OP_COPY && m->ops[earlier].actor == m->ops[index].actor)
            copies |= ONLY(earlier);
    return copies;
}

bool can_land(const model *m, uint64_t index)
{
    return m->now->in_flight & ONLY(index) &&
           (m->ops[index].kind != OP_COPY_ARRIVE || !(copies_before(m, index) & m->now->in_flight));
}

static void signal_mbarrier(model *m, uint64_t index, const vector_clock *issued)
{
    mbarrier_state *bar = use_mbarrier(m, index, issued);
    note_circumstance(m, index, bar->phase);
    bar->releases |= ONLY(index);
    if (m->ops[index].kind == OP_ST_ASYNC) {
        add_bytes(bar, -(int32_t)sizeof(uint32_t));
        return;
    }
    FOR_EACH (copy, copies_before(m, index))
        learn(m, &m->now->stamps[index], copy);
    arrive_on(m, bar, 1);
}

void land(model *m, uint64_t index)
{
    const op *o = &m->ops[index];
    const vector_clock issued = m->now->stamps[index];
    m->now->in_flight &= ~ONLY(index);
    m->now->stamps[index] = (vector_clock){{0}};
    learn(m, &m->now->stamps[index], index);
    if (o->kind == OP_COPY)
        write_weakly(m, index, &issued, read_weakly(m, index, &issued, o->source));
    if (o->kind == OP_ST_ASYNC)
        write_weakly(m, index, &issued, o->value);
    if (op_has(o, HAS_MBARRIER))
        signal_mbarrier(m, index, &issued);
}

static op_set copies_awaited(const model *m, uint64_t index)
{
    const op *wait = &m->ops[index];
    if (wait->kind == OP_WAIT_ALL)
        return copies_before(m, index);
    uint32_t newer_groups = 0;
    for (uint64_t earlier = index; earlier-- > 0;) {
        const op *o = &m->ops[earlier];
        const bool commits = o->kind == OP_COMMIT || o->kind == OP_WAIT_ALL;
        if (commits && o->actor == wait->actor && m->now->done & ONLY(earlier) &&
            newer_groups++ == wait->value)
            return copies_before(m, earlier);
    }
    return 0;
}

step_result wait_for_copies(model *m, uint64_t index)
{
    const op_set copies = copies_awaited(m, index);
    if (copies & m->now->in_flight)
        return BLOCKED;
    FOR_EACH (copy, copies)
        learn(m, &actor_of(m, index)->clock, copy);
    return MOVED;
}

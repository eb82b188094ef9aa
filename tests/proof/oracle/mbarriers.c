/* PTX ISA: mbarrier. Counts and bytes here stay far below their upper limits. */
#include "model.h"

/* An init is a weak write, so a use must be ordered after it. Once it is fenced, drywarp's model
 * takes it to be enough that the use comes later. */
mbarrier_state *use_mbarrier(model *m, uint64_t index, const vector_clock *clock)
{
    const uint32_t at = m->ops[index].bar;
    mbarrier_state *bar = &m->now->mbarriers[at];
    check_lifetime(m, index, m->protocol->mbarrier_owners[at]);
    fail_if(m, !bar->live || !(bar->fenced || knows(m, clock, bar->init)), FAULT_MBARRIER_LIFE);
    return bar;
}

static void complete_phase_if_due(mbarrier_state *bar)
{
    if (bar->pending != 0 || bar->bytes != 0)
        return;
    bar->phase++;
    bar->pending = bar->expected;
    bar->completed = bar->releases;
    bar->unseen = true;
}

void add_bytes(mbarrier_state *bar, int32_t bytes)
{
    bar->bytes += bytes;
    complete_phase_if_due(bar);
}

void arrive_on(model *m, mbarrier_state *bar, uint32_t count)
{
    bar->pending -= (int32_t)count;
    fail_if(m, bar->unseen || bar->pending < 0, FAULT_MBARRIER_USE);
    complete_phase_if_due(bar);
}

static void init(model *m, uint64_t index)
{
    const op *o = &m->ops[index];
    mbarrier_state *bar = &m->now->mbarriers[o->bar];
    fail_if(m, bar->live, FAULT_MBARRIER_LIFE);
    bar->live = true;
    bar->unseen = bar->fenced = false;
    bar->init = (uint8_t)index;
    bar->expected = bar->pending = (int32_t)o->value;
    bar->bytes = bar->phase = 0;
    bar->releases = bar->completed = 0;
    for (uint32_t actor = 0; actor < MAX_ACTORS; actor++)
        m->now->actors[actor].tokens[o->bar] = 0;
}

void fence_inits(model *m, uint32_t actor)
{
    for (mbarrier_state *bar = m->now->mbarriers; bar < m->now->mbarriers + MAX_MBARRIERS; bar++)
        bar->fenced |= bar->live && m->ops[bar->init].actor == actor;
}

static void update(model *m, uint64_t index, mbarrier_state *bar)
{
    const op *o = &m->ops[index];
    note_circumstance(m, index, bar->phase);
    bar->releases |= release(m, index);
    if (o->kind == OP_EXPECT_TX || o->kind == OP_ARRIVE_EXPECT)
        add_bytes(bar, (int32_t)o->value);
    if (o->kind == OP_COMPLETE_TX)
        add_bytes(bar, -(int32_t)o->value);
    if (o->kind == OP_ARRIVE_DROP)
        bar->expected--;
    if (o->kind != OP_EXPECT_TX && o->kind != OP_COMPLETE_TX) {
        actor_of(m, index)->tokens[o->bar] = (uint8_t)(bar->phase + 1);
        arrive_on(m, bar, o->kind == OP_ARRIVE ? o->value : 1);
    }
}

static bool passes(model *m, uint64_t index, const mbarrier_state *bar)
{
    const op *o = &m->ops[index];
    if (o->kind == OP_WAIT_PARITY)
        return o->value != bar->phase % 2U;
    const uint8_t token = actor_of(m, index)->tokens[o->bar];
    fail_if(m, token == 0 || token < bar->phase, FAULT_MBARRIER_USE);
    return token == bar->phase;
}

/* A try_wait that times out is a test_wait at the moment when it does. */
static step_result run_wait(model *m, uint64_t index, mbarrier_state *bar)
{
    const bool passed = passes(m, index, bar);
    if (passed) {
        note_circumstance(m, index, bar->phase);
        bar->unseen = false;
        observe(m, index, bar->completed);
    }
    if (!is_tried_once(&m->ops[index]))
        return passed ? MOVED : POLLED;
    actor_of(m, index)->result = passed;
    return MOVED;
}

step_result run_on_mbarrier(model *m, uint64_t index)
{
    const op *o = &m->ops[index];
    if (o->kind == OP_INIT) {
        init(m, index);
        return MOVED;
    }
    mbarrier_state *bar = use_mbarrier(m, index, &actor_of(m, index)->clock);
    if (op_has(o, HAS_STYLE))
        return run_wait(m, index, bar);
    if (o->kind == OP_INVAL)
        bar->live = false;
    else
        update(m, index, bar);
    return MOVED;
}

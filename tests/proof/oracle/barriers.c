/* PTX ISA: barrier, barrier.cluster, bar.warp.sync. Each first waits for the live lanes of the
 * warp, which then take the step together. A thread whose exit a barrier waits for counts as having
 * arrived, with release. */
#include "model.h"

static actor_set lanes_awaited(const model *m, const op *o)
{
    actor_set lanes = actors_within(m, o->actor, SAME_WARP);
    if (o->kind == OP_SYNCWARP)
        FOR_EACH (lane, lanes)
            if (!(o->value >> m->protocol->places[lane].thread % DW_WARP_SIZE & 1))
                lanes &= ~(1U << lane);
    return lanes;
}

static bool are_partners(const op *a, const op *b)
{
    if (op_has(a, HAS_BARRIER_ID))
        return op_has(b, HAS_BARRIER_ID) && a->bar == b->bar;
    return a->kind == b->kind && (a->kind != OP_SYNCWARP || a->value == b->value);
}

/* The operations at which the live lanes stand, or none if some lane has yet to come. */
static op_set gather(const model *m, const op *o)
{
    op_set calls = 0;
    FOR_EACH (lane, lanes_awaited(m, o)) {
        const actor_state *other = &m->now->actors[lane];
        if (other->exited)
            continue;
        if (other->parked || other->next == m->protocol->length ||
            !are_partners(o, &m->ops[other->next]))
            return 0;
        calls |= ONLY(other->next);
    }
    return calls;
}

static void join_actors(const model *m, vector_clock *into, actor_set actors)
{
    FOR_EACH (actor, actors)
        join(into, &m->now->actors[actor].clock);
}

static barrier_state *barrier_of(const model *m, uint32_t actor, uint32_t id)
{
    return &m->now->barriers[__builtin_ctz(actors_within(m, actor, SAME_CTA))][id];
}

static bool all_live_actors_wait(const model *m, const barrier_state *barrier, actor_set cta)
{
    FOR_EACH (actor, cta) {
        const actor_state *other = &m->now->actors[actor];
        if (!other->exited && !(other->parked && barrier->arrivals & ONLY(other->next)))
            return false;
    }
    return true;
}

void complete_barrier_if_full(model *m, uint32_t actor, uint32_t id)
{
    barrier_state *barrier = barrier_of(m, actor, id);
    const actor_set cta = actors_within(m, actor, SAME_CTA);
    if (id == 0 ? !all_live_actors_wait(m, barrier, cta) : barrier->warps < barrier->expected_warps)
        return;
    if (id == 0)
        join_actors(m, &barrier->clock, cta);
    FOR_EACH (call, barrier->arrivals) {
        note_circumstance(m, call, barrier->arrivals);
        if (m->ops[call].kind == OP_BAR_SYNC) {
            join(&actor_of(m, call)->clock, &barrier->clock);
            actor_of(m, call)->parked = false;
            finish_op(m, call);
        }
    }
    *barrier = (barrier_state){.arrivals = 0};
}

static void arrive_at_barrier(model *m, const op *o, op_set calls)
{
    barrier_state *barrier = barrier_of(m, o->actor, o->bar);
    const actor_set warp = lanes_awaited(m, o);
    FOR_EACH (earlier, barrier->arrivals)
        fail_if(m, (warp >> m->ops[earlier].actor & 1) != 0, FAULT_BARRIER_USE);
    if (barrier->warps++ == 0)
        barrier->expected_warps = o->value;
    barrier->arrivals |= calls;
    join_actors(m, &barrier->clock, warp);
    FOR_EACH (call, calls) {
        fail_if(m, m->ops[call].value != barrier->expected_warps, FAULT_BARRIER_USE);
        if (m->ops[call].kind == OP_BAR_SYNC)
            actor_of(m, call)->parked = true;
        else
            finish_op(m, call);
    }
    complete_barrier_if_full(m, o->actor, o->bar);
}

static void arrive_in_cluster(model *m, uint64_t index)
{
    actor_state *self = actor_of(m, index);
    fail_if(m, self->cluster_arrivals != self->cluster_waits, FAULT_BARRIER_USE);
    self->cluster_releases[self->cluster_arrivals++ % 2] = release(m, index);
}

static bool wait_in_cluster(model *m, uint64_t index)
{
    actor_state *self = actor_of(m, index);
    fail_if(m, self->cluster_arrivals == self->cluster_waits, FAULT_BARRIER_USE);
    const uint8_t phase = self->cluster_waits++;
    FOR_EACH (actor, actors_within(m, m->ops[index].actor, SAME_CLUSTER)) {
        const actor_state *other = &m->now->actors[actor];
        if (other->cluster_arrivals > phase)
            acquire(m, index, other->cluster_releases[phase % 2]);
        else if (other->exited)
            join(&self->clock, &other->clock);
        else
            return false;
    }
    return true;
}

step_result run_collective(model *m, uint64_t index)
{
    const op *o = &m->ops[index];
    const op_set calls = gather(m, o);
    if (calls == 0)
        return BLOCKED;
    FOR_EACH (call, calls)
        begin_op(m, call);
    if (op_has(o, HAS_BARRIER_ID)) {
        arrive_at_barrier(m, o, calls);
        return MOVED;
    }
    FOR_EACH (call, calls) {
        if (o->kind == OP_SYNCWARP)
            join_actors(m, &actor_of(m, call)->clock, lanes_awaited(m, o));
        else if (o->kind == OP_CLUSTER_ARRIVE)
            arrive_in_cluster(m, call);
        else if (!wait_in_cluster(m, call))
            return BLOCKED;
        finish_op(m, call);
    }
    return MOVED;
}

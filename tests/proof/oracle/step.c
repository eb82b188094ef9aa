/* One step of one actor. */
#include "model.h"

#include <string.h>

void fail_if(model *m, bool condition, fault kind)
{
    if (condition && m->fault == FAULT_NONE)
        m->fault = kind;
}

/* Remembers the phase or the partners that an operation met, to see if they ever differ. */
void note_circumstance(model *m, uint64_t index, uint64_t circumstance)
{
    if (m->noted & ONLY(index) && m->circumstances[index] != circumstance)
        m->depends_on_timing = true;
    m->noted |= ONLY(index);
    m->circumstances[index] = circumstance;
}

actor_state *actor_of(const model *m, uint64_t index)
{
    return &m->now->actors[m->ops[index].actor];
}

actor_set actors_within(const model *m, uint32_t actor, distance limit)
{
    actor_set near = 0;
    for (uint32_t other = 0; other < m->protocol->actors; other++)
        if (distance_between(m->protocol, actor, other) <= limit)
            near |= 1U << other;
    return near;
}

/* A peer is certain to exist only from its actors' first step to their last. */
void check_lifetime(model *m, uint64_t index, uint32_t owner)
{
    if (owner == GLOBAL || distance_between(m->protocol, m->ops[index].actor, owner) <= SAME_CTA)
        return;
    bool started = false;
    bool exited = true;
    FOR_EACH (actor, actors_within(m, owner, SAME_CTA)) {
        started |= m->now->actors[actor].started;
        exited &= m->now->actors[actor].exited;
    }
    fail_if(m, !started || exited, FAULT_PEER_LIFETIME);
}

static void seek(model *m, uint32_t actor, uint64_t from)
{
    actor_state *self = &m->now->actors[actor];
    const guard skipped = self->predicate ? IF_FALSE : IF_TRUE;
    while (from < m->protocol->length &&
           (m->ops[from].actor != actor || m->ops[from].guard == skipped))
        from++;
    self->next = (uint8_t)from;
}

void begin_op(model *m, uint64_t index)
{
    actor_state *self = actor_of(m, index);
    self->started = true;
    if (!op_has(&m->ops[index], IS_ASYNC))
        learn(m, &self->clock, index);
}

void finish_op(model *m, uint64_t index)
{
    m->now->done |= ONLY(index);
    seek(m, m->ops[index].actor, index + 1);
}

void start_model(model *m, const protocol *p, state *first)
{
    *m = (model){.protocol = p, .ops = p->ops, .now = first};
    memset(first, 0, sizeof *first);
    uint32_t next_async = MAX_ACTORS;
    for (uint32_t i = 0; i < p->length; i++)
        m->components[i] = (uint8_t)(op_has(&p->ops[i], IS_ASYNC) ? next_async++ : p->ops[i].actor);
    for (uint32_t word = 0; word < p->words; word++) {
        first->words[word].written = p->word_owners[word] == GLOBAL;
        first->words[word].value = p->initial[word];
    }
    for (uint32_t actor = 0; actor < p->actors; actor++)
        seek(m, actor, 0);
}

static step_result run_alone(model *m, uint64_t index)
{
    const op *o = &m->ops[index];
    actor_state *self = actor_of(m, index);
    if (op_has(o, IS_ASYNC))
        issue(m, index);
    else if (op_has(o, HAS_WORD))
        return run_access(m, index);
    else if (op_has(o, HAS_MBARRIER))
        return run_on_mbarrier(m, index);
    else if (o->kind == OP_WAIT_GROUP || o->kind == OP_WAIT_ALL)
        return wait_for_copies(m, index);
    else if (o->kind == OP_FENCE)
        run_fence(m, index);
    else if (o->kind == OP_FENCE_INIT)
        fence_inits(m, o->actor);
    else if (o->kind == OP_TEST)
        self->predicate = holds(o, self->result);
    else if (o->kind == OP_ASSERT)
        fail_if(m, !holds(o, self->result), FAULT_ASSERT);
    return MOVED;
}

step_result step_actor(model *m, uint32_t actor)
{
    actor_state *self = &m->now->actors[actor];
    const uint64_t index = self->next;
    if (self->exited || self->parked)
        return BLOCKED;
    if (index == m->protocol->length) {
        self->started = self->exited = true;
        complete_barrier_if_full(m, actor, 0);
        return MOVED;
    }
    if (op_has(&m->ops[index], IS_COLLECTIVE))
        return run_collective(m, index);
    begin_op(m, index);
    const step_result result = run_alone(m, index);
    if (result == MOVED)
        finish_op(m, index);
    return result;
}

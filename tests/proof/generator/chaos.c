/* Random operations: whole protocols of them, and mutations of a template. */
#include "draft.h"

#include <string.h>

static uint32_t random_value(draft *d, const op *o)
{
    switch (o->kind) {
    case OP_WRITE:
    case OP_ST_ASYNC: return ++d->last_value;
    case OP_ARRIVE_EXPECT:
    case OP_EXPECT_TX:
    case OP_COMPLETE_TX: return 4 * between(d, 1, 2);
    case OP_SYNCWARP: return chance(d, 50) ? DW_FULL_MASK : below(d, 1U << MAX_ACTORS);
    case OP_ARRIVE: return chance(d, 85) ? 1 : 2;
    default: return below(d, 3);
    }
}

/* It may be ill formed. Fields that its kind does not use mean nothing. */
static op random_op(draft *d, op_kind kind)
{
    const protocol *p = &d->protocol;
    op o = {.kind = kind};
    o.actor = below(d, p->actors);
    o.word = below(d, p->words);
    o.source = below(d, p->words);
    o.bar = below(d, op_has(&o, HAS_BARRIER_ID) ? BARRIER_IDS : p->mbarriers);
    o.value = random_value(d, &o);
    o.order = op_has(&o, MAY_ACQUIRE | MAY_RELEASE) ? between(d, DW_RELAXED, DW_SC) : DW_RELAXED;
    o.scope = chance(d, 80) ? d->scope : between(d, DW_SCOPE_CTA, DW_SCOPE_SYS);
    if (op_has(&o, HAS_MBARRIER))
        o.scope = between(d, DW_SCOPE_CTA, DW_SCOPE_CLUSTER);
    o.relation = below(d, RELATION_COUNT);
    o.style = below(d, WAIT_STYLE_COUNT);
    return o;
}

/* Adds one operation, and at times a branch or an assertion on its result. */
static void add_random_op(draft *d, op_kind kind, guard guards[MAX_ACTORS])
{
    const op o = random_op(d, kind);
    d->guard = guards[o.actor];
    emit(d, o.actor, o);
    if (!is_well_formed(&d->protocol)) {
        d->protocol.length--;
        return;
    }
    if (chance(d, 50))
        guards[o.actor] = ALWAYS;
    const bool has_result = is_tried_once(&o) || (op_has(&o, IS_STRONG) && op_has(&o, MAY_ACQUIRE));
    if (has_result && chance(d, 15)) {
        EMIT(d, o.actor, OP_ASSERT, .relation = NOT_EQUAL, .value = between(d, 1, 4));
    } else if (has_result && chance(d, 60)) {
        EMIT(d, o.actor, OP_TEST, .value = below(d, 3));
        guards[o.actor] = between(d, IF_TRUE, IF_FALSE);
    }
}

/* A protocol keeps to one range of kinds, and to plain accesses, so that its operations meet. */
void draft_at_random(draft *d)
{
    static const op_kind ranges[][2] = {{OP_LOAD, OP_FENCE},
                                        {OP_LOAD, OP_FENCE},
                                        {OP_ARRIVE, OP_WAIT_TOKEN},
                                        {OP_COPY, OP_WAIT_TOKEN},
                                        {OP_BAR_SYNC, OP_CLUSTER_WAIT},
                                        {OP_READ, OP_CLUSTER_WAIT}};
    const op_kind *range = ranges[below(d, sizeof ranges / sizeof *ranges)];
    const uint32_t actors = between(d, 2, MAX_ACTORS);
    place_actors(d, actors, SAME_WARP, range[1] == OP_FENCE ? SAME_GRID : SAME_CLUSTER);
    const uint32_t data = new_flag(d, below(d, actors));
    for (uint32_t flags = between(d, 1, 2); flags > 0; flags--)
        new_flag(d, below(d, actors));
    if (range[0] <= OP_WAIT_TOKEN && range[1] >= OP_WAIT_TOKEN) {
        const uint32_t owner = below(d, actors);
        new_mbarrier(d, owner, between(d, 1, 2));
    }
    end_setup(d);
    guard guards[MAX_ACTORS] = {ALWAYS};
    const uint32_t length = d->protocol.length + between(d, 4, 6 + 2 * actors);
    while (d->protocol.length < length) {
        const bool plain = chance(d, 15);
        const uint32_t first = d->protocol.length;
        add_random_op(d, plain ? between(d, OP_READ, OP_WRITE) : between(d, range[0], range[1]),
                      guards);
        op *added = &d->protocol.ops[first];
        if ((plain || op_has(added, IS_STRONG)) && chance(d, 85))
            added->word = plain ? data : between(d, data + 1, d->protocol.words - 1);
    }
    end_branch(d);
    end_protocol(d);
}

static void remove_ops(protocol *p, uint32_t first, uint32_t count)
{
    p->length -= count;
    memmove(&p->ops[first], &p->ops[first + count], (p->length - first) * sizeof(op));
}

static bool insert_op(protocol *p, uint32_t at, op o)
{
    if (p->length == MAX_OPS)
        return false;
    memmove(&p->ops[at + 1], &p->ops[at], (p->length++ - at) * sizeof(op));
    p->ops[at] = o;
    return true;
}

/* Takes a barrier from all actors at once, which leaves nobody waiting. */
static bool remove_barrier(protocol *p, uint32_t at)
{
    uint32_t end = at;
    while (end < p->length && op_has(&p->ops[end], IS_COLLECTIVE))
        end++;
    if (end == at)
        return false;
    while (at > 0 && op_has(&p->ops[at - 1], IS_COLLECTIVE))
        at--;
    remove_ops(p, at, end - at);
    return true;
}

static bool swap_with_next(protocol *p, uint32_t at)
{
    const op first = p->ops[at];
    for (uint32_t next = at + 1; next < p->length; next++) {
        if (p->ops[next].actor == first.actor) {
            p->ops[at] = p->ops[next];
            p->ops[next] = first;
            return true;
        }
    }
    return false;
}

static bool change_value(draft *d, op *o)
{
    if (!op_has(o, HAS_VALUE) || o->kind == OP_WRITE || o->kind == OP_ST_ASYNC)
        return false;
    if (o->kind == OP_SYNCWARP)
        o->value ^= 1U << below(d, d->protocol.actors);
    else if (o->kind == OP_ARRIVE_EXPECT || o->kind == OP_EXPECT_TX || o->kind == OP_COMPLETE_TX)
        o->value = o->value == 4 ? 8 : 4;
    else
        o->value = o->value > 0 && chance(d, 60) ? o->value - 1 : o->value + 1;
    return true;
}

static bool make_plain(op *o)
{
    if (o->kind != OP_LOAD && o->kind != OP_SPIN && o->kind != OP_STORE)
        return false;
    o->kind = o->kind == OP_STORE ? OP_WRITE : OP_READ;
    o->order = DW_RELAXED;
    return true;
}

/* Returns whether the field means something to the operation, and now differs. */
#define CHANGE(o, field, applies, to) ((applies) && (o)->field != (to) && ((o)->field = (to), true))

static bool change_field(draft *d, op *o)
{
    const op other = random_op(d, o->kind);
    switch (below(d, 12)) {
    case 0: return CHANGE(o, word, op_has(o, HAS_WORD), other.word);
    case 1: return CHANGE(o, bar, op_has(o, HAS_MBARRIER | HAS_BARRIER_ID), other.bar);
    case 2: return CHANGE(o, relation, op_has(o, HAS_RELATION), other.relation);
    case 3: return CHANGE(o, style, op_has(o, HAS_STYLE), other.style);
    case 4: return CHANGE(o, guard, o->guard != ALWAYS, o->value % 2 ? ALWAYS : IF_FALSE);
    case 5: return CHANGE(o, order, true, other.order);
    case 6: return CHANGE(o, order, true, DW_RELAXED);
    case 7:
    case 8: return op_has(o, HAS_SCOPE) && o->scope-- > DW_SCOPE_CTA;
    case 9: return make_plain(o);
    default: return change_value(d, o);
    }
}

static bool try_mutation(draft *d)
{
    protocol *p = &d->protocol;
    const uint32_t at = below(d, p->length);
    switch (below(d, 24)) {
    case 0: remove_ops(p, at, 1); return true;
    case 1: return swap_with_next(p, at);
    case 2: return chance(d, 50) && remove_barrier(p, at);
    case 3: return chance(d, 40) && insert_op(p, at, p->ops[at]);
    case 4: return insert_op(p, at, random_op(d, below(d, OP_KIND_COUNT)));
    default: return change_field(d, &p->ops[at]);
    }
}

void mutate(draft *d)
{
    const protocol before = d->protocol;
    while (!try_mutation(d) || !is_well_formed(&d->protocol))
        d->protocol = before;
}

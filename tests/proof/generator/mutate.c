/* Small changes to a template. Many leave it correct. */
#include "draft.h"

#include <string.h>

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

void add_probe(draft *d)
{
    protocol *p = &d->protocol;
    if (p->words == MAX_WORDS || p->length + 2 > MAX_OPS)
        return;
    const uint32_t word = new_word(d, GLOBAL, 0);
    const uint32_t early = below(d, p->length);
    const uint32_t late = between(d, (early + p->length) / 2, p->length - 1);
    const uint32_t reads = below(d, 3);
    const uint32_t places[] = {late, early};
    for (uint32_t i = 0; i < 2; i++) {
        op access = random_op(d, i == reads ? OP_READ : OP_WRITE);
        access.word = word;
        access.actor = p->ops[places[i]].actor;
        access.guard = p->ops[places[i]].guard;
        insert_op(p, places[i] == late ? late + 1 : early, access);
    }
}

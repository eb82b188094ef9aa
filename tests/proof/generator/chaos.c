/* Random operations, and whole protocols of them. */
#include "draft.h"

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

op random_op(draft *d, op_kind kind)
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

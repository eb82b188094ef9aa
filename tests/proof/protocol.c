#include "protocol.h"

enum {
    STRONG = HAS_WORD | HAS_SCOPE | IS_STRONG,
    ATOMIC = STRONG | HAS_VALUE | MAY_ACQUIRE | MAY_RELEASE,
    ARRIVAL = HAS_MBARRIER | HAS_SCOPE | MAY_RELEASE,
    WAIT = HAS_MBARRIER | HAS_SCOPE | HAS_STYLE | MAY_ACQUIRE | IS_LOCAL
};

static const struct {
    const char *name;
    uint32_t traits;
} kinds[OP_KIND_COUNT] = {
    [OP_READ] = {"read", HAS_WORD},
    [OP_WRITE] = {"write", HAS_WORD | HAS_VALUE},
    [OP_LOAD] = {"ld", STRONG | MAY_ACQUIRE},
    [OP_STORE] = {"st", STRONG | HAS_VALUE | MAY_RELEASE},
    [OP_SPIN] = {"spin", STRONG | HAS_VALUE | HAS_RELATION | MAY_ACQUIRE},
    [OP_ADD] = {"atom.add", ATOMIC},
    [OP_EXCHANGE] = {"atom.exch", ATOMIC},
    [OP_CAS] = {"atom.cas", ATOMIC},
    [OP_LOCK] = {"lock", STRONG | HAS_VALUE | MAY_ACQUIRE},
    [OP_RED] = {"red.add", STRONG | HAS_VALUE | MAY_RELEASE},
    [OP_FENCE] = {"fence", HAS_SCOPE | MAY_ACQUIRE | MAY_RELEASE},
    [OP_TEST] = {"p = r", HAS_VALUE | HAS_RELATION},
    [OP_ASSERT] = {"assert r", HAS_VALUE | HAS_RELATION},
    [OP_COPY] = {"cp.async", HAS_WORD | IS_ASYNC | IS_LOCAL},
    [OP_COMMIT] = {"cp.async.commit_group", 0},
    [OP_WAIT_GROUP] = {"cp.async.wait_group", HAS_VALUE},
    [OP_WAIT_ALL] = {"cp.async.wait_all", 0},
    [OP_COPY_ARRIVE] = {"cp.async.mbarrier.arrive", HAS_MBARRIER | HAS_VALUE | IS_ASYNC | IS_LOCAL},
    [OP_ST_ASYNC] = {"st.async", HAS_WORD | HAS_MBARRIER | HAS_VALUE | IS_ASYNC},
    [OP_INIT] = {"init", HAS_MBARRIER | HAS_VALUE | IS_LOCAL},
    [OP_INVAL] = {"inval", HAS_MBARRIER | IS_LOCAL},
    [OP_FENCE_INIT] = {"fence.mbarrier_init", 0},
    [OP_ARRIVE] = {"arrive", ARRIVAL | HAS_VALUE},
    [OP_ARRIVE_EXPECT] = {"arrive.expect_tx", ARRIVAL | HAS_VALUE},
    [OP_ARRIVE_DROP] = {"arrive_drop", ARRIVAL},
    [OP_EXPECT_TX] = {"expect_tx", HAS_MBARRIER | HAS_SCOPE | HAS_VALUE},
    [OP_COMPLETE_TX] = {"complete_tx", HAS_MBARRIER | HAS_SCOPE | HAS_VALUE},
    [OP_WAIT_PARITY] = {"wait.parity", WAIT | HAS_VALUE},
    [OP_WAIT_TOKEN] = {"wait.token", WAIT},
    [OP_BAR_SYNC] = {"barrier.sync", IS_COLLECTIVE | HAS_BARRIER_ID | HAS_VALUE},
    [OP_BAR_ARRIVE] = {"barrier.arrive", IS_COLLECTIVE | HAS_BARRIER_ID | HAS_VALUE},
    [OP_SYNCWARP] = {"syncwarp", IS_COLLECTIVE | HAS_VALUE},
    [OP_CLUSTER_ARRIVE] = {"cluster.arrive", IS_COLLECTIVE | MAY_RELEASE},
    [OP_CLUSTER_WAIT] = {"cluster.wait", IS_COLLECTIVE},
};

const char *op_name(const op *o)
{
    return kinds[o->kind].name;
}

bool op_has(const op *o, trait wanted)
{
    return (kinds[o->kind].traits & wanted) != 0;
}

bool is_tried_once(const op *o)
{
    return op_has(o, HAS_STYLE) && o->style >= TEST_ONCE;
}

bool holds(const op *o, uint32_t result)
{
    if (o->relation == AT_LEAST)
        return result >= o->value;
    return (result == o->value) == (o->relation == EQUAL);
}

distance distance_between(const protocol *p, uint32_t a, uint32_t b)
{
    const place *x = &p->places[a];
    const place *y = &p->places[b];
    if (x->cluster != y->cluster)
        return SAME_GRID;
    if (x->rank != y->rank)
        return SAME_CLUSTER;
    return x->thread / DW_WARP_SIZE == y->thread / DW_WARP_SIZE ? SAME_WARP : SAME_CTA;
}

static uint32_t enough_for(uint32_t count, uint32_t index)
{
    return index < count ? count : index + 1;
}

place launch_size(const protocol *p)
{
    place size = {1, 1, 1};
    for (const place *at = p->places; at < p->places + p->actors; at++)
        size = (place){enough_for(size.cluster, at->cluster), enough_for(size.rank, at->rank),
                       enough_for(size.thread, at->thread)};
    return size;
}

bool uses_only_barriers(const protocol *p)
{
    for (uint32_t i = 0; i < p->length; i++)
        if (op_has(&p->ops[i], IS_STRONG) || is_tried_once(&p->ops[i]))
            return false;
    return true;
}

static bool can_reach(const protocol *p, const op *o, uint32_t owner)
{
    if (owner == GLOBAL)
        return !op_has(o, IS_LOCAL | IS_ASYNC);
    return distance_between(p, o->actor, owner) <= (op_has(o, IS_LOCAL) ? SAME_CTA : SAME_CLUSTER);
}

static bool operands_exist(const protocol *p, const op *o)
{
    if (op_has(o, HAS_WORD) && (o->word >= p->words || !can_reach(p, o, p->word_owners[o->word])))
        return false;
    return !op_has(o, HAS_MBARRIER) ||
           (o->bar < p->mbarriers && can_reach(p, o, p->mbarrier_owners[o->bar]) &&
            o->scope <= DW_SCOPE_CLUSTER);
}

static bool order_exists(const op *o)
{
    switch (o->order) {
    case DW_RELAXED: return o->kind != OP_FENCE;
    case DW_ACQUIRE: return op_has(o, MAY_ACQUIRE);
    case DW_RELEASE: return op_has(o, MAY_RELEASE);
    case DW_ACQ_REL: return op_has(o, MAY_ACQUIRE) && op_has(o, MAY_RELEASE);
    case DW_SC: return o->kind == OP_FENCE;
    }
    return false;
}

static bool has_token(const protocol *p, const op *wait)
{
    for (const op *o = p->ops; o < wait; o++)
        if (o->actor == wait->actor && o->guard == ALWAYS && op_has(o, HAS_MBARRIER) &&
            op_has(o, MAY_RELEASE) && o->bar == wait->bar)
            return true;
    return false;
}

static bool targets_one_peer(const protocol *p, const op *o)
{
    const uint32_t owner = p->word_owners[o->word];
    return distance_between(p, o->actor, owner) == SAME_CLUSTER &&
           distance_between(p, owner, p->mbarrier_owners[o->bar]) <= SAME_CTA;
}

static bool suits_its_kind(const protocol *p, const op *o)
{
    switch (o->kind) {
    case OP_COPY: return o->source < p->words && p->word_owners[o->source] == GLOBAL;
    case OP_ST_ASYNC: return targets_one_peer(p, o);
    case OP_WAIT_GROUP:
    case OP_COPY_ARRIVE:
    case OP_WAIT_PARITY: return o->value <= 1;
    case OP_LOCK:
    case OP_INIT:
    case OP_ARRIVE: return o->value > 0;
    case OP_WAIT_TOKEN: return has_token(p, o);
    case OP_BAR_SYNC: return (o->bar == 0) == (o->value == 0);
    case OP_BAR_ARRIVE:
        return o->bar != 0 && o->value != 0 &&
               (o->value - 1) * DW_WARP_SIZE < launch_size(p).thread;
    case OP_SYNCWARP: return (o->value >> p->places[o->actor].thread % DW_WARP_SIZE & 1) != 0;
    default: return true;
    }
}

bool is_well_formed(const protocol *p)
{
    uint32_t async_ops = 0;
    for (const op *o = p->ops; o < p->ops + p->length; o++) {
        if (!operands_exist(p, o) || !order_exists(o) || !suits_its_kind(p, o))
            return false;
        async_ops += op_has(o, IS_ASYNC);
    }
    return async_ops <= MAX_ASYNC_OPS;
}

#include "draft.h"

/* SplitMix64. */
uint32_t below(draft *d, uint32_t limit)
{
    uint64_t bits = *d->random += 0x9E3779B97F4A7C15U;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBU;
    return (uint32_t)((bits >> 32) * limit >> 32);
}

uint32_t between(draft *d, uint32_t least, uint32_t most)
{
    return least + below(d, most - least + 1);
}

bool chance(draft *d, uint32_t percent)
{
    return below(d, 100) < percent;
}

void place_one_more(draft *d, distance from_last)
{
    static const dw_scope covering[] = {DW_SCOPE_CTA, DW_SCOPE_CTA, DW_SCOPE_CLUSTER, DW_SCOPE_GPU};
    protocol *p = &d->protocol;
    const place last = p->places[p->actors - 1];
    const uint32_t next_warp = (last.thread / DW_WARP_SIZE + 1) * DW_WARP_SIZE;
    const place choices[] = {{last.cluster, last.rank, last.thread + 1},
                             {last.cluster, last.rank, next_warp},
                             {last.cluster, last.rank + 1, 0},
                             {last.cluster + 1, 0, 0}};
    p->places[p->actors++] = choices[from_last];
    if (from_last > d->span)
        d->span = from_last;
    d->scope = chance(d, 75) ? covering[d->span] : between(d, covering[d->span], DW_SCOPE_SYS);
}

void place_actors(draft *d, uint32_t count, distance nearest, distance farthest)
{
    const bool mixed = chance(d, 35);
    const distance common = between(d, nearest, farthest);
    d->protocol.actors = 1;
    while (d->protocol.actors < count)
        place_one_more(d, mixed ? between(d, nearest, farthest) : common);
}

uint32_t new_word(draft *d, uint32_t owner, uint32_t initial)
{
    protocol *p = &d->protocol;
    if (p->words == MAX_WORDS) {
        d->overflowed = true;
        return 0;
    }
    p->word_owners[p->words] = owner;
    p->initial[p->words] = initial;
    return p->words++;
}

uint32_t new_source(draft *d)
{
    return new_word(d, GLOBAL, ++d->last_value);
}

uint32_t new_data(draft *d, uint32_t owner)
{
    return new_word(d, d->span == SAME_GRID || chance(d, 35) ? GLOBAL : owner, 0);
}

uint32_t new_flag(draft *d, uint32_t owner)
{
    const uint32_t flag = new_data(d, owner);
    if (d->protocol.word_owners[flag] != GLOBAL)
        EMIT(d, owner, OP_WRITE, .word = flag, .value = 0);
    return flag;
}

uint32_t new_mbarrier(draft *d, uint32_t owner, uint32_t count)
{
    const uint32_t bar = d->protocol.mbarriers++;
    d->protocol.mbarrier_owners[bar] = owner;
    EMIT(d, owner, OP_INIT, .bar = bar, .value = count);
    return bar;
}

void emit(draft *d, uint32_t actor, op o)
{
    o.actor = actor;
    o.guard = d->guard;
    o.order = o.order ? o.order : DW_RELAXED;
    o.scope = o.scope ? o.scope : d->scope;
    if (op_has(&o, HAS_MBARRIER) && o.scope > DW_SCOPE_CLUSTER)
        o.scope = DW_SCOPE_CLUSTER;
    if (d->protocol.length == MAX_OPS)
        d->overflowed = true;
    else
        d->protocol.ops[d->protocol.length++] = o;
}

uint32_t emit_write(draft *d, uint32_t actor, uint32_t word)
{
    EMIT(d, actor, OP_WRITE, .word = word, .value = ++d->last_value);
    return d->last_value;
}

void emit_read(draft *d, uint32_t actor, uint32_t word, uint32_t expected)
{
    EMIT(d, actor, OP_READ, .word = word);
    if (chance(d, 25))
        EMIT(d, actor, OP_ASSERT, .value = expected);
}

static void emit_fence(draft *d, uint32_t actor, dw_order half)
{
    const dw_order orders[] = {half, DW_ACQ_REL, DW_ACQ_REL, DW_SC};
    EMIT(d, actor, OP_FENCE, .order = orders[below(d, 4)]);
}

void emit_ordered(draft *d, uint32_t actor, dw_order order, op o)
{
    const bool fenced =
        !op_has(&o, MAY_ACQUIRE | MAY_RELEASE) || chance(d, op_has(&o, IS_STRONG) ? 35 : 8);
    if (fenced && order != DW_ACQUIRE)
        emit_fence(d, actor, DW_RELEASE);
    o.order = fenced ? DW_RELAXED : order;
    emit(d, actor, o);
    if (fenced && order != DW_RELEASE)
        emit_fence(d, actor, DW_ACQUIRE);
}

void begin_branch(draft *d, uint32_t actor, uint32_t value)
{
    EMIT(d, actor, OP_TEST, .value = value);
    d->guard = IF_TRUE;
}

void end_branch(draft *d)
{
    d->guard = ALWAYS;
}

void emit_wait(draft *d, uint32_t actor, op wait)
{
    if (d->tries_once && chance(d, 50)) {
        wait.style = between(d, TEST_ONCE, TRY_ONCE);
        emit_ordered(d, actor, DW_ACQUIRE, wait);
        begin_branch(d, actor, 0);
    }
    wait.style = chance(d, 60) ? BLOCKING : between(d, RETRY_TEST, RETRY_TRY);
    emit_ordered(d, actor, DW_ACQUIRE, wait);
    end_branch(d);
}

void emit_arrival(draft *d, uint32_t actor, uint32_t bar)
{
    emit_ordered(d, actor, DW_RELEASE, (op){.kind = OP_ARRIVE, .bar = bar, .value = 1});
}

void emit_for_all(draft *d, op o)
{
    for (uint32_t actor = 0; actor < d->protocol.actors; actor++)
        emit(d, actor, o);
}

static void sync_cluster(draft *d, dw_order order)
{
    emit_for_all(d, (op){.kind = OP_CLUSTER_ARRIVE, .order = order});
    emit_for_all(d, (op){.kind = OP_CLUSTER_WAIT});
}

void sync_all(draft *d)
{
    const uint32_t last = d->protocol.places[d->protocol.actors - 1].thread;
    if (d->span == SAME_CLUSTER || chance(d, 5))
        sync_cluster(d, DW_RELEASE);
    else if (d->span == SAME_WARP && chance(d, 70))
        emit_for_all(
            d, (op){.kind = OP_SYNCWARP, .value = chance(d, 50) ? DW_FULL_MASK : (2U << last) - 1});
    else if (chance(d, 70))
        emit_for_all(d, (op){.kind = OP_BAR_SYNC});
    else
        emit_for_all(d, (op){.kind = OP_BAR_SYNC, .bar = 1, .value = last / DW_WARP_SIZE + 1});
}

static bool shares_with_peers(const draft *d)
{
    bool shares = d->protocol.mbarriers > 0;
    for (uint32_t word = 0; word < d->protocol.words; word++)
        shares |= d->protocol.word_owners[word] != GLOBAL;
    return shares && d->span == SAME_CLUSTER;
}

void end_setup(draft *d)
{
    const protocol *p = &d->protocol;
    const bool only_inits = p->length == p->mbarriers;
    if (shares_with_peers(d) && only_inits && chance(d, 50)) {
        for (uint32_t bar = 0; bar < p->mbarriers; bar++)
            if (bar + 1 == p->mbarriers || p->mbarrier_owners[bar + 1] != p->mbarrier_owners[bar])
                EMIT(d, p->mbarrier_owners[bar], OP_FENCE_INIT);
        sync_cluster(d, DW_RELAXED);
    } else if (shares_with_peers(d) || p->length > 0) {
        sync_all(d);
    }
}

void end_protocol(draft *d)
{
    if (shares_with_peers(d))
        sync_cluster(d, chance(d, 70) ? DW_RELEASE : DW_RELAXED);
}

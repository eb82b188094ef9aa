/* NOLINTBEGIN(misc-no-recursion): a hand-over by mbarrier needs ordering itself, one level deep */
#include "ordering.h"

#include "mbarriers.h"

/* Whether the warp knows that the id's last use is over. */
static bool may_reuse(const builder *b, uint32_t warp, uint32_t id)
{
    bool was_used = false;
    FOR_EACH_BIT (waiter, warps_of(b, cta_of(b, warp))) {
        const epoch left = {waiter, b->left_id[id].of[waiter]};
        if (left.time != 0 && knows(b, warp, left)) {
            return true;
        }
        was_used |= left.time != 0;
    }
    return !was_used;
}

/* BARRIER_IDS if there is none. Low ids are favoured, so that they get reused. */
static uint32_t free_id(builder *b, uint32_t warps)
{
    const uint32_t first = up_to(&b->glue, BARRIER_IDS) - 1;
    for (uint32_t i = 0; i < BARRIER_IDS; i++) {
        const uint32_t id = (first + i) % BARRIER_IDS;
        bool is_free = true;
        FOR_EACH_BIT (warp, warps) {
            is_free &= may_reuse(b, warp, id);
        }
        if (is_free) {
            return id;
        }
    }
    return BARRIER_IDS;
}

static vector_clock known_to_any(const builder *b, uint32_t warps)
{
    vector_clock known = {0};
    FOR_EACH_BIT (warp, warps) {
        join(&known, &b->known[warp]);
    }
    return known;
}

static void emit_meeting(builder *b, uint32_t waiters, uint32_t others, uint32_t id, bool is_all)
{
    dice *d = &b->glue;
    const uint32_t threads = (uint32_t)__builtin_popcount(waiters | others) * DW_WARP_SIZE;
    fuzz_instruction in = {.op = FUZZ_BAR_ARRIVE, .form = below(d, 2), .a = id, .b = threads};
    if (others != 0) {
        emit(b, others, in);
    } else if (is_all && one_in(d, 2)) {
        in.b = DW_WHOLE_CTA;
    }
    in.op = others == 0 && one_in(d, 2) ? FUZZ_BAR_RED : FUZZ_BAR_SYNC;
    in.form = below(d, in.op == FUZZ_BAR_RED ? 6 : 2);
    in.c = any_chance(d);
    emit(b, waiters, in);
}

bool meet(builder *b, uint32_t waiters, uint32_t others)
{
    const uint32_t id = free_id(b, waiters | others);
    if (id == BARRIER_IDS) {
        return false;
    }
    const uint32_t whole_cta = warps_of(b, cta_of(b, (uint32_t)__builtin_ctz(waiters)));
    emit_meeting(b, waiters, others, id, waiters == whole_cta);
    const vector_clock known = known_to_any(b, waiters | others);
    FOR_EACH_BIT (warp, whole_cta) {
        b->left_id[id].of[warp] = 0;
    }
    FOR_EACH_BIT (warp, waiters) {
        b->known[warp] = known;
        note(&b->left_id[id], latest(b, warp));
    }
    return true;
}

void wait_in_cluster(builder *b, uint32_t warps)
{
    warps &= b->owe_cluster_wait;
    if (warps != 0) {
        emit(b, warps, (fuzz_instruction){.op = FUZZ_CLUSTER_WAIT, .form = below(&b->glue, 2)});
    }
    FOR_EACH_BIT (warp, warps) {
        join(&b->known[warp], &b->cluster_released);
    }
    b->owe_cluster_wait &= ~warps;
}

void arrive_in_cluster(builder *b, bool releases)
{
    wait_in_cluster(b, all_warps(b));
    const uint32_t form = (releases ? 0 : 2) + below(&b->glue, 2);
    emit(b, all_warps(b), (fuzz_instruction){.op = FUZZ_CLUSTER_ARRIVE, .form = form});
    b->cluster_released = known_to_any(b, releases ? all_warps(b) : 0);
    b->owe_cluster_wait = all_warps(b);
}

static bool hand_over_by_barrier(builder *b, uint32_t from, uint32_t to)
{
    dice *d = &b->glue;
    const uint32_t cta = cta_of(b, to);
    if (cta_of(b, from) != cta) {
        return false;
    }
    const uint32_t bystanders = one_in(d, 4) ? roll(d) & warps_of(b, cta) : 0;
    const uint32_t members = 1U << from | 1U << to | bystanders;
    const uint32_t waiters = one_in(d, 3) ? members : 1U << to | (roll(d) & bystanders);
    return meet(b, waiters, members & ~waiters);
}

static void hand_over(builder *b, uint32_t from, uint32_t to)
{
    if (!b->is_handing_over && !one_in(&b->glue, cta_of(b, from) == cta_of(b, to) ? 2 : 4)) {
        mbarrier *bar = mbarrier_of(b, cta_of(b, to), 0);
        b->is_handing_over = true;
        open_for(b, bar, from);
        arrive(b, bar, from, PUBLISHES | (one_in(&b->glue, 2) ? CLOSES : 0));
        await(b, bar, to);
        b->is_handing_over = false;
    } else if (!hand_over_by_barrier(b, from, to)) {
        arrive_in_cluster(b, true);
        wait_in_cluster(b, 1U << to);
    }
}

void order_after(builder *b, uint32_t warp, epoch event)
{
    if (!knows(b, warp, event) && b->cluster_released.of[event.actor] >= event.time) {
        wait_in_cluster(b, 1U << warp);
    }
    if (knows(b, warp, event)) {
        return;
    }
    if (event.actor < FUZZ_MAX_WARPS) {
        hand_over(b, event.actor, warp);
        return;
    }
    mbarrier *bar = &b->mbarriers[event.actor - FUZZ_MAX_WARPS];
    if (!await_last_phase(b, bar, warp)) {
        order_after(b, warp, bar->first_waiter);
    }
}

void order_after_all(builder *b, uint32_t warp, const vector_clock *events)
{
    const vector_clock now = *events;
    for (uint32_t actor = ACTORS; actor > 0; actor--) {
        order_after(b, warp, (epoch){actor - 1, now.of[actor - 1]});
    }
}
/* NOLINTEND(misc-no-recursion) */

#include "mbarriers.h"

#include "ordering.h"
#include "tiles.h"

/* Leaves room for cp.async.mbarrier.arrive, and for all the bytes of a phase. */
enum { MOST_EXPECTED = (1 << 20) - 4096, MOST_BYTES = 1 << 14 };

mbarrier *mbarrier_of(builder *b, uint32_t cta, uint32_t index)
{
    mbarrier *bar = &b->mbarriers[cta * FUZZ_MBARRIERS + index];
    bar->cta = cta;
    bar->index = index;
    return bar;
}

uint32_t any_mbarrier_index(dice *d)
{
    return up_to(d, FUZZ_MBARRIERS - 1);
}

uint32_t place_of_mbarrier(const mbarrier *bar)
{
    return bar->cta << FUZZ_RANK_SHIFT | bar->index;
}

uint32_t actor_of(const mbarrier *bar)
{
    return FUZZ_MAX_WARPS + bar->cta * FUZZ_MBARRIERS + bar->index;
}

static bool is_remote(const builder *b, const mbarrier *bar, uint32_t warp)
{
    return cta_of(b, warp) != bar->cta;
}

static uint32_t nearest_warp(builder *b, const mbarrier *bar, uint32_t warp)
{
    return is_remote(b, bar, warp) ? any_warp_of(b, &b->glue, bar->cta) : warp;
}

static void emit_signal(builder *b, mbarrier *bar, uint32_t warp, fuzz_instruction in)
{
    in.a = place_of_mbarrier(bar);
    emit(b, 1U << warp, in);
    note(&bar->signals, latest(b, warp));
    bar->now.has_remote_signals |= is_remote(b, bar, warp);
}

static void begin_phase(mbarrier *bar, epoch start)
{
    bar->last = bar->now;
    bar->now = (phase){.start = start};
    bar->gate = start;
    bar->pending = bar->expected;
}

static void initialise(builder *b, mbarrier *bar, uint32_t warp)
{
    dice *d = &b->glue;
    order_after(b, warp, bar->gate);
    bar->expected = up_to(d, one_in(d, 2) ? MOST_EXPECTED : 256);
    fuzz_instruction in = {.op = FUZZ_INIT, .form = below(d, 2), .b = bar->expected};
    in.lanes = any_lane(d);
    emit_signal(b, bar, warp, in);
    bar->is_live = true;
    bar->completed = 0;
    begin_phase(bar, latest(b, warp));
}

/* NOLINTNEXTLINE(misc-no-recursion): await opens nothing for a closed phase */
void open_for(builder *b, mbarrier *bar, uint32_t warp)
{
    if (!bar->is_live) {
        initialise(b, bar, nearest_warp(b, bar, warp));
    } else if (bar->now.is_closed) {
        await(b, bar, nearest_warp(b, bar, warp));
    }
    order_after(b, warp, bar->gate);
}

bool order_for_token(builder *b, mbarrier *bar, uint32_t warp)
{
    if (is_remote(b, bar, warp) || bar->now.has_async_signals) {
        return false;
    }
    order_after_all(b, warp, &bar->signals);
    return true;
}

void count_async_signal(builder *b, mbarrier *bar, uint32_t warp, uint32_t bytes)
{
    bar->tx -= (int32_t)bytes;
    bar->now.has_async_signals = true;
    bar->now.has_remote_signals |= is_remote(b, bar, warp);
    note(&bar->signals, latest(b, warp));
}

void complete_bytes(builder *b, mbarrier *bar, uint32_t warp, uint32_t bytes)
{
    const fuzz_instruction in = {.op = FUZZ_COMPLETE_TX, .lanes = any_lane(&b->glue), .c = bytes};
    emit_signal(b, bar, warp, in);
    bar->tx -= (int32_t)bytes;
}

static uint32_t bytes_to_announce(dice *d, const mbarrier *bar, bool closes)
{
    if (bar->tx < 0 && (closes || one_in(d, 2))) {
        return (uint32_t)-bar->tx;
    }
    return one_in(d, 6) ? up_to(d, MOST_BYTES) : 0;
}

/* The lanes, and the count of each. Only an arrival that closes takes all that is pending. */
static fuzz_instruction draw_arrival(dice *d, const mbarrier *bar, bool closes, bool is_alone)
{
    const uint32_t most = closes ? bar->pending : bar->pending - 1;
    uint32_t lanes = some_lanes(d);
    const uint32_t many = (uint32_t)__builtin_popcount(lanes);
    if (is_alone || many > most || (closes && most % many != 0)) {
        lanes = any_lane(d);
    }
    const uint32_t each = most / (uint32_t)__builtin_popcount(lanes);
    return (fuzz_instruction){
        .op = FUZZ_ARRIVE, .lanes = lanes, .b = closes ? each : up_to(d, each)};
}

static uint32_t draw_order(dice *d, uint32_t how, bool remote)
{
    if ((how & PUBLISHES) == 0 && one_in(d, 3)) {
        return FUZZ_RELAXED;
    }
    return remote || one_in(d, 3) ? FUZZ_RELEASE_CLUSTER : FUZZ_RELEASE_CTA;
}

/* Makes a plain arrival into one that announces the bytes, or drops, or cannot complete. */
static void vary_arrival(builder *b, mbarrier *bar, uint32_t warp, fuzz_instruction *in)
{
    dice *d = &b->glue;
    const uint32_t count = in->b * (uint32_t)__builtin_popcount(in->lanes);
    if (in->c != 0 && !one_in(d, 3)) {
        in->op = FUZZ_ARRIVE_EXPECT;
        return;
    }
    if (in->c != 0) {
        emit_signal(b, bar, warp,
                    (fuzz_instruction){.op = FUZZ_EXPECT_TX, .lanes = in->lanes, .c = in->c});
        in->c = 0;
    }
    const bool drops = count < bar->expected && one_in(d, 3);
    bar->expected -= drops ? count : 0;
    in->op = drops ? FUZZ_ARRIVE_DROP : FUZZ_ARRIVE;
    if (in->d != 0 && count < bar->pending && one_in(d, 2)) {
        in->op = FUZZ_NO_COMPLETE;
        in->form = drops;
    }
}

void arrive(builder *b, mbarrier *bar, uint32_t warp, uint32_t how)
{
    dice *d = &b->glue;
    const bool remote = is_remote(b, bar, warp);
    const bool closes = (how & CLOSES) != 0 || bar->pending == 1;
    if (closes) {
        order_after_all(b, warp, &bar->waits); /* or they could be lapped */
    }
    const uint32_t bytes = bytes_to_announce(d, bar, closes);
    fuzz_instruction in = draw_arrival(d, bar, closes, bytes != 0 || (how & OBSERVES) != 0);
    in.form = draw_order(d, how, remote);
    in.c = bytes;
    in.d = (how & OBSERVES) != 0;
    vary_arrival(b, bar, warp, &in);
    in.op += remote ? FUZZ_REMOTE_ARRIVE - FUZZ_ARRIVE : 0;
    emit_signal(b, bar, warp, in);

    bar->tx += (int32_t)bytes;
    bar->pending -= in.b * (uint32_t)__builtin_popcount(in.lanes);
    bar->gate = in.d != 0 ? latest(b, warp) : bar->gate;
    bar->now.is_closed = closes;
    bar->now.token_lanes[warp] |= remote ? 0 : in.lanes;
    bar->last.token_lanes[warp] &= ~in.lanes;
    if (in.form != FUZZ_RELAXED) {
        join(&bar->now.released, &b->known[warp]);
    }
}

static void emit_wait(builder *b, mbarrier *bar, uint32_t warp, const phase *awaited,
                      uint32_t parity)
{
    dice *d = &b->glue;
    const bool by_token = awaited->token_lanes[warp] != 0 && !one_in(d, 3);
    fuzz_instruction in = {.op = by_token ? FUZZ_WAIT_TOKEN : FUZZ_WAIT_PARITY,
                           .form = below(d, 6) | awaited->has_remote_signals,
                           .a = place_of_mbarrier(bar),
                           .b = parity};
    in.lanes = by_token ? awaited->token_lanes[warp] : some_lanes(d);
    emit(b, 1U << warp, in);
    join(&b->known[warp], &awaited->released);
    note(&bar->waits, latest(b, warp));
}

static uint32_t any_signaller(builder *b, const mbarrier *bar)
{
    return one_in(&b->glue, 4) ? below(&b->glue, b->warps) : any_warp_of(b, &b->glue, bar->cta);
}

/* NOLINTNEXTLINE(misc-no-recursion): see open_for */
void await(builder *b, mbarrier *bar, uint32_t warp)
{
    if (!bar->is_live || !bar->now.is_closed) {
        const uint32_t closer = one_in(&b->glue, 2) ? warp : any_signaller(b, bar);
        open_for(b, bar, closer);
        arrive(b, bar, closer, CLOSES);
    }
    if (bar->tx > 0) {
        const uint32_t debtor = any_signaller(b, bar);
        order_after(b, debtor, bar->gate);
        complete_bytes(b, bar, debtor, (uint32_t)bar->tx);
    }
    order_after(b, warp, bar->now.start); /* or the parity could mean an earlier phase */
    const epoch end = {actor_of(bar), b->program->length + 1};
    note(&bar->now.released, end);
    emit_wait(b, bar, warp, &bar->now, bar->completed++ % 2);
    bar->first_waiter = latest(b, warp);
    begin_phase(bar, end);
    land(b, (flight){.kind = ON_MBARRIER, .actor = end.actor, .group = 1, .writes = true}, end);
}

bool await_last_phase(builder *b, mbarrier *bar, uint32_t warp)
{
    if (!bar->is_live || bar->completed == 0 || bar->now.is_closed || is_remote(b, bar, warp) ||
        !knows(b, warp, bar->last.start)) {
        return false;
    }
    emit_wait(b, bar, warp, &bar->last, (bar->completed - 1) % 2);
    return true;
}

void test_once(builder *b, mbarrier *bar, uint32_t warp)
{
    dice *d = &b->step;
    open_for(b, bar, warp);
    fuzz_instruction in = {
        .op = FUZZ_TEST_PARITY, .form = below(d, 2), .a = place_of_mbarrier(bar)};
    in.lanes = some_lanes(d);
    in.b = below(d, 2);
    emit(b, 1U << warp, in);
    note(&bar->waits, latest(b, warp));
}

void retire(builder *b, mbarrier *bar, uint32_t warp)
{
    if (!bar->is_live) {
        return;
    }
    if (bar->now.is_closed || bar->now.has_async_signals) {
        await(b, bar, warp);
    }
    order_after_all(b, warp, &bar->signals);
    order_after_all(b, warp, &bar->waits);
    emit_signal(b, bar, warp, (fuzz_instruction){.op = FUZZ_INVAL, .lanes = any_lane(&b->glue)});
    bar->is_live = false;
    bar->tx = 0;
    bar->gate = latest(b, warp);
}

#include "flights.h"
#include "mbarriers.h"
#include "steps.h"
#include "tiles.h"

static uint32_t any_tile_for(builder *b, uint32_t warp, uint32_t how)
{
    if (one_in(&b->step, 4)) {
        return any_global_span(b, 1, how).first;
    }
    return any_shared_span(b, any_cta_for(b, warp), 1, 1, how).first;
}

static fuzz_instruction draw_by_lanes(dice *d, fuzz_op op, uint32_t forms)
{
    fuzz_instruction in = {.op = op, .form = below(d, forms)};
    in.lanes = some_lanes(d);
    in.b = below(d, 1024);
    in.c = one_in(d, 2);
    return in;
}

void step_load(builder *b, uint32_t warp)
{
    load_tile(b, warp, any_tile_for(b, warp, READS));
}

void step_store(builder *b, uint32_t warp)
{
    const uint32_t index = any_tile_for(b, warp, WRITES);
    store_tile(b, warp, index, draw_by_lanes(&b->step, FUZZ_STORE, 1));
}

void step_cp_async(builder *b, uint32_t warp)
{
    fuzz_instruction in = draw_by_lanes(&b->step, FUZZ_CP_ASYNC, 4);
    const bool is_whole = in.lanes == DW_FULL_MASK && in.form >= 2;
    const span to =
        any_shared_span(b, cta_of(b, warp), 1, 1, (is_whole ? REPLACES : WRITES) | LATER);
    const span from = any_global_span(b, 1, READS | LATER);
    in.a = place_of_tile(to.first);
    in.c = place_of_tile(from.first);
    in.d = one_in(&b->step, 2);
    claim(b, warp, from);
    claim(b, warp, to);
    emit(b, 1U << warp, in);
    send_off(b, from, COPY_GROUP, warp);
    send_off(b, to, COPY_GROUP, warp);
    maybe_commit(b, COPY_GROUP, warp);
}

static void send_by_lanes(builder *b, uint32_t warp, uint32_t cta, fuzz_instruction in,
                          uint32_t bytes_each)
{
    const uint32_t bytes = bytes_each * (uint32_t)__builtin_popcount(in.lanes);
    const span to =
        any_shared_span(b, cta, 1, 1, (bytes == FUZZ_TILE_BYTES ? REPLACES : WRITES) | LATER);
    mbarrier *bar = mbarrier_of(b, cta, any_mbarrier_index(&b->step));
    in.a = place_of_tile(to.first);
    in.d = place_of_mbarrier(bar);
    claim(b, warp, to);
    open_for(b, bar, warp);
    emit(b, 1U << warp, in);
    count_async_signal(b, bar, warp, bytes);
    send_off(b, to, ON_MBARRIER, actor_of(bar));
}

void step_st_async(builder *b, uint32_t warp)
{
    static const uint32_t bytes[] = {4, 8, 8, 16, 16};
    const fuzz_instruction in = draw_by_lanes(&b->step, FUZZ_ST_ASYNC, 5);
    if (b->ctas > 1) {
        send_by_lanes(b, warp, below(&b->step, b->ctas), in, bytes[in.form]);
    }
}

void step_red_async(builder *b, uint32_t warp)
{
    const fuzz_instruction in = draw_by_lanes(&b->step, FUZZ_RED_ASYNC, FUZZ_PEER_REDUCTIONS);
    if (b->ctas > 1) {
        send_by_lanes(b, warp, any_peer_of(b, warp), in, in.form == FUZZ_ADD_U64 ? 8 : 4);
    }
}

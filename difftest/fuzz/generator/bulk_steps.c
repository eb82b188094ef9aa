#include "flights.h"
#include "fuzz/maps.h"
#include "mbarriers.h"
#include "steps.h"
#include "tiles.h"

enum { SOURCE = READS | BY_PROXY | LATER, DESTINATION = WRITES | BY_PROXY | LATER };

typedef struct copy {
    fuzz_instruction in;
    span to, from;
    uint32_t bytes;
} copy;

/* The op and the size, for spans that are still to be chosen. */
static copy draw_copy(dice *d, fuzz_op op, bool reduces)
{
    const uint32_t tiles = 1 + below(d, 2);
    const uint32_t most = tiles * FUZZ_TILE_BYTES;
    const uint32_t bytes = one_in(d, 2) ? most : 16 * (1 + below(d, most / 16));
    const uint32_t replaces = bytes == most && !reduces ? REPLACES : 0;
    return (copy){{.op = op, .lanes = any_lane(d), .c = bytes},
                  {0, tiles, DESTINATION | replaces},
                  {0, tiles, SOURCE},
                  bytes};
}

static uint32_t any_place_in(dice *d, span tiles, uint32_t bytes)
{
    return place_of_tile(tiles.first) +
           16 * below(d, (tiles.count * FUZZ_TILE_BYTES - bytes) / 16 + 1);
}

static void place_ends(builder *b, copy *c, span to, span from)
{
    c->to = to;
    c->from = from;
    c->in.a = any_place_in(&b->step, to, c->bytes);
    c->in.b = any_place_in(&b->step, from, c->bytes);
}

static span span_in(span tiles, uint32_t cta)
{
    tiles.first = shared_tile(cta, tiles.first % FUZZ_SHARED_TILES);
    return tiles;
}

/* To the same tiles of each CTA of the mask. With several, the source must be constant. */
static void copy_inward(builder *b, uint32_t warp, copy c, uint32_t ctas)
{
    const uint32_t index = any_mbarrier_index(&b->step);
    c.in.d = place_of_mbarrier(mbarrier_of(b, c.to.first / FUZZ_SHARED_TILES, index));
    claim(b, warp, c.from);
    FOR_EACH_BIT (cta, ctas) {
        claim(b, warp, span_in(c.to, cta));
        open_for(b, mbarrier_of(b, cta, index), warp);
    }
    emit(b, 1U << warp, c.in);
    FOR_EACH_BIT (cta, ctas) {
        mbarrier *bar = mbarrier_of(b, cta, index);
        count_async_signal(b, bar, warp, c.bytes);
        send_off(b, c.from, ON_MBARRIER, actor_of(bar));
        send_off(b, span_in(c.to, cta), ON_MBARRIER, actor_of(bar));
    }
}

static void copy_outward(builder *b, uint32_t warp, copy c)
{
    claim(b, warp, c.from);
    claim(b, warp, c.to);
    emit(b, 1U << warp, c.in);
    send_off(b, c.from, BULK_GROUP, warp);
    send_off(b, c.to, BULK_GROUP, warp);
    maybe_commit(b, BULK_GROUP, warp);
}

void step_bulk_load(builder *b, uint32_t warp)
{
    const uint32_t cta = any_cta_for(b, warp);
    copy c = draw_copy(&b->step, FUZZ_BULK_LOAD, false);
    const span to = any_shared_span(b, cta, c.to.count, 1, c.to.how);
    place_ends(b, &c, to, any_global_span(b, c.from.count, SOURCE));
    copy_inward(b, warp, c, 1U << cta);
}

void step_bulk_store(builder *b, uint32_t warp)
{
    const bool reduces = one_in(&b->step, 2);
    copy c = draw_copy(&b->step, reduces ? FUZZ_REDUCE_STORE : FUZZ_BULK_STORE, reduces);
    c.in.form = reduces ? below(&b->step, FUZZ_REDUCTION_COUNT) : 0;
    const span to = any_global_span(b, c.to.count, c.to.how);
    place_ends(b, &c, to, any_shared_span(b, cta_of(b, warp), c.from.count, 1, SOURCE));
    copy_outward(b, warp, c);
}

void step_bulk_send(builder *b, uint32_t warp)
{
    if (b->ctas == 1) {
        return;
    }
    const uint32_t peer = any_peer_of(b, warp);
    const bool reduces = one_in(&b->step, 2);
    copy c = draw_copy(&b->step, reduces ? FUZZ_REDUCE_SEND : FUZZ_BULK_SEND, reduces);
    c.in.form = reduces ? below(&b->step, FUZZ_PEER_REDUCTIONS) : 0;
    const span to = any_shared_span(b, peer, c.to.count, 1, c.to.how);
    place_ends(b, &c, to, any_shared_span(b, cta_of(b, warp), c.from.count, 1, SOURCE));
    copy_inward(b, warp, c, 1U << peer);
}

static span tiles_of_map(uint32_t index, uint32_t how)
{
    return (span){FIRST_GLOBAL_TILE + index * FUZZ_MAP_TILES, FUZZ_MAP_TILES, how};
}

/* Plus 64. Boxes often cross the tensor's far edge, and those of loads its near edge too. */
static uint32_t any_coordinate(dice *d, uint32_t extent, uint32_t unit, bool loads)
{
    const uint32_t inside = below(d, (extent + unit - 1) / unit) * unit;
    const uint32_t start = one_in(d, 2) ? inside : 0;
    return 64 + start - (loads && one_in(d, 6) ? unit : 0);
}

static copy draw_box(builder *b, fuzz_op op, uint32_t map_index, uint32_t cta)
{
    dice *d = &b->step;
    const bool loads = op == FUZZ_TENSOR_LOAD || op == FUZZ_TENSOR_MULTICAST;
    const dw_tensor_map_config map = fuzz_map(&b->program->setting, map_index);
    const span box =
        any_shared_span(b, cta, FUZZ_BOX_TILES, FUZZ_BOX_TILES, loads ? DESTINATION : SOURCE);
    const span tensor = tiles_of_map(map_index, loads ? SOURCE : DESTINATION);
    fuzz_instruction in = {.op = op, .lanes = any_lane(d), .a = place_of_tile(box.first)};
    in.b = map_index << 16 | map.rank << 8 |
           any_coordinate(d, (uint32_t)map.dims[0], 16 / dw_data_type_bytes(map.type), loads);
    for (uint32_t i = 1; i < map.rank; i++) {
        in.c |= any_coordinate(d, (uint32_t)map.dims[i], 1, loads) << 8 * (i - 1);
    }
    return (copy){in, loads ? box : tensor, loads ? tensor : box, fuzz_box_bytes(&map)};
}

void step_multicast(builder *b, uint32_t warp)
{
    dice *d = &b->step;
    const uint32_t ctas = 1 + below(d, (1U << b->ctas) - 1);
    copy c = draw_copy(d, FUZZ_BULK_MULTICAST, false);
    if (one_in(d, 2)) {
        c = draw_box(b, FUZZ_TENSOR_MULTICAST, 0, cta_of(b, warp));
    } else {
        place_ends(b, &c, any_shared_span(b, cta_of(b, warp), c.to.count, 1, c.to.how),
                   tiles_of_map(0, SOURCE));
    }
    c.in.form = ctas;
    copy_inward(b, warp, c, ctas);
}

void step_tensor_load(builder *b, uint32_t warp)
{
    const uint32_t cta = any_cta_for(b, warp);
    copy_inward(b, warp, draw_box(b, FUZZ_TENSOR_LOAD, below(&b->step, FUZZ_MAPS), cta), 1U << cta);
}

static bool can_reduce(dw_data_type type, uint32_t form)
{
    const bool is_integer = type >= DW_DATA_U32 && type <= DW_DATA_S64;
    if (form == FUZZ_TENSOR_ADD) {
        return type >= DW_DATA_U32 && type != DW_DATA_S64;
    }
    if (form == FUZZ_TENSOR_XOR) {
        return is_integer && type != DW_DATA_S64;
    }
    return is_integer || type == DW_DATA_F16 || type == DW_DATA_BF16;
}

void step_tensor_store(builder *b, uint32_t warp)
{
    const uint32_t form = one_in(&b->step, 3) ? FUZZ_TENSOR_ADD : below(&b->step, 4);
    const bool reduces = can_reduce(fuzz_map(&b->program->setting, 1).type, form);
    copy c = draw_box(b, reduces ? FUZZ_TENSOR_REDUCE : FUZZ_TENSOR_STORE, 1, cta_of(b, warp));
    c.in.form = reduces ? form : 0;
    copy_outward(b, warp, c);
}

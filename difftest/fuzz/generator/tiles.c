#include "tiles.h"

#include "flights.h"
#include "ordering.h"

uint32_t shared_tile(uint32_t cta, uint32_t index)
{
    return cta * FUZZ_SHARED_TILES + index;
}

uint32_t place_of_tile(uint32_t index)
{
    if (index >= FIRST_GLOBAL_TILE) {
        return FUZZ_GLOBAL | (index - FIRST_GLOBAL_TILE) * FUZZ_TILE_BYTES;
    }
    return index / FUZZ_SHARED_TILES << FUZZ_RANK_SHIFT |
           index % FUZZ_SHARED_TILES * FUZZ_TILE_BYTES;
}

span any_shared_span(builder *b, uint32_t cta, uint32_t count, uint32_t alignment, uint32_t how)
{
    const uint32_t last = FUZZ_SHARED_TILES - count;
    const uint32_t any = up_to(&b->step, last + 1) - 1;
    const bool follows = !one_in(&b->step, 3) && (how & WRITES) == 0;
    const uint32_t first = follows && b->last_written[cta] <= last ? b->last_written[cta] : any;
    return (span){shared_tile(cta, first - first % alignment), count, how};
}

span any_global_span(builder *b, uint32_t count, uint32_t how)
{
    const uint32_t least = (how & WRITES) != 0 ? FUZZ_CONSTANT_TILES : 0;
    const uint32_t first = least + below(&b->step, FUZZ_GLOBAL_TILES - least - count + 1);
    return (span){FIRST_GLOBAL_TILE + first, count, how};
}

static bool is_constant(uint32_t index)
{
    return index >= FIRST_GLOBAL_TILE && index < FIRST_GLOBAL_TILE + FUZZ_CONSTANT_TILES;
}

static bool is_own(const builder *b, uint32_t warp, uint32_t index)
{
    return index / FUZZ_SHARED_TILES == cta_of(b, warp);
}

static void fence(builder *b, uint32_t warp, uint32_t index)
{
    const bool is_narrow = is_own(b, warp, index) && one_in(&b->glue, 2);
    emit(b, 1U << warp, (fuzz_instruction){.op = FUZZ_PROXY_FENCE, .form = is_narrow});
}

static void order_access(builder *b, uint32_t warp, uint32_t index, uint32_t how)
{
    tile *target = &b->tiles[index];
    if (target->flight.writes || (how & (WRITES | LATER)) != 0) {
        settle(b, target->flight, warp);
    }
    order_after_all(b, warp, &target->writes);
    if ((how & WRITES) != 0) {
        order_after_all(b, warp, &target->reads);
    }
}

static void emit_store(builder *b, uint32_t warp, uint32_t index, fuzz_instruction store)
{
    store.a = place_of_tile(index);
    emit(b, 1U << warp, store);
    use(b, warp, (span){index, 1, WRITES});
    if (one_in(&b->glue, 3)) {
        fence(b, warp, index);
        b->tiles[index].has_unfenced_read = b->tiles[index].has_unfenced_write = false;
    }
}

static void fill_if_empty(builder *b, uint32_t warp, uint32_t index)
{
    if (index < FIRST_GLOBAL_TILE && !b->tiles[index].is_filled) {
        emit_store(b, warp, index, (fuzz_instruction){.op = FUZZ_STORE});
        b->tiles[index].is_unseen = false;
    }
}

void load_tile(builder *b, uint32_t warp, uint32_t index)
{
    fill_if_empty(b, warp, index);
    order_access(b, warp, index, READS);
    const uint32_t order = below(&b->glue, 1024);
    emit(b, 1U << warp, (fuzz_instruction){.op = FUZZ_LOAD, .a = place_of_tile(index), .b = order});
    use(b, warp, (span){index, 1, READS});
    b->tiles[index].is_unseen = false;
}

static uint32_t any_reader(builder *b, uint32_t index)
{
    const bool is_near = index < FIRST_GLOBAL_TILE && !one_in(&b->glue, 4);
    return is_near ? any_warp_of(b, &b->glue, index / FUZZ_SHARED_TILES)
                   : below(&b->glue, b->warps);
}

void claim(builder *b, uint32_t warp, span tiles)
{
    const bool writes = (tiles.how & WRITES) != 0;
    uint32_t unfenced = ALL_TILES;
    for (uint32_t index = tiles.first; index < tiles.first + tiles.count; index++) {
        const tile *target = &b->tiles[index];
        if ((tiles.how & REPLACES) != REPLACES) {
            fill_if_empty(b, warp, index);
        }
        if (writes && target->is_unseen) {
            load_tile(b, one_in(&b->glue, 2) ? warp : any_reader(b, index), index);
        }
        order_access(b, warp, index, tiles.how);
        if (target->has_unfenced_write || (writes && target->has_unfenced_read)) {
            unfenced = index;
        }
    }
    if ((tiles.how & BY_PROXY) != 0 && unfenced != ALL_TILES) {
        fence(b, warp, unfenced);
    }
}

void store_tile(builder *b, uint32_t warp, uint32_t index, fuzz_instruction store)
{
    claim(b, warp, (span){index, 1, store.lanes == DW_FULL_MASK ? REPLACES : WRITES});
    emit_store(b, warp, index, store);
}

/* An async write publishes only its own bytes, so it supersedes earlier accesses only if it
 * replaces them all. */
static void begin_access(builder *b, uint32_t index, uint32_t how)
{
    tile *target = &b->tiles[index];
    const bool is_generic = (how & BY_PROXY) == 0;
    if ((how & WRITES) == 0) {
        target->has_unfenced_read |= is_generic;
        return;
    }
    if ((how & REPLACES) == REPLACES) {
        *target = (tile){0};
    }
    target->is_filled = target->is_unseen = true;
    target->has_unfenced_write |= is_generic;
    if (index < FIRST_GLOBAL_TILE) {
        b->last_written[index / FUZZ_SHARED_TILES] = index % FUZZ_SHARED_TILES;
    }
}

void use(builder *b, uint32_t warp, span tiles)
{
    for (uint32_t index = tiles.first; index < tiles.first + tiles.count; index++) {
        tile *target = &b->tiles[index];
        begin_access(b, index, tiles.how);
        note((tiles.how & WRITES) != 0 ? &target->writes : &target->reads, latest(b, warp));
    }
}

void send_off(builder *b, span tiles, flight_kind kind, uint32_t actor)
{
    const uint32_t group = kind == ON_MBARRIER ? 0 : b->groups[kind][actor];
    for (uint32_t index = tiles.first; index < tiles.first + tiles.count; index++) {
        if (!is_constant(index)) {
            begin_access(b, index, tiles.how);
            b->tiles[index].flight = (flight){kind, actor, group, (tiles.how & WRITES) != 0};
        }
    }
}

void land(builder *b, flight before, epoch when)
{
    for (tile *each = b->tiles; each < b->tiles + ALL_TILES; each++) {
        const flight pending = each->flight;
        if (pending.kind == before.kind && pending.actor == before.actor &&
            pending.group < before.group && (before.writes || !pending.writes)) {
            note(pending.writes ? &each->writes : &each->reads, when);
            each->flight = (flight){.kind = NO_FLIGHT};
        }
    }
}

void gather_results(builder *b)
{
    for (uint32_t index = 0; index < ALL_TILES; index++) {
        if (index < FIRST_GLOBAL_TILE && b->tiles[index].is_unseen) {
            load_tile(b, any_reader(b, index), index);
        }
        settle(b, b->tiles[index].flight, 0);
    }
}

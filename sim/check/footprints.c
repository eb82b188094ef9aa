/* The thousands of cells of a tile have few different pasts, so each past is inspected once. */
#include "check/footprints.h"

#include "check/inspection.h"
#include "check/peers.h"
#include "check/phases.h"
#include "check/races.h"
#include "check/same_value.h"

enum { KNOWN_CHANGES = 8 };

typedef struct cell_past {
    dw_link links[DW_ACCESS_CLASSES];
} cell_past;

/* What the access does to a cell. It holds a share of each record. */
typedef struct change {
    cell_past before;
    cell_past after;
} change;

typedef struct sweep {
    dw_inspection seen;
    change known[KNOWN_CHANGES];
    uint32_t changes;   /* how many it has learnt; the oldest make room */
    bool replaces_past; /* of a write: some cell had one */
    cell_past written;  /* of a read: the writes that it was last set against */
} sweep;

typedef struct bulk_store {
    uint64_t digest;
    dw_where where;
    bool replaced_past;
} bulk_store;

DW_INLINE bool is_same_link(dw_link a, dw_link b)
{
    return a.record == b.record && a.thread == b.thread;
}

DW_INLINE bool is_same_past(const cell_past *a, const cell_past *b)
{
    return is_same_link(a->links[DW_WEAK_READS], b->links[DW_WEAK_READS]) &&
           is_same_link(a->links[DW_WEAK_WRITES], b->links[DW_WEAK_WRITES]) &&
           is_same_link(a->links[DW_STRONG_ACCESSES], b->links[DW_STRONG_ACCESSES]);
}

DW_INLINE cell_past past_of(const dw_shadow_page *page, uint32_t cell)
{
    return (cell_past){{dw_shadow_get(page, DW_WEAK_WRITES, cell),
                        dw_shadow_get(page, DW_WEAK_READS, cell),
                        dw_shadow_get(page, DW_STRONG_ACCESSES, cell)}};
}

/* How many cells from `first` on, and before `end`, have the same past. */
DW_INLINE uint32_t run_at(const dw_shadow_page *page, uint32_t first, uint32_t end)
{
#pragma GCC unroll 3
    for (dw_access_class which = 0; which < DW_ACCESS_CLASSES; which++) {
        if (page->used[which] > 0) {
            const dw_link link = dw_shadow_get(page, which, first);
            uint32_t cell = first + 1;
            while (cell < end && is_same_link(dw_shadow_get(page, which, cell), link)) {
                cell++;
            }
            end = cell;
        }
    }
    return end - first;
}

static cell_past shared(const dw_record_supply *supply, cell_past past)
{
    for (dw_access_class which = 0; which < DW_ACCESS_CLASSES; which++) {
        dw_record_share(supply, past.links[which].record, 1);
    }
    return past;
}

static void forget(dw_record_supply *supply, const change *known)
{
    for (dw_access_class which = 0; which < DW_ACCESS_CLASSES; which++) {
        dw_record_release(supply, known->before.links[which].record);
        dw_record_release(supply, known->after.links[which].record);
    }
}

DW_INLINE void repeat(const change *known, dw_open_page *open, uint32_t first, uint32_t count)
{
#pragma GCC unroll 3
    for (dw_access_class which = 0; which < DW_ACCESS_CLASSES; which++) {
        if (!is_same_link(known->before.links[which], known->after.links[which])) {
            dw_record_share(open->supply, known->after.links[which].record, count);
            dw_shadow_fill(open, which, first, count, known->after.links[which]);
        }
    }
}

/* Deals with the run of cells at `first`, if it is known what becomes of them. Returns how many. */
DW_INLINE uint32_t repeat_if_known(const sweep *state, const cell_past *before, dw_open_page *open,
                                   uint32_t first, uint32_t end)
{
    for (uint32_t age = 1; age <= state->changes && age <= KNOWN_CHANGES; age++) {
        const change *known = &state->known[(state->changes - age) % KNOWN_CHANGES];
        if (is_same_past(&known->before, before)) {
            const uint32_t count = run_at(open->page, first, end);
            repeat(known, open, first, count);
            return count;
        }
    }
    return 0;
}

static change *begin_change(sweep *state, dw_record_supply *supply, cell_past before)
{
    change *learnt = &state->known[state->changes % KNOWN_CHANGES];
    if (state->changes++ >= KNOWN_CHANGES) {
        forget(supply, learnt);
    }
    learnt->before = shared(supply, before);
    return learnt;
}

DW_INLINE uint32_t sweep_written_cells(dw_inspection *seen, dw_open_page *open, uint32_t cell,
                                       uint32_t end)
{
    sweep *state = (sweep *)seen;
    const cell_past before = past_of(open->page, cell);
    const uint32_t repeated = repeat_if_known(state, &before, open, cell, end);
    if (repeated > 0) {
        return repeated;
    }
    change *learnt = begin_change(state, open->supply, before);
    state->replaces_past |= !is_same_past(&before, &(cell_past){0});
    dw_inspect_cell(seen, open, cell);
    learnt->after = shared(open->supply, past_of(open->page, cell));
    return 1;
}

DW_INLINE cell_past reads_of(const dw_shadow_page *page, uint32_t cell)
{
    return (cell_past){.links[DW_WEAK_READS] = dw_shadow_get(page, DW_WEAK_READS, cell)};
}

/* Where each thread has written a part of the tile, the cells still have their readers in common.
 */
DW_INLINE uint32_t sweep_read_cells(dw_inspection *seen, dw_open_page *open, uint32_t cell,
                                    uint32_t end)
{
    sweep *state = (sweep *)seen;
    const cell_past written = {
        .links[DW_WEAK_WRITES] = dw_shadow_get(open->page, DW_WEAK_WRITES, cell),
        .links[DW_STRONG_ACCESSES] = dw_shadow_get(open->page, DW_STRONG_ACCESSES, cell)};
    if (state->changes == 0 || !is_same_past(&written, &state->written)) {
        dw_inspect_writes_before(seen, open, cell);
        state->written = written;
    }
    const cell_past before = reads_of(open->page, cell);
    const uint32_t repeated = repeat_if_known(state, &before, open, cell, end);
    if (repeated > 0) {
        return repeated;
    }
    change *learnt = begin_change(state, open->supply, before);
    dw_chain_add(&seen->now, open, DW_WEAK_READS, cell);
    learnt->after = shared(open->supply, reads_of(open->page, cell));
    return 1;
}

static void stamp(dw_deed *deed, const dw_footprint *footprint)
{
    static const uint32_t planes[] = {[DW_COMPLETES_WITH_BULK_READS] = DW_BULK_READ_ACTORS,
                                      [DW_COMPLETES_WITH_BULK_WRITES] = DW_BULK_WRITE_ACTORS,
                                      [DW_COMPLETES_WITH_WGMMA] = DW_WGMMA_ACTORS};
    deed->origin = footprint->origin % (1U << DW_ORIGIN_BITS);
    if (footprint->completion == DW_COMPLETES_ON_MBARRIER) {
        dw_delivery_stamp(footprint->signals, deed);
    } else {
        deed->actor = planes[footprint->completion] % (1U << DW_ACTOR_BITS);
        deed->time = footprint->serial;
    }
    if (footprint->kind == DW_UPDATE) {
        deed->reach = DW_REACH_GPU;
        deed->bytes = (uint8_t)(DW_BULK_ELEMENTS + footprint->element_bytes);
        deed->commutes = (uint8_t)footprint->commutes;
    }
}

/* From the lowest byte, with the size of all the pieces. */
static dw_place place_of(const dw_footprint *footprint)
{
    dw_place place = footprint->region;
    place.host = footprint->pieces[0].host;
    place.bytes = 0;
    for (size_t i = 0; i < footprint->piece_count; i++) {
        const dw_piece *piece = &footprint->pieces[i];
        place.host = piece->host < place.host ? piece->host : place.host;
        place.bytes += piece->bytes;
    }
    return place;
}

static void sweep_pieces(sweep *state, const dw_footprint *footprint)
{
    dw_inspection *seen = &state->seen;
    for (size_t i = 0; i < footprint->piece_count; i++) {
        seen->offset = (size_t)(footprint->pieces[i].host - seen->now.place->host);
        if (footprint->kind == DW_READ) {
            dw_visit_cells(seen, footprint->pieces[i].bytes, sweep_read_cells);
        } else {
            dw_visit_cells(seen, footprint->pieces[i].bytes, sweep_written_cells);
        }
    }
    for (uint32_t i = 0; i < state->changes && i < KNOWN_CHANGES; i++) {
        forget(&seen->now.space->supply, &state->known[i]);
    }
}

/* In CUTLASS's epilogue every lane of a warp issues the same store. */
static void sweep_store(sweep *state, const dw_footprint *footprint)
{
    const dw_thread *thread = state->seen.now.thread;
    dw_cluster_watch *watch = dw_watch_of(thread->cluster);
    bulk_store *last = dw_map_obtain(thread->cluster, &watch->bulk_stores,
                                     state->seen.now.place->host, sizeof *last);
    const uint64_t digest = dw_digest_footprint(watch->bulk_source, footprint);
    state->seen.repeated = digest == last->digest ? last->where : DW_NOWHERE;
    sweep_pieces(state, footprint);
    if (!state->seen.repeats) {
        last->replaced_past = state->replaces_past;
    } else if (last->replaced_past) {
        /* That is the past which this one should have been checked against. */
        dw_depends_on_schedule(thread->cluster, DW_DEPENDS_BEYOND_MOVES);
    }
    last->digest = digest;
    last->where = thread->where;
}

static dw_tenancy tenancy_of(const dw_footprint *footprint)
{
    if (footprint->kind != DW_READ) {
        return DW_TENANT_LOAD;
    }
    return footprint->completion == DW_COMPLETES_ON_MBARRIER ? DW_TENANT_TO_PEER : DW_TENANT_STORE;
}

void dw_check_footprint(const dw_thread *thread, const dw_footprint *footprint)
{
    if (footprint->piece_count == 0) {
        return;
    }
    dw_races_settle(thread->cluster);
    const dw_place place = place_of(footprint);
    sweep state;
    state.changes = 0;
    state.replaces_past = false;
    dw_begin_inspection(&state.seen, thread, &place,
                        &(dw_access){.kind = footprint->kind, .opaque = true});
    dw_party *party = &state.seen.now.party;
    stamp(&party->deed, footprint);
    if (place.cta == thread->cta && footprint->origin != DW_ORIGIN_WGMMA) {
        dw_note_tenant(thread, dw_actor_of_deed(&party->deed, party->thread), party->deed.time,
                       tenancy_of(footprint));
    }
    const bool excuses_repeats = !thread->cluster->run->config.strict;
    if (footprint->is_stored && excuses_repeats) {
        dw_watch_of(thread->cluster)->bulk_source = dw_digest_footprint(0, footprint);
    }
    if (footprint->kind == DW_WRITE && place.space == DW_SPACE_GLOBAL && excuses_repeats) {
        sweep_store(&state, footprint);
    } else {
        sweep_pieces(&state, footprint);
    }
    /* Tiles have padding, and rows whose results are thrown away. */
    dw_check_written(&state.seen, true);
}

void dw_order_bulk_groups(const dw_thread *thread, uint32_t groups, bool only_reads)
{
    dw_gather done = {0};
    dw_gather_time(thread->cluster, &done, DW_BULK_READ_ACTORS + dw_actor_id(thread), groups,
                   DW_FLOW_MEMORY);
    if (!only_reads) {
        dw_gather_time(thread->cluster, &done, DW_BULK_WRITE_ACTORS + dw_actor_id(thread), groups,
                       DW_FLOW_MEMORY);
    }
    dw_gather_hand_out(&done, thread->warp, 1U << thread->lane);
    dw_gather_clear(&done);
}

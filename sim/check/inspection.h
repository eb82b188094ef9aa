/* One access, set against the past of each cell that it covers. */
#ifndef DW_CHECK_INSPECTION_H
#define DW_CHECK_INSPECTION_H

#include "check/chains.h"
#include "check/race_report.h"
#include "engine/cluster.h"

typedef struct dw_inspection {
    dw_accessor now;
    const dw_transfer *transfer; /* if the access is a cp.async or a st.async */
    dw_where repeated;     /* a bulk store of these very bytes was issued there; or DW_NOWHERE */
    size_t offset;         /* of the cell, from the place's start */
    bool may_repeat_value; /* a store, which is no race with one of the same value */
    bool speculative;      /* as in dw_access */
    bool some_written;
    bool some_unwritten;
    bool repeats; /* somewhere it has only repeated an unordered store */
} dw_inspection;

/* Of an access that the thread makes itself, now. */
DW_INLINE void dw_begin_inspection(dw_inspection *seen, const dw_thread *thread,
                                   const dw_place *place, const dw_access *access)
{
    dw_cluster_watch *watch = dw_watch_of(thread->cluster);
    const dw_thread_watch *own = dw_thread_watch_of(thread);
    const bool strong = access->order != DW_WEAK;
    seen->now.thread = thread;
    seen->now.own = own;
    seen->now.place = place;
    seen->now.space = place->space == DW_SPACE_GLOBAL ? &watch->global : &watch->shared;
    seen->now.party.deed =
        (dw_deed){thread->where,
                  (uint32_t)thread->cluster->index,
                  own->released_at + 1,
                  DW_THREAD_ACTORS,
                  DW_ORIGIN_THREAD,
                  strong && access->kind != DW_WRITE && !access->is_reduction,
                  access->kind % 4U,
                  (strong ? dw_reach_of(thread, access->scope) : DW_REACH_CTA) % 4U,
                  (uint16_t)thread->cluster->pe,
                  strong ? (uint8_t)place->bytes : 0,
                  strong && access->kind == DW_READ ? DW_ALL_READS : (uint8_t)access->commutes};
    seen->now.party.thread = (uint16_t)dw_actor_id(thread);
    seen->transfer = NULL;
    seen->repeated = DW_NOWHERE;
    seen->offset = 0;
    seen->may_repeat_value = !strong && !access->opaque;
    seen->speculative = access->speculative;
    seen->some_written = seen->some_unwritten = seen->repeats = false;
}

/* Reports the cell's conflicts with the access, and adds the access to its past. */
void dw_inspect_cell(dw_inspection *seen, dw_open_page *open, uint32_t cell);

/* Only the first half of that, for a read. */
void dw_inspect_writes_before(dw_inspection *seen, const dw_open_page *open, uint32_t cell);

/* After all the cells: reports a read of shared memory that nobody has written. A struct's padding
 * is never written, so an access that may be a struct's needs only one byte. Without hooks, most
 * writes go unseen. */
static inline void dw_check_written(const dw_inspection *seen, bool aggregate)
{
    if (seen->some_unwritten && seen->now.place->cta != NULL &&
        seen->now.thread->cluster->run->kernel->has_hooks &&
        seen->now.party.deed.kind != DW_WRITE && !(aggregate && seen->some_written)) {
        dw_report_unwritten(&seen->now, seen->speculative);
    }
}

/* The allocation or shared window that an access is in, and where in it the place starts. */
typedef struct dw_region {
    dw_shadow *shadow;
    size_t bytes;
    size_t offset;
} dw_region;

DW_INLINE dw_region dw_region_of(const dw_accessor *now)
{
    const dw_cluster *cluster = now->thread->cluster;
    const dw_place *place = now->place;
    if (place->space != DW_SPACE_GLOBAL) {
        return (dw_region){&dw_cta_watch_of(place->cta)->shadow, cluster->run->shared_end,
                           dw_shared_offset(place)};
    }
    const dw_allocation *allocation = place->allocation;
    return (dw_region){
        &dw_checker_of(cluster)->shadows[allocation - cluster->run->heap.allocations],
        allocation->bytes, (size_t)(place->host - allocation->base)};
}

/* Deals with `cell`, and perhaps with others before `end`. Returns how many. */
typedef uint32_t dw_cell_visitor(dw_inspection *seen, dw_open_page *open, uint32_t cell,
                                 uint32_t end);

/* Visits the cells of the `bytes` that begin at the inspection's offset. */
DW_INLINE void dw_visit_cells(dw_inspection *seen, size_t bytes, dw_cell_visitor *visit)
{
    dw_cluster *cluster = seen->now.thread->cluster;
    const dw_region region = dw_region_of(&seen->now);
    size_t offset = region.offset + seen->offset;
    dw_open_page open = {NULL, &seen->now.space->supply, false};
    while (bytes > 0) {
        const size_t room = DW_SHADOW_PAGE_BYTES - offset % DW_SHADOW_PAGE_BYTES;
        const size_t part = bytes < room ? bytes : room;
        if (!dw_shadow_open(&open, region.shadow, region.bytes, offset, part)) {
            dw_cluster_out_of_memory(cluster);
        }
        const uint32_t shift = open.page->cell_shift;
        uint32_t cell = (uint32_t)(offset % DW_SHADOW_PAGE_BYTES) >> shift;
        for (const uint32_t end = cell + (uint32_t)(part >> shift); cell < end;) {
            const uint32_t visited = visit(seen, &open, cell, end);
            cell += visited;
            seen->offset += (size_t)visited << shift;
        }
        dw_shadow_close(&open);
        if (open.failed) {
            dw_cluster_out_of_memory(cluster);
        }
        offset += part;
        bytes -= part;
    }
}

/* Inspects all the cells of an access that is not a footprint. */
void dw_inspect(dw_inspection *seen);

#endif

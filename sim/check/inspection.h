/* One access, set against the past of each cell that it covers. */
#ifndef DW_CHECK_INSPECTION_H
#define DW_CHECK_INSPECTION_H

#include "check/chains.h"
#include "engine/cluster.h"

typedef struct dw_inspection {
    dw_accessor now;
    const dw_transfer *transfer; /* if the access is a cp.async or a st.async */
    bool may_repeat_value;       /* a store, which is no race with one of the same value */
    dw_where repeated; /* a bulk store of these very bytes was issued there; or DW_NOWHERE */
    size_t offset;     /* of the cell, from the place's start */
    bool speculative;  /* as in dw_access */
    bool some_written;
    bool some_unwritten;
    bool repeats; /* somewhere it has only repeated an unordered store */
} dw_inspection;

/* Of an access that the thread makes itself, now. */
dw_inspection dw_begin_inspection(const dw_thread *thread, const dw_place *place,
                                  const dw_access *access);

/* Reports the cell's conflicts with the access, and adds the access to its past. */
void dw_inspect_cell(dw_inspection *seen, dw_open_page *open, uint32_t cell);

/* Only the first half of that, for a read. */
void dw_inspect_writes_before(dw_inspection *seen, const dw_open_page *open, uint32_t cell);

/* After all the cells: reports a read of shared memory that nobody has written. */
void dw_check_written(const dw_inspection *seen, bool aggregate);

typedef void dw_cell_visitor(dw_inspection *seen, dw_open_page *open, uint32_t cell);

/* Visits the cells of the `bytes` that begin at the inspection's offset. */
static inline void dw_visit_cells(dw_inspection *seen, size_t bytes, dw_cell_visitor *visit)
{
    const dw_place *place = seen->now.place;
    dw_cluster *cluster = seen->now.thread->cluster;
    const dw_run *run = cluster->run;
    const bool global = place->space == DW_SPACE_GLOBAL;
    dw_shadow *shadow =
        global ? &dw_checker_of(cluster)->shadows[place->allocation - run->heap.allocations]
               : &dw_cta_watch_of(place->cta)->shadow;
    const size_t start =
        (size_t)(place->host - (global ? place->allocation->base : place->cta->window));
    for (const size_t end = seen->offset + bytes; seen->offset < end;) {
        const size_t offset = start + seen->offset;
        const size_t room = DW_SHADOW_PAGE_BYTES - offset % DW_SHADOW_PAGE_BYTES;
        const size_t part = end - seen->offset < room ? end - seen->offset : room;
        dw_open_page open =
            dw_shadow_open(shadow, global ? place->allocation->bytes : run->shared_end,
                           &seen->now.space->supply, offset, part);
        if (open.page == NULL) {
            dw_cluster_out_of_memory(cluster);
        }
        const uint32_t shift = open.page->cell_shift;
        const uint32_t first = (uint32_t)(offset % DW_SHADOW_PAGE_BYTES) >> shift;
        for (uint32_t cell = first; cell < first + (part >> shift); cell++) {
            visit(seen, &open, cell);
            seen->offset += (size_t)1 << shift;
        }
        dw_shadow_close(&open);
        if (open.failed) {
            dw_cluster_out_of_memory(cluster);
        }
    }
}

#endif

/* The short way for nearly every access: one that is weak and generic, and follows all that went
 * before in its cell. There is then nothing to judge, and it need only be added to the cell's past.
 * inspection.c would come to the same result. */
#ifndef DW_CHECK_PLAIN_H
#define DW_CHECK_PLAIN_H

#include "check/inspection.h"

/* Shorter chains are quicker to scan than to look up. */
enum { DW_LONG_CHAIN = 8 };

/* Whatever races with a weak read races with its thread's own store just before it. */
static inline bool dw_rereads_own_store(const dw_accessor *now, dw_link weak)
{
    const dw_deed *read = &now->party.deed;
    const dw_deed *write = &dw_record_at(now->space->supply.pool, weak)->deed;
    return weak.thread == now->party.thread && weak.record != 0 && write->time == read->time &&
           write->cluster == read->cluster && write->actor == DW_THREAD_ACTORS &&
           read->actor == DW_THREAD_ACTORS;
}

/* Whether a chain is short, and all of it is ordered before the access by the letter of the ISA. */
DW_INLINE bool dw_is_plainly_past(const dw_accessor *now, dw_link link)
{
    const dw_record_pool *pool = now->space->supply.pool;
    for (; link.record != 0; link = dw_next_link(pool, link)) {
        const dw_record_body *past = dw_record_at(pool, link);
        if (past->chain.length >= DW_LONG_CHAIN ||
            dw_ordering_of(now, &past->deed, link.thread) < DW_ORDERED_BY_VIEW) {
            return false;
        }
    }
    return true;
}

/* For a weak, generic access. False, with nothing done, if the cell needs inspecting. */
DW_INLINE bool dw_add_if_plain(dw_inspection *seen, dw_open_page *open, uint32_t cell, bool reads)
{
    const dw_accessor *now = &seen->now;
    const dw_shadow_page *page = open->page;
    const dw_link weak = dw_shadow_get(page, DW_WEAK_WRITES, cell);
    const bool reads_unwritten_shared =
        reads && weak.record == 0 && now->place->space != DW_SPACE_GLOBAL;
    if (reads_unwritten_shared || dw_shadow_get(page, DW_STRONG_ACCESSES, cell).record != 0 ||
        !dw_is_plainly_past(now, weak) ||
        (!reads && !dw_is_plainly_past(now, dw_shadow_get(page, DW_WEAK_READS, cell)))) {
        return false;
    }
    if (!reads) {
        dw_chain_restart(now, open, cell);
    } else if (!dw_rereads_own_store(now, weak)) {
        dw_chain_add_read(now, open, cell);
    }
    seen->some_written |= weak.record != 0;
    return true;
}

/* dw_inspect for a weak, generic access, without its loops where that is one whole cell. */
DW_INLINE void dw_inspect_weak(dw_inspection *seen, bool reads)
{
    const dw_region region = dw_region_of(&seen->now);
    dw_open_page open = {dw_shadow_page_at(region.shadow, region.offset), &seen->now.space->supply,
                         false};
    bool added = false;
    if (open.page != NULL) {
        dw_shadow_lock(&open);
        const size_t bytes = (size_t)1 << open.page->cell_shift;
        const uint32_t cell = region.offset % DW_SHADOW_PAGE_BYTES >> open.page->cell_shift;
        added = seen->now.place->bytes == bytes && (region.offset & (bytes - 1)) == 0 &&
                dw_add_if_plain(seen, &open, cell, reads);
        dw_shadow_close(&open);
    }
    if (open.failed) {
        dw_cluster_out_of_memory(seen->now.thread->cluster);
    }
    if (!added) {
        dw_inspect(seen);
    }
}

#endif

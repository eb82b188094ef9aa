/* For each location of device memory, the chains of past accesses that a later one could race with.
 *
 * A page of shadow divides its bytes into cells of 16, 8, 4, 2 or 1, as finely as any access to it
 * has needed, and has an array of links for each class of access that it has seen. */
#ifndef DW_CHECK_SHADOW_H
#define DW_CHECK_SHADOW_H

#include <sched.h>

#include "check/records.h"
#include "engine/address.h"

enum { DW_SHADOW_PAGE_BYTES = 512, DW_WIDEST_CELL_SHIFT = 4 };

typedef enum dw_access_class {
    DW_WEAK_WRITES,
    DW_WEAK_READS,
    DW_STRONG_ACCESSES,
    DW_ACCESS_CLASSES
} dw_access_class;

typedef struct dw_shadow_page {
    struct dw_shadow_page *next;        /* of its region */
    uint32_t *links[DW_ACCESS_CLASSES]; /* the cells' records, then their threads */
    uint16_t used[DW_ACCESS_CLASSES];
    uint8_t cell_shift;
    atomic_bool locked;
} dw_shadow_page;

/* The pages of one allocation, or of one CTA's shared window. All zeros is untouched. */
typedef struct dw_shadow {
    _Atomic(dw_shadow_page *) *_Atomic pages;
    _Atomic(dw_shadow_page *) touched; /* so that a few accesses to a huge buffer cost little */
} dw_shadow;

/* A page, held by one worker. */
typedef struct dw_open_page {
    dw_shadow_page *page;
    dw_record_supply *supply;
    bool failed; /* memory ran out */
} dw_open_page;

/* The rare steps of the functions below. If memory has run out, they fail and change nothing. */
dw_shadow_page *dw_shadow_add_page(dw_shadow *shadow, size_t region_bytes, size_t offset);
bool dw_shadow_split_cells(dw_open_page *open, uint32_t cell_shift);
uint32_t *dw_shadow_add_links(dw_open_page *open, dw_access_class which);
void dw_shadow_drop_reads(dw_shadow_page *page);

static inline void dw_shadow_close(const dw_open_page *open)
{
    atomic_store_explicit(&open->page->locked, false, memory_order_release);
}

/* NULL if it has not been touched. */
static inline dw_shadow_page *dw_shadow_page_at(dw_shadow *shadow, size_t offset)
{
    _Atomic(dw_shadow_page *) *table = atomic_load_explicit(&shadow->pages, memory_order_acquire);
    return table != NULL
               ? atomic_load_explicit(&table[offset / DW_SHADOW_PAGE_BYTES], memory_order_acquire)
               : NULL;
}

static inline void dw_shadow_lock(const dw_open_page *open)
{
    while (open->supply->concurrent &&
           atomic_exchange_explicit(&open->page->locked, true, memory_order_acquire)) {
        (void)sched_yield();
    }
}

/* Opens the page at `offset` of a region, with cells that divide `offset` and `bytes`. False if
 * memory has run out. */
DW_INLINE bool dw_shadow_open(dw_open_page *open, dw_shadow *shadow, size_t region_bytes,
                              size_t offset, size_t bytes)
{
    dw_shadow_page *page = dw_shadow_page_at(shadow, offset);
    page = page != NULL ? page : dw_shadow_add_page(shadow, region_bytes, offset);
    if (page == NULL) {
        return false;
    }
    open->page = page;
    dw_shadow_lock(open);
    const uint32_t cell_shift =
        dw_lowest_bit((uint32_t)(offset | bytes) | 1U << DW_WIDEST_CELL_SHIFT);
    if (cell_shift < page->cell_shift && !dw_shadow_split_cells(open, cell_shift)) {
        dw_shadow_close(open);
        return false;
    }
    return true;
}

static inline uint16_t *dw_threads_of(uint32_t *links, uint32_t cells)
{
    return (uint16_t *)(links + cells);
}

static inline uint32_t dw_shadow_cells(const dw_shadow_page *page)
{
    return DW_SHADOW_PAGE_BYTES >> page->cell_shift;
}

static inline dw_link dw_shadow_get(const dw_shadow_page *page, dw_access_class which,
                                    uint32_t cell)
{
    uint32_t *links = page->links[which];
    if (links == NULL) {
        return (dw_link){0, 0};
    }
    return (dw_link){links[cell], dw_threads_of(links, dw_shadow_cells(page))[cell]};
}

/* For `count` cells that all have one link. Takes over as many of the caller's shares of the new
 * link's record, and releases the old one. */
DW_INLINE void dw_shadow_fill(dw_open_page *open, dw_access_class which, uint32_t first,
                              uint32_t count, dw_link link)
{
    dw_shadow_page *page = open->page;
    uint32_t *links = page->links[which];
    links = links != NULL || link.record == 0 ? links : dw_shadow_add_links(open, which);
    if (links == NULL) {
        return;
    }
    const uint32_t old = links[first];
    uint16_t *threads = dw_threads_of(links, dw_shadow_cells(page));
    for (size_t cell = first; cell < (size_t)first + count; cell++) {
        links[cell] = link.record;
        threads[cell] = link.thread;
    }
    page->used[which] =
        (uint16_t)(page->used[which] + (link.record != 0 ? count : 0) - (old != 0 ? count : 0));
    dw_record_release_shares(open->supply, old, count);
    /* A page of bytes that is overwritten in place would keep a second large array for nothing. */
    if (which == DW_WEAK_WRITES && page->cell_shift == 0 && page->used[DW_WEAK_READS] == 0 &&
        open->supply->outlives_cluster) {
        dw_shadow_drop_reads(page);
    }
}

DW_INLINE void dw_shadow_set(dw_open_page *open, dw_access_class which, uint32_t cell, dw_link link)
{
    dw_shadow_fill(open, which, cell, 1, link);
}

/* Frees the pages, but not their records. */
void dw_shadow_destroy(dw_shadow *shadow, size_t region_bytes);

#endif

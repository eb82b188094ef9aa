/* For each location of device memory, the chains of past accesses that a later one could race with.
 *
 * A page of shadow divides its bytes into cells of 16, 8, 4, 2 or 1, as finely as any access to it
 * has needed, and has an array of links for each class of access that it has seen. */
#ifndef DW_CHECK_SHADOW_H
#define DW_CHECK_SHADOW_H

#include "check/records.h"
#include "engine/address.h"

enum { DW_SHADOW_PAGE_BYTES = 512 };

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

/* Opens the page at `offset` of a region, with cells that divide `offset` and `bytes`. Its `page`
 * is NULL if memory has run out. */
dw_open_page dw_shadow_open(dw_shadow *shadow, size_t region_bytes, dw_record_supply *supply,
                            size_t offset, size_t bytes);
void dw_shadow_close(const dw_open_page *open);

static inline uint32_t dw_shadow_cells(const dw_shadow_page *page)
{
    return DW_SHADOW_PAGE_BYTES >> page->cell_shift;
}

static inline dw_link dw_shadow_get(const dw_shadow_page *page, dw_access_class which,
                                    uint32_t cell)
{
    const uint32_t *links = page->links[which];
    if (links == NULL) {
        return (dw_link){0, 0};
    }
    return (dw_link){links[cell], ((const uint16_t *)(links + dw_shadow_cells(page)))[cell]};
}

/* Takes over the caller's share of the link's record, and releases the old one. */
void dw_shadow_set(dw_open_page *open, dw_access_class which, uint32_t cell, dw_link link);

/* Frees the pages, but not their records. */
void dw_shadow_destroy(dw_shadow *shadow, size_t region_bytes);

#endif

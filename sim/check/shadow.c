#include "check/shadow.h"

#include <sched.h>
#include <stdlib.h>

#include "engine/pages.h"

enum {
    WIDEST_CELL_SHIFT = 4,
    LINK_BYTES = sizeof(uint32_t) + sizeof(uint16_t),
    MAPPED_TABLE_BYTES = 256 * 1024 /* calloc may clear all of a table, however little is used */
};

typedef _Atomic(dw_shadow_page *) page_slot;

static size_t table_bytes(size_t region_bytes)
{
    return (region_bytes / DW_SHADOW_PAGE_BYTES + 1) * sizeof(page_slot);
}

static page_slot *create_table(size_t region_bytes)
{
    const size_t bytes = table_bytes(region_bytes);
    return bytes < MAPPED_TABLE_BYTES ? calloc(1, bytes)
                                      : (void *)dw_map_pages(bytes, PROT_READ | PROT_WRITE);
}

static void destroy_table(page_slot *table, size_t region_bytes)
{
    if (table_bytes(region_bytes) < MAPPED_TABLE_BYTES) {
        free(table);
    } else {
        dw_unmap_pages(table, table_bytes(region_bytes));
    }
}

static uint16_t *threads_of(uint32_t *links, uint32_t cells)
{
    return (uint16_t *)(links + cells);
}

static page_slot *obtain_table(dw_shadow *shadow, size_t region_bytes)
{
    page_slot *table = atomic_load_explicit(&shadow->pages, memory_order_acquire);
    if (table == NULL) {
        page_slot *fresh = create_table(region_bytes);
        if (atomic_compare_exchange_strong(&shadow->pages, &table, fresh)) {
            return fresh;
        }
        destroy_table(fresh, region_bytes);
    }
    return table;
}

static dw_shadow_page *obtain_page(dw_shadow *shadow, page_slot *slot)
{
    dw_shadow_page *page = atomic_load_explicit(slot, memory_order_acquire);
    dw_shadow_page *fresh = page == NULL ? calloc(1, sizeof *fresh) : NULL;
    if (fresh == NULL) {
        return page;
    }
    fresh->cell_shift = WIDEST_CELL_SHIFT;
    if (!atomic_compare_exchange_strong(slot, &page, fresh)) {
        free(fresh);
        return page;
    }
    fresh->next = atomic_exchange(&shadow->touched, fresh);
    return fresh;
}

static void split_links(dw_open_page *open, dw_access_class which, uint32_t *finer, uint32_t parts)
{
    dw_shadow_page *page = open->page;
    const uint32_t cells = dw_shadow_cells(page);
    for (uint32_t cell = 0; cell < cells; cell++) {
        const dw_link link = dw_shadow_get(page, which, cell);
        dw_record_share(open->supply, link.record, parts - 1);
        for (uint32_t part = cell * parts; part < (cell + 1) * parts; part++) {
            finer[part] = link.record;
            threads_of(finer, cells * parts)[part] = link.thread;
        }
    }
    free(page->links[which]);
    page->links[which] = finer;
    page->used[which] = (uint16_t)(page->used[which] * parts);
}

/* False, with nothing changed, if memory has run out. */
static bool split_cells(dw_open_page *open, uint32_t cell_shift)
{
    dw_shadow_page *page = open->page;
    uint32_t *finer[DW_ACCESS_CLASSES] = {NULL};
    bool failed = false;
    for (dw_access_class which = 0; which < DW_ACCESS_CLASSES; which++) {
        if (page->links[which] != NULL) {
            finer[which] = malloc((size_t)(DW_SHADOW_PAGE_BYTES >> cell_shift) * LINK_BYTES);
            failed |= finer[which] == NULL;
        }
    }
    for (dw_access_class which = 0; which < DW_ACCESS_CLASSES; which++) {
        if (failed) {
            free(finer[which]);
        } else if (finer[which] != NULL) {
            split_links(open, which, finer[which], 1U << (page->cell_shift - cell_shift));
        }
    }
    page->cell_shift = failed ? page->cell_shift : (uint8_t)cell_shift;
    return !failed;
}

dw_open_page dw_shadow_open(dw_shadow *shadow, size_t region_bytes, dw_record_supply *supply,
                            size_t offset, size_t bytes)
{
    page_slot *table = obtain_table(shadow, region_bytes);
    dw_open_page open = {table != NULL ? obtain_page(shadow, &table[offset / DW_SHADOW_PAGE_BYTES])
                                       : NULL,
                         supply, false};
    if (open.page == NULL) {
        return open;
    }
    while (supply->concurrent &&
           atomic_exchange_explicit(&open.page->locked, true, memory_order_acquire)) {
        (void)sched_yield();
    }
    const uint32_t cell_shift = dw_lowest_bit((uint32_t)(offset | bytes) | 1U << WIDEST_CELL_SHIFT);
    if (cell_shift < open.page->cell_shift && !split_cells(&open, cell_shift)) {
        dw_shadow_close(&open);
        open.page = NULL;
    }
    return open;
}

void dw_shadow_close(const dw_open_page *open)
{
    atomic_store_explicit(&open->page->locked, false, memory_order_release);
}

/* A page of bytes that has been overwritten in place would keep a second large array for nothing.
 */
static void drop_if_spent(dw_shadow_page *page)
{
    if (page->cell_shift == 0 && page->used[DW_WEAK_READS] == 0) {
        free(page->links[DW_WEAK_READS]);
        page->links[DW_WEAK_READS] = NULL;
    }
}

void dw_shadow_set(dw_open_page *open, dw_access_class which, uint32_t cell, dw_link link)
{
    dw_shadow_page *page = open->page;
    const uint32_t cells = dw_shadow_cells(page);
    if (page->links[which] == NULL && link.record != 0) {
        page->links[which] = calloc(cells, LINK_BYTES);
        open->failed |= page->links[which] == NULL;
    }
    uint32_t *links = page->links[which];
    if (links == NULL) {
        return;
    }
    page->used[which] = (uint16_t)(page->used[which] + (link.record != 0) - (links[cell] != 0));
    dw_record_release(open->supply, links[cell]);
    links[cell] = link.record;
    threads_of(links, cells)[cell] = link.thread;
    if (which == DW_WEAK_WRITES && open->supply->outlives_cluster) {
        drop_if_spent(page);
    }
}

void dw_shadow_destroy(dw_shadow *shadow, size_t region_bytes)
{
    for (dw_shadow_page *page = shadow->touched, *next = NULL; page != NULL; page = next) {
        next = page->next;
        for (dw_access_class which = 0; which < DW_ACCESS_CLASSES; which++) {
            free(page->links[which]);
        }
        free(page);
    }
    destroy_table(shadow->pages, region_bytes);
    shadow->pages = NULL;
    shadow->touched = NULL;
}

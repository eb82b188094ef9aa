#include "check/shadow.h"

#include <stdlib.h>

#include "engine/pages.h"

enum { LINK_BYTES = sizeof(uint32_t) + sizeof(uint16_t) };

typedef _Atomic(dw_shadow_page *) page_slot;

static size_t table_bytes(size_t region_bytes)
{
    return (region_bytes / DW_SHADOW_PAGE_BYTES + 1) * sizeof(page_slot);
}

static page_slot *obtain_table(dw_shadow *shadow, size_t region_bytes)
{
    page_slot *table = atomic_load_explicit(&shadow->pages, memory_order_acquire);
    if (table == NULL) {
        page_slot *fresh = dw_create_table(table_bytes(region_bytes));
        if (atomic_compare_exchange_strong(&shadow->pages, &table, fresh)) {
            return fresh;
        }
        dw_destroy_table(fresh, table_bytes(region_bytes));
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
    fresh->cell_shift = DW_WIDEST_CELL_SHIFT;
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
            dw_threads_of(finer, cells * parts)[part] = link.thread;
        }
    }
    free(page->links[which]);
    page->links[which] = finer;
    page->used[which] = (uint16_t)(page->used[which] * parts);
}

bool dw_shadow_split_cells(dw_open_page *open, uint32_t cell_shift)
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

dw_shadow_page *dw_shadow_add_page(dw_shadow *shadow, size_t region_bytes, size_t offset)
{
    page_slot *table = obtain_table(shadow, region_bytes);
    return table != NULL ? obtain_page(shadow, &table[offset / DW_SHADOW_PAGE_BYTES]) : NULL;
}

uint32_t *dw_shadow_add_links(dw_open_page *open, dw_access_class which)
{
    dw_shadow_page *page = open->page;
    page->links[which] = calloc(dw_shadow_cells(page), LINK_BYTES);
    open->failed |= page->links[which] == NULL;
    return page->links[which];
}

void dw_shadow_drop_reads(dw_shadow_page *page)
{
    free(page->links[DW_WEAK_READS]);
    page->links[DW_WEAK_READS] = NULL;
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
    dw_destroy_table(shadow->pages, table_bytes(region_bytes));
    shadow->pages = NULL;
    shadow->touched = NULL;
}

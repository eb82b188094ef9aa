#include "engine/snapshot.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum { PAGE_BYTES = 4096 };

typedef struct saved_page {
    struct saved_page *next;
    uint8_t *host;
    size_t bytes;
    uint8_t *result; /* NULL if the kept schedule did not write it */
    bool uniform;    /* as fresh and zeroed buffers are; then only one byte is saved */
    uint8_t original[];
} saved_page;

struct dw_snapshot {
    const dw_heap_view *heap;
    pthread_mutex_t lock;
    saved_page *pages;
    atomic_bool *_Atomic is_saved[]; /* by allocation, then by page */
};

dw_snapshot *dw_snapshot_create(const dw_heap_view *heap)
{
    dw_snapshot *snapshot = calloc(1, sizeof *snapshot + heap->count * sizeof *snapshot->is_saved);
    if (snapshot != NULL) {
        snapshot->heap = heap;
        pthread_mutex_init(&snapshot->lock, NULL);
    }
    return snapshot;
}

void dw_snapshot_destroy(dw_snapshot *snapshot)
{
    if (snapshot == NULL) {
        return;
    }
    while (snapshot->pages != NULL) {
        saved_page *page = snapshot->pages;
        snapshot->pages = page->next;
        free(page->result);
        free(page);
    }
    for (size_t i = 0; i < snapshot->heap->count; i++) {
        free(snapshot->is_saved[i]);
    }
    free(snapshot);
}

/* With the lock held. */
static bool save(dw_snapshot *snapshot, const dw_allocation *allocation, size_t index)
{
    atomic_bool *_Atomic *flags = &snapshot->is_saved[allocation - snapshot->heap->allocations];
    if (*flags == NULL) {
        *flags = calloc(allocation->bytes / PAGE_BYTES + 1, sizeof(atomic_bool));
    }
    if (*flags == NULL || (*flags)[index]) {
        return *flags != NULL;
    }
    uint8_t *host = allocation->base + index * PAGE_BYTES;
    const size_t left = allocation->bytes - index * PAGE_BYTES;
    const size_t bytes = left < PAGE_BYTES ? left : PAGE_BYTES;
    const bool uniform = memcmp(host, host + 1, bytes - 1) == 0;
    saved_page *page = malloc(sizeof *page + (uniform ? 1 : bytes));
    if (page == NULL) {
        return false;
    }
    *page = (saved_page){snapshot->pages, host, bytes, NULL, uniform};
    memcpy(page->original, host, uniform ? 1 : bytes);
    snapshot->pages = page;
    (*flags)[index] = true;
    return true;
}

bool dw_snapshot_before_write(dw_snapshot *snapshot, const dw_allocation *allocation, size_t offset,
                              size_t bytes)
{
    const atomic_bool *flags = snapshot->is_saved[allocation - snapshot->heap->allocations];
    bool saved = true;
    for (size_t index = offset / PAGE_BYTES; saved && index * PAGE_BYTES < offset + bytes;
         index++) {
        if (flags == NULL || !flags[index]) {
            pthread_mutex_lock(&snapshot->lock);
            saved = save(snapshot, allocation, index);
            pthread_mutex_unlock(&snapshot->lock);
        }
    }
    return saved;
}

bool dw_snapshot_everything(dw_snapshot *snapshot)
{
    bool saved = true;
    for (size_t i = 0; saved && i < snapshot->heap->count; i++) {
        const dw_allocation *allocation = &snapshot->heap->allocations[i];
        saved = allocation->freed.file != NULL ||
                dw_snapshot_before_write(snapshot, allocation, 0, allocation->bytes);
    }
    return saved;
}

bool dw_snapshot_has_writes(const dw_snapshot *snapshot)
{
    return snapshot->pages != NULL;
}

static void rewind_page(const saved_page *page)
{
    if (page->uniform) {
        memset(page->host, page->original[0], page->bytes);
    } else {
        memcpy(page->host, page->original, page->bytes);
    }
}

void dw_snapshot_rewind(const dw_snapshot *snapshot)
{
    for (const saved_page *page = snapshot->pages; page != NULL; page = page->next) {
        rewind_page(page);
    }
}

bool dw_snapshot_keep_result(dw_snapshot *snapshot)
{
    for (saved_page *page = snapshot->pages; page != NULL; page = page->next) {
        page->result = malloc(page->bytes);
        if (page->result == NULL) {
            return false;
        }
        memcpy(page->result, page->host, page->bytes);
    }
    return true;
}

void dw_snapshot_restore_result(const dw_snapshot *snapshot)
{
    for (const saved_page *page = snapshot->pages; page != NULL; page = page->next) {
        if (page->result != NULL) {
            memcpy(page->host, page->result, page->bytes);
        } else {
            rewind_page(page);
        }
    }
}

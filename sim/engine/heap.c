#include "engine/heap.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "engine/pages.h"

enum { MARGIN_BYTES = 1024 * 1024, REMEMBERED_FREES = 256, SLOT_GAP = 256 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static dw_heap_view heap;
static size_t capacity;
static uint64_t frees;

static size_t mapping_bytes(size_t bytes)
{
    return dw_whole_pages(bytes) + 2 * (size_t)MARGIN_BYTES;
}

static uintptr_t mapping_start(const dw_allocation *allocation)
{
    return (uintptr_t)allocation->base - (allocation->adopted ? 0 : MARGIN_BYTES);
}

/* How many allocations have mappings that start at or below `address`. */
static size_t count_at_or_below(const dw_heap_view *view, uintptr_t address)
{
    size_t low = 0;
    size_t high = view->count;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (mapping_start(&view->allocations[middle]) <= address) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static dw_allocation *find(const dw_heap_view *view, uintptr_t address)
{
    const size_t below = count_at_or_below(view, address);
    if (below == 0) {
        return NULL;
    }
    dw_allocation *nearest = &view->allocations[below - 1];
    const size_t reach = nearest->adopted ? nearest->bytes : mapping_bytes(nearest->bytes);
    return address - mapping_start(nearest) < reach ? nearest : NULL;
}

const dw_allocation *dw_heap_view_find(const dw_heap_view *view, uintptr_t address)
{
    return find(view, address);
}

static bool insert(const dw_allocation *allocation)
{
    if (heap.count == capacity) {
        dw_allocation *grown = realloc(heap.allocations, (2 * capacity + 16) * sizeof *grown);
        if (grown == NULL) {
            return false;
        }
        heap.allocations = grown;
        capacity = 2 * capacity + 16;
    }
    const size_t index = count_at_or_below(&heap, (uintptr_t)allocation->base);
    memmove(&heap.allocations[index + 1], &heap.allocations[index],
            (heap.count - index) * sizeof *allocation);
    heap.allocations[index] = *allocation;
    heap.count++;
    return true;
}

/* Unlike dw_map_pages, this lets the system refuse what it could never back. */
static bool replace_pages(uint8_t *base, size_t bytes, int protection)
{
    return bytes == 0 || mmap(base, dw_whole_pages(bytes), protection,
                              MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) != MAP_FAILED;
}

static void *allocate(dw_allocation allocation)
{
    const size_t bytes = allocation.bytes;
    uint8_t *mapping = bytes <= SIZE_MAX / 2 ? dw_map_pages(mapping_bytes(bytes), PROT_NONE) : NULL;
    if (mapping == NULL) {
        return NULL;
    }
    allocation.base = mapping + MARGIN_BYTES;
    bool listed = false;
    if (replace_pages(allocation.base, bytes, PROT_READ | PROT_WRITE)) {
        if (allocation.use != DW_FOR_PES) {
            memset(allocation.base, DW_POISON, bytes);
        }
        pthread_mutex_lock(&lock);
        listed = insert(&allocation);
        pthread_mutex_unlock(&lock);
    }
    if (!listed) {
        dw_unmap_pages(mapping, mapping_bytes(bytes));
        return NULL;
    }
    return allocation.base;
}

void *dw_heap_allocate(size_t bytes, dw_site site)
{
    return allocate((dw_allocation){.bytes = bytes, .allocated = site});
}

static size_t slot_bytes(size_t copy_bytes)
{
    return (copy_bytes + SLOT_GAP - 1) / SLOT_GAP * SLOT_GAP + SLOT_GAP;
}

void *dw_heap_allocate_symmetric(uint32_t pes, size_t bytes, dw_site site)
{
    dw_allocation object = {.allocated = site, .use = DW_FOR_PES, .pes = pes, .copy_bytes = bytes};
    return bytes > SIZE_MAX / 2 ||
                   __builtin_mul_overflow(slot_bytes(bytes), (size_t)pes + 1, &object.bytes)
               ? NULL
               : allocate(object);
}

dw_copy_position dw_position_in(const dw_allocation *object, uintptr_t address)
{
    const ptrdiff_t offset = (ptrdiff_t)(address - (uintptr_t)object->base);
    const ptrdiff_t stride = (ptrdiff_t)slot_bytes(object->copy_bytes);
    const ptrdiff_t nearest = offset < 0 ? 0 : (offset + SLOT_GAP / 2) / stride;
    const ptrdiff_t slot = nearest < object->pes ? nearest : object->pes;
    return (dw_copy_position){(uint32_t)(slot - 1), offset - slot * stride};
}

uint8_t *dw_copy_of(const dw_allocation *object, uint32_t pe)
{
    return object->base + ((size_t)pe + 1) * slot_bytes(object->copy_bytes);
}

void dw_heap_set_use(const void *base, dw_allocation_use use)
{
    pthread_mutex_lock(&lock);
    find(&heap, (uintptr_t)base)->use = use;
    pthread_mutex_unlock(&lock);
}

void dw_heap_name(const void *base, const char *name)
{
    pthread_mutex_lock(&lock);
    find(&heap, (uintptr_t)base)->name = name;
    pthread_mutex_unlock(&lock);
}

bool dw_heap_adopt(void *base, size_t bytes, dw_site site)
{
    const dw_allocation allocation = {
        .base = base, .bytes = bytes, .allocated = site, .adopted = true};
    const uintptr_t first = (uintptr_t)base;
    pthread_mutex_lock(&lock);
    const bool listed =
        find(&heap, first) == NULL &&
        count_at_or_below(&heap, first) == count_at_or_below(&heap, first + bytes - 1) &&
        insert(&allocation);
    pthread_mutex_unlock(&lock);
    return listed;
}

static void unlist(dw_allocation *allocation)
{
    heap.count--;
    memmove(allocation, allocation + 1,
            (size_t)(heap.allocations + heap.count - allocation) * sizeof *allocation);
}

static void forget_oldest_free(void)
{
    for (size_t i = 0; frees > REMEMBERED_FREES && i < heap.count; i++) {
        dw_allocation *old = &heap.allocations[i];
        if (old->freed_as == frees - REMEMBERED_FREES) {
            dw_unmap_pages(old->base - MARGIN_BYTES, mapping_bytes(old->bytes));
            unlist(old);
            return;
        }
    }
}

bool dw_heap_free(const void *base, dw_site site)
{
    pthread_mutex_lock(&lock);
    dw_allocation *allocation = find(&heap, (uintptr_t)base);
    const bool live =
        allocation != NULL && allocation->base == base && allocation->freed.file == NULL;
    if (live && allocation->adopted) {
        unlist(allocation);
    } else if (live) {
        (void)replace_pages(allocation->base, allocation->bytes, PROT_NONE);
        allocation->freed = site;
        allocation->freed_as = ++frees;
        forget_oldest_free();
    }
    pthread_mutex_unlock(&lock);
    return live;
}

size_t dw_heap_count(void)
{
    pthread_mutex_lock(&lock);
    const size_t count = heap.count;
    pthread_mutex_unlock(&lock);
    return count;
}

bool dw_heap_find(const void *address, dw_allocation *found)
{
    pthread_mutex_lock(&lock);
    const dw_allocation *allocation = find(&heap, (uintptr_t)address);
    if (allocation != NULL) {
        *found = *allocation;
    }
    pthread_mutex_unlock(&lock);
    return allocation != NULL;
}

bool dw_heap_view_create(dw_heap_view *view)
{
    pthread_mutex_lock(&lock);
    view->allocations = malloc((heap.count + 1) * sizeof *view->allocations);
    view->count = view->allocations != NULL ? heap.count : 0;
    if (view->count > 0) {
        memcpy(view->allocations, heap.allocations, view->count * sizeof *view->allocations);
    }
    pthread_mutex_unlock(&lock);
    return view->allocations != NULL;
}

void dw_heap_view_destroy(dw_heap_view *view)
{
    free(view->allocations);
    *view = (dw_heap_view){0};
}

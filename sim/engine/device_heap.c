#include "engine/device_heap.h"

#include <pthread.h>
#include <string.h>

#include "engine/blame.h"
#include "engine/events.h"
#include "engine/grid.h"
#include "engine/pages.h"

enum { GRANULE = 16, DEFAULT_BYTES = 8 << 20 };

/* A granule's state is one of these, or else how many of its bytes are in a live block. The granule
 * before a block is its header, which also keeps it apart from its neighbour. */
enum { UNUSED = 0, HEADER = 0x20, FREED = 0x40, FREED_HEADER = HEADER | FREED };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static uint8_t *current;
static size_t granules = DEFAULT_BYTES / GRANULE;

uint8_t *dw_device_heap_acquire(dw_site user)
{
    pthread_mutex_lock(&lock);
    if (current == NULL) {
        const size_t state_bytes = granules + sizeof(size_t);
        current = dw_heap_allocate(granules * GRANULE + state_bytes, user);
        if (current == NULL) {
            pthread_mutex_unlock(&lock);
            return NULL;
        }
        memset(current + granules * GRANULE, UNUSED, state_bytes);
        dw_heap_set_use(current, DW_FOR_MALLOC);
    }
    return current;
}

void dw_device_heap_release(void)
{
    pthread_mutex_unlock(&lock);
}

void dw_device_heap_reset(size_t bytes)
{
    pthread_mutex_lock(&lock);
    if (current != NULL) {
        (void)dw_heap_free(current, (dw_site){"the device's reset", 0, 0});
    }
    current = NULL;
    granules = (bytes == 0 ? DEFAULT_BYTES : bytes < SIZE_MAX / 4 ? bytes : SIZE_MAX / 4) / GRANULE;
    pthread_mutex_unlock(&lock);
}

static size_t granules_of(const dw_allocation *heap)
{
    return (heap->bytes - sizeof(size_t)) / (GRANULE + 1);
}

static uint8_t *states_of(const dw_allocation *heap)
{
    return heap->base + granules_of(heap) * GRANULE;
}

/* Every state is UNUSED beyond the heap. */
static uint8_t state_at(const dw_allocation *heap, size_t granule)
{
    return granule < granules_of(heap) ? states_of(heap)[granule] : UNUSED;
}

static bool is_live(uint8_t state)
{
    return state != UNUSED && state <= GRANULE;
}

void dw_require_live_block(const dw_thread *self, const dw_place *place, const char *what)
{
    const size_t begin = (size_t)(place->host - place->allocation->base);
    const size_t end = begin + place->bytes;
    for (size_t at = begin / GRANULE * GRANULE; at < end; at += GRANULE) {
        const uint8_t state = state_at(place->allocation, at / GRANULE);
        if (!is_live(state) || (state < GRANULE && end - at > state)) {
            dw_fail(self, state == FREED ? DW_KIND_USE_AFTER_FREE : DW_KIND_OUT_OF_BOUNDS,
                    "%s of %zu byte%s in the device heap %s", what, place->bytes,
                    place->bytes == 1 ? "" : "s",
                    state == FREED ? "comes after its block was freed"
                                   : "is outside every block that malloc gave");
        }
    }
}

static dw_place place_in(const dw_allocation *heap, size_t offset, size_t bytes)
{
    return (dw_place){heap->base + offset, bytes, DW_SPACE_GLOBAL, NULL, heap};
}

static uint8_t *about_to_write(const dw_thread *self, const dw_allocation *heap, const uint8_t *at,
                               size_t bytes)
{
    const dw_place place = place_in(heap, (size_t)(at - heap->base), bytes);
    dw_save_before_write(self, &place);
    return place.host;
}

/* Which block a thread gets depends on the order of all calls. */
static const dw_allocation *begin_call(dw_thread *self)
{
    const dw_run *run = self->cluster->run;
    dw_take_turn(self->cluster);
    dw_depends_on_schedule(self->cluster, DW_DEPENDS_BEYOND_MOVES);
    return dw_heap_view_find(&run->heap, (uintptr_t)run->device_heap);
}

/* A free happens before a malloc that reuses its bytes. They meet at the heap's first word, which
 * is in no block. */
static void synchronize(dw_thread *self, const dw_allocation *heap, dw_order order)
{
    const dw_place word = place_in(heap, 0, sizeof(uint32_t));
    dw_touch(self, &word,
             &(dw_access){order == DW_RELEASE ? DW_UPDATE : DW_READ, order, DW_SCOPE_GPU,
                          .is_reduction = order == DW_RELEASE});
}

/* The first granule of a free run that follows a free header at or after `from`; or 0. */
static size_t find_room(const dw_allocation *heap, size_t from, size_t count, uint64_t alignment)
{
    const uint8_t *states = states_of(heap);
    const size_t total = granules_of(heap);
    size_t run = 0;
    for (size_t at = from; at < total; at++) {
        run = states[at] == HEADER || is_live(states[at]) ? 0 : run + 1;
        const size_t first = at + 1 - count;
        if (run > count && ((uintptr_t)heap->base + first * GRANULE) % alignment == 0) {
            return first;
        }
    }
    return 0;
}

static bool was_used(const dw_allocation *heap, size_t first, size_t count)
{
    const uint8_t *states = states_of(heap) + first;
    return memchr(states, FREED, count) != NULL || memchr(states, FREED_HEADER, count) != NULL;
}

static void mark_block(const dw_thread *self, const dw_allocation *heap, size_t first, size_t bytes)
{
    const size_t count = (bytes + GRANULE - 1) / GRANULE;
    uint8_t *states = about_to_write(self, heap, states_of(heap) + first - 1, count + 1);
    memset(states, GRANULE, count + 1);
    states[count] = (uint8_t)((bytes - 1) % GRANULE + 1);
    states[0] = HEADER;
    memset(about_to_write(self, heap, heap->base + first * GRANULE, bytes), DW_POISON, bytes);
}

void *dw_device_malloc(dw_thread *self, uint64_t bytes, uint64_t alignment)
{
    const dw_allocation *heap = begin_call(self);
    if (bytes > heap->bytes) {
        return NULL;
    }
    const size_t count = (bytes + GRANULE - 1) / GRANULE;
    uint8_t *cursor =
        about_to_write(self, heap, heap->base + heap->bytes - sizeof(size_t), sizeof(size_t));
    size_t from = 0;
    memcpy(&from, cursor, sizeof from);
    size_t first = find_room(heap, from, count, alignment);
    first = first != 0 ? first : find_room(heap, 0, count, alignment);
    if (first == 0) {
        return NULL;
    }
    if (was_used(heap, first, count)) {
        synchronize(self, heap, DW_ACQUIRE);
    }
    mark_block(self, heap, first, bytes);
    memcpy(cursor, &(size_t){first + count}, sizeof from);
    return heap->base + first * GRANULE;
}

void dw_device_free(dw_thread *self, uintptr_t pointer)
{
    const dw_allocation *heap = begin_call(self);
    const size_t offset = pointer - (uintptr_t)heap->base;
    const size_t first = offset / GRANULE;
    const uint8_t header = offset % GRANULE == 0 ? state_at(heap, first - 1) : UNUSED;
    if (header != HEADER) {
        dw_fail(self, header == FREED_HEADER ? DW_KIND_USE_AFTER_FREE : DW_KIND_WILD_POINTER,
                "`free` is given %s",
                header == FREED_HEADER ? "a block that has been freed"
                                       : "a pointer that no kernel's `malloc` gave");
    }
    size_t count = 0;
    while (is_live(state_at(heap, first + count))) {
        count++;
    }
    /* To the checker it is a write, so that it races with any access that it does not follow. */
    if (count > 0) {
        const dw_place block = place_in(heap, offset, count * GRANULE);
        dw_touch(self, &block, &(dw_access){.kind = DW_WRITE, .opaque = true});
    }
    synchronize(self, heap, DW_RELEASE);
    uint8_t *states = about_to_write(self, heap, states_of(heap) + first - 1, count + 1);
    memset(states, FREED, count + 1);
    states[0] = FREED_HEADER;
}

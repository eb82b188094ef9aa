/* Telling a polling loop from work.
 *
 * A cluster remembers what each thread last saw at each location. A new location or a new value
 * is progress. A thread that repeats a strong read in vain is polling, and parks.
 *
 * Plain accesses are far too many to remember. They are watched only while the cluster seems
 * stuck, and for a moment after each preemption. Since rereading is also normal work, a plain
 * read counts as a poll only if the thread's whole stack is unchanged too. */
#ifndef DW_ENGINE_POLLING_H
#define DW_ENGINE_POLLING_H

#include <string.h>

#include "engine/address.h"
#include "engine/random.h"

/* The first eight bytes, or a digest of sixteen. Another launch may be updating them, atomically
 * if they are aligned. */
static inline uint64_t dw_peek(const void *location, size_t bytes)
{
    uint64_t value = 0;
    switch (((uintptr_t)location & (bytes - 1)) == 0 ? bytes : 0) {
    case sizeof(uint8_t): return __atomic_load_n((const uint8_t *)location, __ATOMIC_RELAXED);
    case sizeof(uint16_t): return __atomic_load_n((const uint16_t *)location, __ATOMIC_RELAXED);
    case sizeof(uint32_t): return __atomic_load_n((const uint32_t *)location, __ATOMIC_RELAXED);
    case sizeof(uint64_t): return __atomic_load_n((const uint64_t *)location, __ATOMIC_RELAXED);
    default: break;
    }
    if (bytes == 2 * sizeof value) {
        uint64_t halves[2];
        memcpy(halves, location, sizeof halves);
        return halves[0] ^ halves[1] * DW_GOLDEN_RATIO;
    }
    memcpy(&value, location, bytes < sizeof value ? bytes : sizeof value);
    return value;
}

/* Records that the thread saw `value` at `location`. True if it saw the same there last time. */
bool dw_sees_again(dw_thread *self, const void *location, uint64_t value);

/* How a poll of a place shows in a deadlock report. */
dw_wait dw_memory_poll(const dw_place *place);

/* A hash of the thread's place and its stack from `frame` up; 0 if that is NULL or too far. */
uint64_t dw_hash_stack(const dw_thread *self, const void *frame);

/* Parks a thread that has polled in vain. */
void dw_park_poller(dw_thread *self, dw_wait wait);

/* The same where another cluster may end the wait. */
void dw_park_for_others(dw_thread *self, dw_wait wait);

/* Parks a thread that backs off. A report shows it at its poll, if it has one. */
void dw_sleep(dw_thread *self);

/* Call before a strong read. Returns when the read should happen. */
void dw_poll_with_wait(dw_thread *self, const dw_place *place, dw_wait wait);

static inline void dw_poll_before_read(dw_thread *self, const dw_place *place)
{
    dw_poll_with_wait(self, place, dw_memory_poll(place));
}

/* Call after an atomic that found `before` and left `after`. */
void dw_poll_after_update(dw_thread *self, const dw_place *place, uint64_t before, uint64_t after);

/* Call before any other access, while the cluster's `watch` is not 0. `frame` is the lowest
 * address of the kernel's own stack frames, or NULL where those may not hold all its state. */
void dw_watch_access(dw_thread *self, const dw_place *place, dw_access_kind kind,
                     const void *frame);

void dw_watch_briefly(dw_cluster *cluster);
void dw_watch_closely(dw_cluster *cluster);

#endif

/* The memory behind a kernel's malloc and free.
 *
 * It is one allocation: the blocks, then a byte of state for each granule of them, then the place
 * where the next search starts. So a snapshot of global memory holds the allocator too. Searches go
 * round the heap, which keeps a freed block unused for as long as possible. */
#ifndef DW_ENGINE_DEVICE_HEAP_H
#define DW_ENGINE_DEVICE_HEAP_H

#include "engine/address.h"

/* Gives the heap to one launch at a time, since a search rewinds it. NULL, and nothing to release,
 * if memory has run out. */
uint8_t *dw_device_heap_acquire(dw_site user);
void dw_device_heap_release(void);

/* Forgets all blocks, and sets the size of the next heap. 0 means CUDA's default. */
DW_API void dw_device_heap_reset(size_t bytes);

/* NULL if nothing fits. `alignment` is a power of two. */
void *dw_device_malloc(dw_thread *self, uint64_t bytes, uint64_t alignment);
void dw_device_free(dw_thread *self, uintptr_t pointer);

/* For a place in the heap: ends the launch unless it lies within one live block. */
void dw_require_live_block(const dw_thread *self, const dw_place *place, const char *what);

#endif

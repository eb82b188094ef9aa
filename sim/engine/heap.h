/* Global memory. Each allocation is a mapping between two unmapped margins, so that a near miss
 * can be traced to it. A freed one keeps its addresses for a while, for the same reason. */
#ifndef DW_ENGINE_HEAP_H
#define DW_ENGINE_HEAP_H

#include <drywarp/detail/forms.h>

typedef enum dw_allocation_use {
    DW_FOR_ANYTHING,
    DW_FOR_CONSTANTS, /* kernels may only read it */
    DW_FOR_MALLOC,    /* see device_heap.h */
    DW_FOR_PES        /* a symmetric object: see dw_position_in */
} dw_allocation_use;

typedef struct dw_allocation {
    uint8_t *base;
    size_t bytes;
    const char *name; /* of a module's variable; otherwise NULL */
    dw_site allocated;
    dw_site freed;     /* its file is NULL while the allocation lives */
    uint64_t freed_as; /* how many frees there had been, this one included */
    dw_allocation_use use;
    bool adopted; /* it is the program's own memory, which has no margins */
    uint32_t pes;
    size_t copy_bytes; /* of each PE */
} dw_allocation;

static inline bool dw_allocation_holds(const dw_allocation *allocation, uintptr_t address,
                                       size_t bytes)
{
    const size_t offset = address - (uintptr_t)allocation->base;
    return offset <= allocation->bytes && bytes <= allocation->bytes - offset;
}

/* A symmetric object is a row of equal slots, with gaps between them to catch an overrun. The first
 * holds nothing, and only names the object. The PEs' copies follow. */
#define DW_NAME_OF_ALL UINT32_MAX

typedef struct dw_copy_position {
    uint32_t pe; /* or DW_NAME_OF_ALL */
    ptrdiff_t offset;
} dw_copy_position;

/* In the nearest slot. */
dw_copy_position dw_position_in(const dw_allocation *object, uintptr_t address);
uint8_t *dw_copy_of(const dw_allocation *object, uint32_t pe);

static inline bool dw_copy_holds(const dw_allocation *object, dw_copy_position at, size_t bytes)
{
    return at.pe != DW_NAME_OF_ALL && (size_t)at.offset <= object->copy_bytes &&
           bytes <= object->copy_bytes - (size_t)at.offset;
}

/* NULL if the system refuses. A symmetric object is zeroed. */
void *dw_heap_allocate(size_t bytes, dw_site site);
void *dw_heap_allocate_symmetric(uint32_t pes, size_t bytes, dw_site site);

void dw_heap_set_use(const void *base, dw_allocation_use use);

/* Names the allocation at `base`. Like a site's file, the name must last for ever. */
void dw_heap_name(const void *base, const char *name);

/* Opens the program's own memory to kernels. False if it overlaps an allocation. */
bool dw_heap_adopt(void *base, size_t bytes, dw_site site);

/* False, with nothing changed, unless `base` starts a live allocation. Adopted memory is only
 * forgotten. */
bool dw_heap_free(const void *base, dw_site site);

size_t dw_heap_count(void);

/* Copies out the allocation that holds or borders on `address`, if there is one. */
bool dw_heap_find(const void *address, dw_allocation *found);

/* The heap as a launch found it, which workers read without a lock. */
typedef struct dw_heap_view {
    dw_allocation *allocations; /* by address */
    size_t count;
} dw_heap_view;

bool dw_heap_view_create(dw_heap_view *view);
void dw_heap_view_destroy(dw_heap_view *view);

/* The allocation that holds or borders on `address`, or NULL. */
const dw_allocation *dw_heap_view_find(const dw_heap_view *view, uintptr_t address);

#endif

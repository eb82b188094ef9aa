/* Address spaces: from a kernel's address to checked host memory.
 *
 * A generic pointer is a host pointer. One into shared memory is the cluster's first window plus
 * the hardware's 32-bit address, `rank << 24 | offset`. */
#ifndef DW_ENGINE_ADDRESS_H
#define DW_ENGINE_ADDRESS_H

#include <drywarp/detail/backend.h>

#include "engine/machine.h"

/* Flags, so that an instruction can name all the spaces that it takes. */
typedef enum dw_space {
    DW_SPACE_LOCAL = 1,    /* the thread's own stack */
    DW_SPACE_CONSTANT = 2, /* the kernel's arguments and the program's read-only data */
    DW_SPACE_GLOBAL = 4,
    DW_SPACE_OWN_SHARED = 8,
    DW_SPACE_PEER_SHARED = 16,
    DW_SPACE_SHARED = DW_SPACE_OWN_SHARED | DW_SPACE_PEER_SHARED,
    DW_SPACE_DEVICE = DW_SPACE_GLOBAL | DW_SPACE_SHARED,
    DW_SPACE_WRITABLE = DW_SPACE_DEVICE | DW_SPACE_LOCAL,
    DW_SPACE_ANY = DW_SPACE_WRITABLE | DW_SPACE_CONSTANT
} dw_space;

typedef enum dw_access_kind { DW_READ, DW_WRITE, DW_UPDATE } dw_access_kind;

static inline const char *dw_access_name(dw_access_kind kind)
{
    static const char *const names[] = {
        [DW_READ] = "a load", [DW_WRITE] = "a store", [DW_UPDATE] = "an atomic"};
    return names[kind];
}

#define DW_WEAK ((dw_order)0)

typedef struct dw_access {
    dw_access_kind kind;
    dw_order order; /* DW_WEAK unless the access is strong */
    dw_scope scope;
    uint32_t commutes; /* nonzero, and equal, for reductions whose order cannot matter */
    bool is_reduction; /* it returns nothing, and so acquires nothing */
    bool accumulates;  /* a reduction or a sum of floats, which is unlikely to be a signal */
    bool aggregate;    /* it may copy a struct, padding and all */
    bool opaque;       /* it writes an object, not a value */
    bool speculative;  /* a compiler may have moved this read out of its condition */
} dw_access;

/* Bytes that are known to exist. */
typedef struct dw_place {
    uint8_t *host;
    size_t bytes;
    dw_space space;
    dw_cta *cta;                     /* if shared */
    const dw_allocation *allocation; /* if global */
} dw_place;

/* What an instruction demands of an address. */
typedef struct dw_demand {
    const char *what; /* "load", "`ldmatrix`" */
    size_t bytes;
    uint32_t alignment;
    uint32_t spaces;
} dw_demand;

enum { DW_OFFSET_MASK = (1 << DW_RANK_SHIFT) - 1, DW_SEAL_BYTES = 8 };

/* The slow half of dw_locate. */
dw_place dw_locate_in_full(const dw_thread *self, dw_address address, dw_demand demand);

/* The place of device memory that dw_locate has accepted before. */
dw_place dw_relocate(const dw_thread *self, const void *host, size_t bytes);

/* Ends the launch unless the CTA that owns a shared place has started and not exited. */
void dw_require_running(const dw_thread *self, const dw_place *place, const char *what);

/* The 32-bit form of an address in the cluster's shared windows. It need not be in bounds, as it
 * may never be used. */
uint32_t dw_shared_address(const dw_thread *self, dw_address address, const char *what);
void *dw_shared_pointer(const dw_thread *self, uint32_t address);

/* The slow half of dw_require_unsealed. */
void dw_check_seals(const dw_thread *self, const dw_place *place, const char *what);

/* Keeps what a global place holds, for the schedules that follow this one. */
void dw_save_before_write(const dw_thread *self, const dw_place *place);

/* Reports a pointer that the processor refused. */
_Noreturn void dw_reject_pointer(const dw_thread *self, uintptr_t pointer);

static inline uint32_t dw_shared_offset(const dw_place *place)
{
    return (uint32_t)(place->host - place->cta->window);
}

/* One of the allocations that the cluster has used lately, if it holds all the bytes. */
static inline const dw_allocation *dw_recent_allocation(const dw_cluster *cluster,
                                                        uintptr_t address, size_t bytes)
{
    for (size_t i = 0; i < DW_RECENT_ALLOCATIONS; i++) {
        const dw_allocation *recent = cluster->recent_allocations[i];
        if (recent != NULL && dw_allocation_holds(recent, address, bytes)) {
            return recent;
        }
    }
    return NULL;
}

static inline bool dw_is_on_own_stack(const dw_thread *self, uintptr_t pointer, size_t bytes)
{
    return pointer >= self->stack_floor - DW_STACK_RESERVE && pointer < self->stack_top &&
           bytes <= self->stack_top - pointer;
}

/* Ends the launch unless the address meets the demand and, in a peer, the peer is running. */
__attribute__((always_inline)) static inline dw_place
dw_locate(const dw_thread *self, dw_address address, dw_demand demand)
{
    const bool is_aligned = (address & (demand.alignment - 1)) == 0;
    if (is_aligned && (demand.spaces & DW_SPACE_OWN_SHARED) != 0) {
        const dw_run *run = self->cluster->run;
        dw_cta *cta = self->cta;
        const uint64_t offset = address - ((address & DW_ADDRESS_IS_SHARED) != 0
                                               ? DW_ADDRESS_IS_SHARED | cta->rank << DW_RANK_SHIFT
                                               : (uintptr_t)cta->window);
        if (offset >= run->shared_begin && offset <= run->shared_end &&
            demand.bytes <= run->shared_end - offset) {
            return (dw_place){cta->window + offset, demand.bytes, DW_SPACE_OWN_SHARED, cta, NULL};
        }
    }
    if (is_aligned && (demand.spaces & DW_SPACE_GLOBAL) != 0) {
        const dw_allocation *recent = dw_recent_allocation(self->cluster, address, demand.bytes);
        if (recent != NULL && recent->use != DW_FOR_CONSTANTS) {
            return (dw_place){(uint8_t *)(uintptr_t)address, demand.bytes, DW_SPACE_GLOBAL, NULL,
                              recent};
        }
    }
    /* Member by member, so that the places above need not pass through memory. */
    const dw_place place = dw_locate_in_full(self, address, demand);
    return (dw_place){place.host, demand.bytes, place.space, place.cta, place.allocation};
}

/* False if the shared bytes are surely clear of every mbarrier. */
static inline bool dw_may_be_sealed(const dw_cta *cta, size_t offset, size_t bytes)
{
    return offset < cta->sealed_end && offset + bytes > cta->sealed_begin;
}

/* Ends the launch if the place overlaps a live mbarrier. */
static inline void dw_require_unsealed(const dw_thread *self, const dw_place *place,
                                       const char *what)
{
    if (place->cta != NULL && dw_may_be_sealed(place->cta, dw_shared_offset(place), place->bytes)) {
        dw_check_seals(self, place, what);
    }
}

/* "`tile[3]`" or "offset 16 of a global allocation". */
dw_phrase dw_name_place(const dw_place *place, const dw_cta *about);

/* For a global place, a note that says which allocation. */
void dw_note_allocation(dw_diagnosis *diagnosis, const dw_allocation *allocation);

#endif

/* From a kernel's symmetric address to one PE's copy. engine/heap.h has the layout. */
#ifndef DW_SHMEM_SYMMETRIC_H
#define DW_SHMEM_SYMMETRIC_H

#include "engine/address.h"

/* Each of these ends the launch if it cannot meet the demand. */

void dw_require_pe(const dw_thread *self, int32_t pe, const char *what);

/* `symmetric` is an object's name or the caller's own copy, with some offset. */
dw_place dw_locate_remote(const dw_thread *self, const volatile void *symmetric, int32_t pe,
                          dw_demand demand);

/* The end of a transfer that is on the caller's side: any memory, or the name of its own copy. */
dw_place dw_locate_near(const dw_thread *self, const volatile void *pointer, dw_demand demand);

static inline dw_demand dw_word_demand(const char *what, dw_type type)
{
    return (dw_demand){what, DW_TYPE_BYTES(type), DW_TYPE_BYTES(type), DW_SPACE_GLOBAL};
}

#endif

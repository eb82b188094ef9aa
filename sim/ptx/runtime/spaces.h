/* Between a state space's addresses and generic ones. emit/storage.h says what the former are.
 *
 * A compiler converts pointers that it may never use, so only an access can be wrong. */
#ifndef DW_PTX_RUNTIME_SPACES_H
#define DW_PTX_RUNTIME_SPACES_H

#include "ptx/runtime/thread.h"

/* A pointer just below the window may come back into it. Any other gets a rank that no CTA has, and
 * so does not carry the host's layout into a report. */
static inline uint64_t dw_rt_to_shared(const dw_rt_thread *c, uint64_t generic)
{
    const uint64_t distance = generic - c->shared_window;
    const uint64_t margin = 1U << 18;
    return distance + margin < c->shared_span + margin
               ? distance
               : (uint64_t)DW_FOREIGN_RANK << 24 | (distance & 0xFFF);
}

/* A function's parameter has a local address, and those lie above a kernel's. */
static inline uint64_t dw_rt_from_param(const dw_rt_thread *c, uint64_t address)
{
    return address + (address < DW_RT_FIRST_LOCAL ? (uintptr_t)c->args : c->local_window);
}

/* A program may keep only 32 bits of a constant's address. */
DW_API uint64_t dw_rt_widen_constant(uint64_t address);

static inline uint64_t dw_rt_from_constant(uint64_t address)
{
    return address >> 32 != 0 ? address : dw_rt_widen_constant(address);
}

typedef enum dw_rt_window {
    DW_RT_GLOBAL,
    DW_RT_CONSTANT,
    DW_RT_OWN_SHARED,
    DW_RT_CLUSTER_SHARED,
    DW_RT_LOCAL,
    DW_RT_ARGUMENTS
} dw_rt_window;

DW_API bool dw_rt_is_in_window(const dw_rt_thread *c, uint64_t generic, dw_rt_window window);

#endif

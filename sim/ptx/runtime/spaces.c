#include "ptx/runtime/spaces.h"

#include "engine/address.h"

uint64_t dw_rt_widen_constant(uint64_t address)
{
    const dw_heap_view *heap = &dw_current->cluster->run->heap;
    for (size_t i = 0; i < heap->count; i++) {
        const dw_allocation *each = &heap->allocations[i];
        const uint32_t offset = (uint32_t)(address - (uintptr_t)each->base);
        if (each->use == DW_FOR_CONSTANTS && each->freed.file == NULL && offset <= each->bytes) {
            return (uintptr_t)each->base + offset;
        }
    }
    return address;
}

static bool is_constant(const dw_run *run, uint64_t generic)
{
    const dw_allocation *allocation = dw_heap_view_find(&run->heap, generic);
    return allocation != NULL && allocation->use == DW_FOR_CONSTANTS;
}

bool dw_rt_is_in_window(const dw_rt_thread *c, uint64_t generic, dw_rt_window window)
{
    const dw_thread *self = dw_current;
    const dw_run *run = self->cluster->run;
    const uint64_t shared = generic - c->shared_window;
    const bool is_local = dw_is_on_own_stack(self, generic, 1);
    switch (window) {
    case DW_RT_CONSTANT: return is_constant(run, generic);
    case DW_RT_OWN_SHARED: return shared >> DW_RANK_SHIFT == self->cta->rank;
    case DW_RT_CLUSTER_SHARED: return shared < c->shared_span;
    case DW_RT_LOCAL: return is_local;
    case DW_RT_ARGUMENTS: return generic - (uintptr_t)c->args < run->kernel->args_bytes;
    default: return !is_local && shared >= c->shared_span && !is_constant(run, generic);
    }
}

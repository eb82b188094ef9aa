/* The offsets that ptxas 13.0 gives parameters and, as measured on an H200, shared variables.
 * This needs no translation, and is part of the GPU back end too. */
#include <stdlib.h>

#include "ptx/emit/storage.h"

enum { LEAST_DYNAMIC_ALIGNMENT = 16 };

typedef enum group { VISIBLE, OF_KERNEL, OF_MODULE, OF_CALLEE, DYNAMIC } group;

static group group_of(const dw_ptx_symbol *variable)
{
    if (variable->is_extern) {
        return DYNAMIC;
    }
    if (variable->owner != NULL) {
        return variable->owner->is_kernel ? OF_KERNEL : OF_CALLEE;
    }
    return variable->is_visible ? VISIBLE : OF_MODULE;
}

static uint64_t rank_of(const dw_ptx_symbol *variable)
{
    const uint64_t owner = variable->owner != NULL ? variable->owner->symbol->number : 0;
    return (uint64_t)group_of(variable) << 60 | owner << 30 | variable->number;
}

static int by_rank(const void *first, const void *second)
{
    const uint64_t a = rank_of(((const dw_shared_slot *)first)->symbol);
    const uint64_t b = rank_of(((const dw_shared_slot *)second)->symbol);
    return (a > b) - (a < b);
}

uint64_t dw_place_shared(const dw_ptx_module *module, dw_shared_slot *slots, size_t count)
{
    qsort(slots, count, sizeof *slots, by_rank);
    uint64_t bytes = 0;
    dw_shared_slot *slot = slots;
    for (; slot < slots + count && !slot->symbol->is_extern; slot++) {
        slot->offset = dw_align_up(bytes, slot->symbol->alignment);
        bytes = slot->offset + slot->symbol->bytes;
    }
    /* Each of the module's names for dynamic memory aligns it further, even one that is unused. */
    for (const dw_ptx_symbol *each = module->symbols; each != NULL; each = each->next) {
        if (each->space == DW_PTX_SHARED && each->is_extern) {
            bytes = dw_align_up(dw_align_up(bytes, LEAST_DYNAMIC_ALIGNMENT), each->alignment);
        }
        if (slot < slots + count && slot->symbol == each) {
            (slot++)->offset = bytes;
        }
    }
    return bytes;
}

uint64_t dw_lay_out_arguments(const dw_ptx_function *kernel, uint64_t *offsets)
{
    uint64_t bytes = 0;
    const dw_ptx_symbol *parameter = kernel->symbols;
    for (uint32_t i = 0; i < kernel->parameter_count; i++, parameter = parameter->next) {
        bytes = dw_align_up(bytes, parameter->alignment);
        if (offsets != NULL) {
            offsets[i] = bytes;
        }
        bytes += parameter->bytes;
    }
    return bytes;
}

dw_phrase dw_shared_name(const dw_ptx_symbol *variable)
{
    return dw_phrase_of("s%llx", (unsigned long long)rank_of(variable));
}

/* Shared variables get the offsets that ptxas 13.0 gives them, as measured on an H200. */
#include <stdlib.h>

#include "ptx/emit/storage.h"

enum { MOST_SHARED_BYTES = 1 << 24, LEAST_DYNAMIC_ALIGNMENT = 16 };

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

void dw_lay_out_shared(dw_translation *translation)
{
    const uint32_t count = translation->shared.count;
    dw_shared_slot *slots = dw_ptx_take(&translation->work, count * sizeof *slots);
    dw_shared_variable *variables = dw_ptx_take(&translation->work, count * sizeof *variables);
    for (uint32_t i = 0; i < count; i++) {
        slots[i].symbol = translation->shared.symbols[i];
    }
    translation->result.kernel.shared_bytes = dw_place_shared(translation->module, slots, count);
    translation->result.shared_variables = variables;
    for (const dw_shared_slot *slot = slots; slot < slots + count; slot++) {
        const dw_ptx_symbol *symbol = slot->symbol;
        if (slot->offset + symbol->bytes > MOST_SHARED_BYTES) {
            translation->work.line = symbol->line;
            dw_ptx_fail(&translation->work, "`%.100s` does not fit in shared memory", symbol->name);
        }
        dw_text_append(&translation->code, "enum { %s = %u };\n", dw_shared_name(symbol).text,
                       (uint32_t)slot->offset);
        if (!symbol->is_extern) {
            variables[translation->result.shared_variable_count++] =
                (dw_shared_variable){symbol->name, (uint32_t)slot->offset, (uint32_t)symbol->bytes};
        }
    }
}

dw_phrase dw_shared_name(const dw_ptx_symbol *variable)
{
    return dw_phrase_of("s%llx", (unsigned long long)rank_of(variable));
}

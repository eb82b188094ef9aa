#include "ptx/emit/storage.h"

#include <stdlib.h>

enum { MOST_FRAME_BYTES = 512 * 1024, MOST_SHARED_BYTES = 1 << 24, LEAST_ALIGNMENT = 16 };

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

static bool is_private(const dw_ptx_symbol *symbol)
{
    return symbol->kind == DW_PTX_VARIABLE &&
           (symbol->space == DW_PTX_LOCAL || symbol->space == DW_PTX_PARAM);
}

void dw_lay_out_frame(dw_translation *translation, dw_routine *routine)
{
    const dw_ptx_function *function = routine->function;
    routine->offsets = dw_ptx_take(&translation->work, function->symbol_count * sizeof(uint64_t));
    routine->frame_alignment = LEAST_ALIGNMENT;
    if (function->is_kernel) {
        translation->result.kernel.args_bytes = dw_lay_out_arguments(function, routine->offsets);
    }
    for (const dw_ptx_symbol *each = function->symbols; each != NULL; each = each->next) {
        if (!is_private(each) || each->is_formal) {
            continue;
        }
        routine->offsets[each->number] = dw_align_up(routine->frame_bytes, each->alignment);
        routine->frame_bytes = routine->offsets[each->number] + each->bytes;
        if (each->alignment > routine->frame_alignment) {
            routine->frame_alignment = each->alignment;
        }
        if (routine->frame_bytes > MOST_FRAME_BYTES) {
            translation->work.line = each->line;
            dw_ptx_fail(&translation->work, "a thread has at most 512 KiB of local memory");
        }
    }
    translation->result.frame_bytes += routine->frame_bytes + routine->frame_alignment;
}

static uint32_t index_in(dw_emitter *e, dw_symbol_list *list, const dw_ptx_symbol *symbol)
{
    uint32_t index = 0;
    while (index < list->count && list->symbols[index] != symbol) {
        index++;
    }
    if (index == list->count) {
        list->symbols = dw_ptx_grown(e->work, (void *)list->symbols, index, sizeof(void *));
        list->symbols[list->count++] = symbol;
    }
    return index;
}

typedef struct shared_slot {
    const dw_ptx_symbol *symbol;
    uint32_t index;
} shared_slot;

static int by_declaration(const void *first, const void *second)
{
    const dw_ptx_symbol *a = ((const shared_slot *)first)->symbol;
    const dw_ptx_symbol *b = ((const shared_slot *)second)->symbol;
    if (a->is_extern != b->is_extern) {
        return a->is_extern ? 1 : -1;
    }
    return a->line != b->line ? (a->line > b->line ? 1 : -1)
                              : (a->number > b->number) - (a->number < b->number);
}

/* Dynamic memory follows the static, at the strictest alignment that any of its names asks for. */
void dw_lay_out_shared(dw_translation *translation)
{
    const uint32_t count = translation->shared.count;
    shared_slot *slots = dw_ptx_take(&translation->work, count * sizeof *slots);
    dw_shared_variable *variables = dw_ptx_take(&translation->work, count * sizeof *variables);
    for (uint32_t i = 0; i < count; i++) {
        slots[i] = (shared_slot){translation->shared.symbols[i], i};
    }
    qsort(slots, count, sizeof *slots, by_declaration);
    uint64_t bytes = 0;
    for (uint32_t i = 0; i < count; i++) {
        const dw_ptx_symbol *symbol = slots[i].symbol;
        bytes = dw_align_up(bytes, symbol->alignment);
        if (!symbol->is_extern) {
            dw_text_append(&translation->code, "enum { s%u = %u };\n", slots[i].index,
                           (uint32_t)bytes);
            variables[translation->result.shared_variable_count++] =
                (dw_shared_variable){symbol->name, (uint32_t)bytes, (uint32_t)symbol->bytes};
            bytes += symbol->bytes;
        }
        if (bytes > MOST_SHARED_BYTES) {
            translation->work.line = symbol->line;
            dw_ptx_fail(&translation->work, "`%.100s` does not fit in shared memory", symbol->name);
        }
    }
    translation->result.shared_variables = variables;
    translation->result.kernel.shared_bytes = bytes;
}

const char *dw_symbol_bytes(dw_emitter *e, const dw_ptx_symbol *symbol)
{
    const unsigned long long offset = e->routine->offsets[symbol->number];
    if (!symbol->is_formal) {
        return dw_format(e, "(frame + %llu)", offset);
    }
    return symbol->owner->is_kernel ? dw_format(e, "((uint8_t *)c->args + %llu)", offset)
                                    : dw_format(e, "p[%u]", symbol->number);
}

static const char *private_address(dw_emitter *e, const dw_ptx_symbol *symbol)
{
    const bool is_argument = symbol->is_formal && symbol->owner->is_kernel;
    return dw_format(e, "((dw_b64)%s%s)", dw_symbol_bytes(e, symbol),
                     is_argument ? "" : " - c->local_window");
}

const char *dw_symbol_address(dw_emitter *e, const dw_ptx_symbol *symbol)
{
    dw_translation *translation = e->translation;
    if (symbol->kind == DW_PTX_FUNCTION && symbol->owner == NULL) {
        return dw_format(e, "%lluull", (unsigned long long)dw_function_address(symbol->function));
    }
    if (symbol->kind != DW_PTX_VARIABLE) {
        dw_refuse(e, "`%.100s` has no address", symbol->name);
    }
    if (is_private(symbol)) {
        return private_address(e, symbol);
    }
    if (symbol->space == DW_PTX_SHARED) {
        const uint32_t index = index_in(e, &translation->shared, symbol);
        return symbol->is_extern ? "c->dynamic_shared"
                                 : dw_format(e, "(c->static_shared + s%u)", index);
    }
    if (symbol->is_extern) {
        dw_refuse(e, "`%.100s` is defined in another module, and modules are not linked",
                  symbol->name);
    }
    return dw_format(e, "c->variables[%u]", index_in(e, &translation->variables, symbol));
}

const char *dw_generic_address(dw_emitter *e, const char *address, dw_ptx_space space)
{
    switch (space) {
    case DW_PTX_SHARED:
    case DW_PTX_SHARED_CLUSTER: return dw_format(e, "(c->shared_window + (dw_b32)%s)", address);
    case DW_PTX_LOCAL: return dw_format(e, "(c->local_window + %s)", address);
    default: return address;
    }
}

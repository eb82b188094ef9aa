#include "ptx/emit/storage.h"

enum { MOST_FRAME_BYTES = 512 * 1024, MOST_STACK_BYTES = 1 << 28, MOST_SHARED_BYTES = 1 << 24 };
enum { LEAST_ALIGNMENT = 16 };

static bool is_private(const dw_ptx_symbol *symbol)
{
    return symbol->kind == DW_PTX_VARIABLE &&
           (symbol->space == DW_PTX_LOCAL || symbol->space == DW_PTX_PARAM);
}

static void place_in_frame(dw_translation *translation, dw_routine *routine, dw_ptx_space space)
{
    for (const dw_ptx_symbol *each = routine->function->symbols; each != NULL; each = each->next) {
        if (each->kind != DW_PTX_VARIABLE || each->space != space || each->is_formal) {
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
}

/* At worst the C compiler gives every register a slot of its own. */
static uint64_t spill_bytes(const dw_ptx_function *function)
{
    uint64_t bytes = function->statement_count;
    for (const dw_ptx_symbol *each = function->symbols; each != NULL; each = each->next) {
        bytes += dw_align_up(each->space == DW_PTX_REG ? each->bytes : 1, sizeof(uint64_t));
    }
    return bytes;
}

/* Local variables come last, so that an overrun leaves the frame. */
void dw_lay_out_frame(dw_translation *translation, dw_routine *routine)
{
    const dw_ptx_function *function = routine->function;
    routine->offsets = dw_ptx_take(&translation->work, function->symbol_count * sizeof(uint64_t));
    routine->frame_alignment = LEAST_ALIGNMENT;
    if (function->is_kernel) {
        translation->result.kernel.args_bytes = dw_lay_out_arguments(function, routine->offsets);
    }
    place_in_frame(translation, routine, DW_PTX_PARAM);
    place_in_frame(translation, routine, DW_PTX_LOCAL);
    translation->result.frame_bytes += routine->frame_bytes + routine->frame_alignment;
    translation->result.spill_bytes += spill_bytes(function);
    if (translation->result.frame_bytes + translation->result.spill_bytes > MOST_STACK_BYTES) {
        dw_ptx_fail(&translation->work, "the kernel's functions take more than 256 MiB of stack");
    }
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

uint32_t dw_index_in(dw_emitter *e, dw_symbol_list *list, const dw_ptx_symbol *symbol)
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
    return dw_is_kernel_parameter(symbol)
               ? dw_format(e, "%lluu", (unsigned long long)e->routine->offsets[symbol->number])
               : dw_format(e, "((dw_b64)%s - c->local_window)", dw_symbol_bytes(e, symbol));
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
        (void)dw_index_in(e, &translation->shared, symbol);
        return dw_format(e, "(c->first_shared + %s)", dw_shared_name(symbol).text);
    }
    if (symbol->is_extern) {
        dw_refuse(e, "`%.100s` is defined in another module, and modules are not linked",
                  symbol->name);
    }
    return dw_format(e, "c->variables[%u]", dw_index_in(e, &translation->variables, symbol));
}

/* A module's variables in global and constant memory. Each is an allocation of its own, so that an
 * overrun is seen. */
#include <stdlib.h>

#include "engine/heap.h"
#include "ptx/emit/storage.h"
#include "ptx/load/program.h"
#include "ptx/read/constants.h"

typedef struct dw_loaded_variable {
    struct dw_loaded_variable *next;
    const dw_ptx_symbol *symbol;
    uint8_t *bytes;
    bool is_filled;
} variable;

static variable *allocated(dw_module *module, const dw_ptx_symbol *symbol, dw_ptx_problem *problem)
{
    variable *found = module->variables;
    while (found != NULL && found->symbol != symbol) {
        found = found->next;
    }
    if (found != NULL) {
        return found;
    }
    if (symbol->is_extern || (symbol->space != DW_PTX_GLOBAL && symbol->space != DW_PTX_CONST)) {
        return dw_problem(problem, "`%.100s` is not in this module's global or constant memory",
                          symbol->name);
    }
    found = dw_arena_take(&module->ptx->arena, sizeof *found);
    uint8_t *bytes = found != NULL
                         ? dw_heap_allocate(symbol->bytes, (dw_site){module->name, symbol->line, 0})
                         : NULL;
    if (bytes == NULL) {
        problem->out_of_memory = true;
        return dw_problem(problem, "the host has no memory for `%.100s`", symbol->name);
    }
    if (symbol->space == DW_PTX_CONST) {
        dw_heap_make_constant(bytes);
    }
    *found = (variable){module->variables, symbol, memset(bytes, 0, symbol->bytes), false};
    module->variables = found;
    return found;
}

static bool value_of(dw_module *module, const dw_ptx_operand *value, dw_ptx_type type,
                     uint64_t *bits, dw_ptx_problem *problem)
{
    if (value->kind != DW_PTX_SYMBOL) {
        (void)dw_problem(problem, "an initial value is not a `.%s`", dw_ptx_types[type].name);
        return dw_ptx_constant_bits(value, type, bits);
    }
    if (value->symbol->kind == DW_PTX_FUNCTION) {
        *bits = dw_function_address(value->symbol->function) + value->bits;
        return true;
    }
    const variable *target = allocated(module, value->symbol, problem);
    *bits = target != NULL ? (uintptr_t)target->bytes + value->bits : 0;
    return target != NULL;
}

static bool fill(dw_module *module, variable *filled, dw_ptx_problem *problem)
{
    const dw_ptx_symbol *symbol = filled->symbol;
    const size_t width = dw_ptx_bytes(symbol->type);
    for (const dw_ptx_datum *datum = symbol->initial; datum != NULL; datum = datum->next) {
        uint64_t bits = 0;
        if (!value_of(module, &datum->value, symbol->type, &bits, problem)) {
            problem->line = symbol->line;
            return false;
        }
        bits = datum->mask != 0 ? (bits & datum->mask) >> __builtin_ctzll(datum->mask) : bits;
        memcpy(filled->bytes + datum->offset, &bits, width < sizeof bits ? width : sizeof bits);
    }
    filled->is_filled = true;
    return true;
}

void *dw_variable_address(dw_module *module, const dw_ptx_symbol *symbol, dw_ptx_problem *problem)
{
    const variable *wanted = allocated(module, symbol, problem);
    /* Filling one may put those that it points to at the head of the list. */
    for (variable *each = module->variables; wanted != NULL && each != NULL;) {
        const variable *head = module->variables;
        if (!each->is_filled && !fill(module, each, problem)) {
            return NULL;
        }
        each = module->variables != head ? module->variables : each->next;
    }
    return wanted != NULL ? wanted->bytes : NULL;
}

void dw_free_variables(dw_module *module)
{
    for (const variable *each = module->variables; each != NULL; each = each->next) {
        (void)dw_heap_free(each->bytes, (dw_site){module->name, each->symbol->line, 0});
    }
}

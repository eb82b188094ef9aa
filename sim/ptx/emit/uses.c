/* Where symbols are named, as the text shows before any instruction is understood. */
#include "ptx/emit/translation.h"

typedef void visitor(void *context, const dw_ptx_symbol *symbol);

/* NOLINTNEXTLINE(misc-no-recursion): the reader has bounded the nesting */
static void visit_operand(const dw_ptx_operand *operand, visitor *visit, void *context)
{
    if (operand->kind == DW_PTX_SYMBOL) {
        visit(context, operand->symbol);
    }
    for (uint32_t i = 0; i < operand->count; i++) {
        visit_operand(&operand->items[i], visit, context);
    }
}

static void count_use(void *context, const dw_ptx_symbol *symbol)
{
    const dw_routine *routine = context;
    if (symbol->owner == routine->function) {
        routine->uses[symbol->number]++;
    }
}

uint32_t dw_count_mentions(dw_emitter *e, const dw_ptx_symbol *data_register)
{
    dw_routine *routine = e->routine;
    const dw_ptx_function *function = routine->function;
    if (routine->uses == NULL) {
        routine->uses = dw_ptx_take(e->work, function->symbol_count * sizeof *routine->uses);
        for (uint32_t i = 0; i < function->statement_count; i++) {
            visit_operand(&function->statements[i].operands, count_use, routine);
        }
    }
    return routine->uses[data_register->number];
}

bool dw_is_used_elsewhere(dw_emitter *e, const dw_ptx_symbol *data_register)
{
    return data_register->is_formal || dw_count_mentions(e, data_register) > 1;
}

static void note_function(void *is_taken, const dw_ptx_symbol *symbol)
{
    if (symbol->kind == DW_PTX_FUNCTION && symbol->owner == NULL) {
        ((bool *)is_taken)[symbol->function->symbol->number] = true;
    }
}

static void scan_initializers(const dw_ptx_symbol *symbols, bool *is_taken)
{
    for (; symbols != NULL; symbols = symbols->next) {
        for (const dw_ptx_datum *datum = symbols->initial; datum != NULL; datum = datum->next) {
            visit_operand(&datum->value, note_function, is_taken);
        }
    }
}

/* A body that cannot be read cannot run either, and so takes no address. */
static void scan_body(dw_ptx_module *module, dw_ptx_function *function, bool *is_taken)
{
    if (function->body == NULL || dw_ptx_read_body(module, function) != NULL) {
        return;
    }
    scan_initializers(function->symbols, is_taken);
    for (uint32_t i = 0; i < function->statement_count; i++) {
        if (strcmp(function->statements[i].opcode, "call") != 0) {
            visit_operand(&function->statements[i].operands, note_function, is_taken);
        }
    }
}

/* Another kernel may have taken the address, and left it in memory. */
const dw_symbol_list *dw_pointed_to_functions(dw_translation *translation)
{
    dw_ptx_module *module = translation->module;
    dw_symbol_list *list = &translation->pointed_to;
    if (list->symbols != NULL) {
        return list;
    }
    bool *is_taken = dw_ptx_take(&translation->work, module->symbol_count);
    list->symbols = dw_ptx_take(&translation->work, module->symbol_count * sizeof(void *));
    scan_initializers(module->symbols, is_taken);
    for (const dw_ptx_symbol *each = module->symbols; each != NULL; each = each->next) {
        if (each->kind == DW_PTX_FUNCTION) {
            scan_body(module, each->function, is_taken);
        }
    }
    for (const dw_ptx_symbol *each = module->symbols; each != NULL; each = each->next) {
        if (is_taken[each->number]) {
            list->symbols[list->count++] = each;
        }
    }
    return list;
}

#include "ptx/instructions/speculation.h"

#include <string.h>

#include "ptx/emit/translation.h"

enum { FURTHEST_SELECTION = 48 };

static bool is_arithmetic(const char *opcode)
{
    static const char *const opcodes[] = {"add", "sub", "mul", "mad", "fma",
                                          "min", "max", "cvt", "mov"};
    for (size_t i = 0; i < sizeof opcodes / sizeof *opcodes; i++) {
        if (strcmp(opcode, opcodes[i]) == 0) {
            return true;
        }
    }
    return false;
}

static bool reads(const dw_ptx_statement *statement, const dw_ptx_symbol *value)
{
    for (uint32_t i = 1; i < statement->operands.count; i++) {
        const dw_ptx_operand *operand = &statement->operands.items[i];
        if (operand->kind == DW_PTX_SYMBOL && operand->symbol == value) {
            return true;
        }
    }
    return false;
}

static bool has_one_reader(dw_emitter *e, const dw_ptx_operand *value)
{
    return dw_ptx_is_register(value) && value->symbol->owner == e->routine->function &&
           !value->symbol->is_formal && dw_count_mentions(e, value->symbol) == 2;
}

static bool ends_in_selection(dw_emitter *e, const dw_ptx_operand *value)
{
    const dw_ptx_function *function = e->routine->function;
    const size_t load = (size_t)(e->statement - function->statements);
    bool is_alone = has_one_reader(e, value);
    for (size_t i = load + 1;
         is_alone && i < function->statement_count && i <= load + FURTHEST_SELECTION; i++) {
        const dw_ptx_statement *next = &function->statements[i];
        if (!reads(next, value->symbol)) {
            continue;
        }
        if (!is_arithmetic(next->opcode)) {
            return strcmp(next->opcode, "selp") == 0;
        }
        value = next->operands.items;
        is_alone = has_one_reader(e, value);
    }
    return false;
}

bool dw_is_only_selected(dw_emitter *e, const dw_ptx_operand *values, uint32_t count)
{
    const dw_ptx_operand *items = dw_vector_items(e, values, count);
    for (uint32_t i = 0; i < count; i++) {
        if (!ends_in_selection(e, &items[i])) {
            return false;
        }
    }
    return true;
}

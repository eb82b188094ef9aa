#include "ptx/instructions/guesses.h"

#include <string.h>

#include "ptx/emit/translation.h"

enum { FURTHEST_SWAP = 64, BYTE_BITS = 8 };

static bool has_modifier(const dw_ptx_statement *statement, const char *modifier)
{
    for (uint32_t i = 0; i < statement->modifier_count; i++) {
        if (strcmp(statement->modifiers[i], modifier) == 0) {
            return true;
        }
    }
    return false;
}

/* NULL unless the operand is [name] or [name + offset]. */
static const dw_ptx_operand *base_of(const dw_ptx_operand *address)
{
    return address->kind == DW_PTX_ADDRESS && address->count == 1 &&
                   address->items->kind == DW_PTX_SYMBOL
               ? address->items
               : NULL;
}

static bool swaps(const dw_ptx_statement *statement, const dw_ptx_operand *base, uint32_t bytes)
{
    const dw_ptx_operand *target =
        statement->operands.count > 1 ? base_of(&statement->operands.items[1]) : NULL;
    return target != NULL && target->symbol == base->symbol && target->bits == base->bits &&
           has_modifier(statement, "cas") &&
           has_modifier(statement, dw_phrase_of("b%u", bytes * BYTE_BITS).text);
}

static bool ends_search(const dw_ptx_statement *statement, const dw_ptx_operand *base)
{
    static const char *const opcodes[] = {"st",    "red",    "bar", "barrier", "mbarrier",
                                          "fence", "membar", "cp",  "call",    "ret"};
    for (size_t i = 0; i < sizeof opcodes / sizeof *opcodes; i++) {
        if (strcmp(statement->opcode, opcodes[i]) == 0) {
            return true;
        }
    }
    const dw_ptx_operand *result = statement->operands.items;
    return statement->operands.count > 0 && result->kind == DW_PTX_SYMBOL &&
           result->symbol == base->symbol;
}

bool dw_is_first_guess(const dw_emitter *e, const dw_ptx_operand *address, uint32_t bytes)
{
    const dw_ptx_operand *base = base_of(address);
    const dw_ptx_function *function = e->routine->function;
    const size_t load = (size_t)(e->statement - function->statements);
    for (size_t i = load; base != NULL && i < function->statement_count && i < load + FURTHEST_SWAP;
         i++) {
        const dw_ptx_statement *next = &function->statements[i];
        if (strcmp(next->opcode, "atom") == 0) {
            return swaps(next, base, bytes);
        }
        if (ends_search(next, base)) {
            return false;
        }
    }
    return false;
}

#include "ptx/flow/folding.h"

/* Known values are at most this, so they mean the same in every integer type. */
enum { MOST_KNOWN = 127, MOST_SOURCES = 3 };

static bool read_source(const dw_walk *walk, const dw_ptx_operand *operand, dw_ptx_type type,
                        dw_value *value)
{
    if (operand->kind == DW_PTX_INTEGER) {
        *value = dw_known(operand->bits);
        return !operand->negated && operand->bits <= (type == DW_PTX_PRED ? 1 : MOST_KNOWN);
    }
    if (!dw_ptx_is_register(operand) || operand->bits != 0) {
        return false;
    }
    *value = walk->values[operand->symbol->number];
    value->bits ^= operand->negated;
    return value->is_known || (!operand->negated &&
                               dw_ptx_types[operand->symbol->type].bits == dw_ptx_types[type].bits);
}

/* DW_PTX_NO_TYPE unless the modifier names a plain integer or a predicate. */
static dw_ptx_type integer_type(const char *modifier)
{
    const dw_ptx_type type = dw_ptx_type_named(modifier, strlen(modifier));
    return type != DW_PTX_NO_TYPE && dw_ptx_types[type].class != DW_PTX_IS_FLOAT &&
                   dw_ptx_types[type].elements == 1
               ? type
               : DW_PTX_NO_TYPE;
}

static bool is(const dw_ptx_statement *statement, const char *opcode, uint32_t modifiers,
               uint32_t sources)
{
    return statement->modifier_count == modifiers && statement->operands.count == 1 + sources &&
           strcmp(statement->opcode, opcode) == 0;
}

static bool fold_unary(const dw_ptx_statement *statement, dw_ptx_type type, dw_value a,
                       dw_value *result)
{
    *result = a;
    if (is(statement, "not", 1, 1)) {
        result->bits ^= 1;
        return a.is_known && type == DW_PTX_PRED;
    }
    return is(statement, "mov", 1, 1) || (is(statement, "cvt", 2, 1) && a.is_known &&
                                          integer_type(statement->modifiers[0]) != DW_PTX_NO_TYPE);
}

static bool fold_binary(const dw_ptx_statement *statement, uint64_t a, uint64_t b, dw_value *result)
{
    if (is(statement, "setp", 2, 2)) {
        const bool equal = strcmp(statement->modifiers[0], "eq") == 0;
        *result = dw_known((a == b) == equal);
        return equal || strcmp(statement->modifiers[0], "ne") == 0;
    }
    const bool both = is(statement, "and", 1, 2);
    const bool either = is(statement, "or", 1, 2);
    *result = dw_known(both ? a & b : either ? a | b : a ^ b);
    return both || either || is(statement, "xor", 1, 2);
}

/* A mask may be wider than any known value. */
static bool fold_mask(const dw_walk *walk, const dw_ptx_statement *statement, dw_ptx_type type,
                      dw_value *result)
{
    const dw_ptx_operand *operands = statement->operands.items;
    if (!read_source(walk, &operands[1], type, result) || !result->is_known) {
        return false;
    }
    result->bits &= operands[2].bits;
    return true;
}

bool dw_fold(const dw_walk *walk, const dw_ptx_statement *statement, dw_value *result)
{
    const dw_ptx_operand *operands = statement->operands.items;
    const uint32_t count = statement->operands.count - 1;
    const dw_ptx_type type = statement->modifier_count > 0
                                 ? integer_type(statement->modifiers[statement->modifier_count - 1])
                                 : DW_PTX_NO_TYPE;
    if (type == DW_PTX_NO_TYPE || count == 0 || count > MOST_SOURCES) {
        return false;
    }
    if (is(statement, "and", 1, 2) && operands[2].kind == DW_PTX_INTEGER && type != DW_PTX_PRED) {
        return fold_mask(walk, statement, type, result);
    }
    dw_value a = {0};
    dw_value b = {0};
    bool folded = false;
    if (count == 1) {
        folded =
            read_source(walk, &operands[1], type, &a) && fold_unary(statement, type, a, result);
    } else if (count == 2) {
        folded = read_source(walk, &operands[1], type, &a) && a.is_known &&
                 read_source(walk, &operands[2], type, &b) && b.is_known &&
                 fold_binary(statement, a.bits, b.bits, result);
    } else {
        folded = is(statement, "selp", 1, 3) && read_source(walk, &operands[3], DW_PTX_PRED, &b) &&
                 b.is_known && read_source(walk, &operands[b.bits != 0 ? 1 : 2], type, result);
    }
    return folded && (result->is_known ||
                      dw_ptx_types[operands->symbol->type].bits == dw_ptx_types[type].bits);
}

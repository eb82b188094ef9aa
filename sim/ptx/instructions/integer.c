/* PTX ISA: Integer Arithmetic Instructions, but for those on bit fields, and Extended-Precision
 * Integer Arithmetic Instructions. */
#include "ptx/emit/translation.h"
#include "ptx/instructions/families.h"
#include "ptx/instructions/formula.h"

typedef enum product_part { LOW, HIGH, WIDE } product_part;

static const char *const halves[] = {"lo", "hi", NULL};

static void emit_sum(dw_emitter *e, const void *operation)
{
    const dw_ptx_type type = dw_take_type(e, DW_INTEGERS);
    const char *sign = operation;
    dw_compute_in(e, type,
                  dw_take_for(e, "sat", type, DW_PTX_SET(S32))
                      ? dw_saturated(e, dw_format(e, "(int64_t)#1 %s #2", sign), 32, true)
                      : dw_format(e, "$1 %s $2", sign));
}

/* Twice as wide as the operands, or more. */
static const char *whole_product(dw_ptx_type type)
{
    return dw_ptx_types[type].bits == 64 ? "(dw_b128)#1 * (dw_b128)#2" : "(dw_b64)#1 * (dw_b64)#2";
}

static const char *product(dw_emitter *e, dw_ptx_type type, product_part part)
{
    if (part == LOW) {
        return "1u * $1 * $2";
    }
    return part == WIDE ? whole_product(type)
                        : dw_format(e, "(dw_b@)(%s >> @)", whole_product(type));
}

/* `adds` is not NULL for mad. */
static void finish_product(dw_emitter *e, dw_ptx_type result, dw_ptx_type type, product_part part,
                           const char *formula, const void *adds)
{
    if (adds == NULL) {
        dw_compute(e, DW_SIGNATURE(result, type, type), formula);
    } else if (part == HIGH && dw_take_for(e, "sat", type, DW_PTX_SET(S32))) {
        dw_compute_in(
            e, type,
            dw_saturated(e, dw_format(e, "(int64_t)#3 + (int32_t)(%s)", formula), 32, true));
    } else {
        dw_compute(e, DW_SIGNATURE(result, type, type, result), dw_format(e, "$3 + (%s)", formula));
    }
}

static void emit_product(dw_emitter *e, const void *adds)
{
    const product_part part = dw_take(e, "wide") ? WIDE : dw_require_choice(e, halves);
    const uint32_t too_wide = part == WIDE ? DW_PTX_SET(U64) | DW_PTX_SET(S64) : 0;
    const dw_ptx_type type = dw_take_type(e, DW_INTEGERS & ~too_wide);
    const dw_ptx_type doubled = dw_is_among(type, DW_WORDS) ? DW_PTX_U64 : DW_PTX_U32;
    finish_product(e, part == WIDE ? doubled : type, type, part, product(e, type, part), adds);
}

static void emit_product24(dw_emitter *e, const void *adds)
{
    const product_part part = dw_require_choice(e, halves);
    const dw_ptx_type type = dw_take_type(e, DW_WORDS);
    const char *formula = dw_format(e, "dw_rt_extend($1, 24, %d) * dw_rt_extend($2, 24, %d) >> %d",
                                    dw_is_signed(type), dw_is_signed(type), part == HIGH ? 16 : 0);
    finish_product(e, type, type, part, formula, adds);
}

/* The host would trap on a divisor of 0, and on the least integer divided by -1. */
static void emit_division(dw_emitter *e, const void *remainder)
{
    const dw_ptx_type type = dw_take_type(e, DW_INTEGERS);
    const char *by_minus_one = remainder != NULL ? "#2 == -1 ? 0 :" : "#2 == -1 ? -$1 :";
    dw_compute_in(e, type,
                  dw_format(e, "$2 == 0 ? -1 : %s #1 %c #2", dw_is_signed(type) ? by_minus_one : "",
                            remainder != NULL ? '%' : '/'));
}

static void emit_extreme(dw_emitter *e, const void *operation)
{
    const dw_ptx_type type = dw_take_type(e, DW_INTEGERS | DW_INTEGER_PAIRS);
    const char *order = operation;
    const bool relu = dw_take_for(e, "relu", type, DW_PTX_SET(S32) | DW_PTX_SET(S16X2));
    if (dw_is_among(type, DW_INTEGER_PAIRS)) {
        dw_compute_in(e, type,
                      dw_format(e, "dw_rt_extreme_pair($1, $2, %d, %d, %d)", *order == '>',
                                dw_is_signed(type), relu));
        return;
    }
    const char *formula = dw_format(e, "(#1 %s #2 ? #1 : #2)", order);
    dw_compute_in(e, type, relu ? dw_saturated(e, formula, 32, false) : formula);
}

/* `of_halves` is not NULL for dp2a. */
static void emit_dot(dw_emitter *e, const void *of_halves)
{
    const uint32_t part = of_halves != NULL ? dw_require_choice(e, halves) : LOW;
    const bool a_signed = dw_is_signed(dw_take_type(e, DW_WORDS));
    const bool b_signed = dw_is_signed(dw_take_type(e, DW_WORDS));
    dw_compute_in(e, DW_PTX_B32,
                  dw_format(e, "$3 + dw_rt_dot($1, $2 >> %u, %d, %d, %d)", 16 * part,
                            of_halves != NULL ? 2 : 4, a_signed, b_signed));
}

/* x + y + the carry in `first`. The flag is a register that each function has. */
static void add_with_carry(dw_emitter *e, const dw_ptx_type *signature, const char *addends,
                           const char *first)
{
    const dw_ptx_operand flag = {.kind = DW_PTX_SYMBOL, .symbol = e->routine->function->carry};
    const uint32_t bits = dw_ptx_types[signature[0]].bits;
    dw_emit(e, "dw_b%u sum = (dw_b%u)%s + %s;", 2 * bits, 2 * bits,
            dw_expand(e, signature, addends),
            first != NULL ? first : dw_read(e, &flag, DW_PTX_PRED));
    dw_write(e, e->statement->operands.items, signature[0], "sum");
    if (first != NULL || dw_take(e, "cc")) {
        dw_write(e, &flag, DW_PTX_PRED, "sum >> %u", bits);
    }
}

static void emit_carried_add(dw_emitter *e, const void *first)
{
    const dw_ptx_type type = dw_take_type(e, DW_WORDS_OR_MORE);
    add_with_carry(e, DW_SIGNATURE(type, type, type), "$1 + $2", first);
}

/* The GPU adds the complement, so a flag that is set means that nothing was borrowed. */
static void emit_carried_sub(dw_emitter *e, const void *first)
{
    const dw_ptx_type type = dw_take_type(e, DW_WORDS_OR_MORE);
    add_with_carry(e, DW_SIGNATURE(type, type, type), "$1 + ~$2", first);
}

static void emit_carried_mad(dw_emitter *e, const void *first)
{
    const dw_ptx_type type = dw_take_type(e, DW_WORDS_OR_MORE);
    const char *term = product(e, type, dw_require_choice(e, halves));
    add_with_carry(e, DW_SIGNATURE(type, type, type, type), dw_format(e, "$3 + (%s)", term), first);
}

static void emit_mad(dw_emitter *e, const void *adds)
{
    if (dw_take(e, "cc")) {
        emit_carried_mad(e, "0");
    } else {
        emit_product(e, adds);
    }
}

const dw_instruction dw_integer_instructions[] = {
    {"add", emit_sum, "+", DW_INTEGERS},
    {"add", dw_emit_formula, "(dw_b16)($1 + $2) | (($1 >> 16) + ($2 >> 16)) << 16",
     DW_INTEGER_PAIRS},
    {"sub", emit_sum, "-", DW_INTEGERS},
    {"mul", emit_product, NULL, DW_INTEGERS},
    {"mad", emit_mad, "", DW_INTEGERS},
    {"mul24", emit_product24, NULL, 0},
    {"mad24", emit_product24, "", 0},
    {"sad", dw_emit_formula, "$3 + (#1 < #2 ? $2 - $1 : $1 - $2)", DW_INTEGERS},
    {"div", emit_division, NULL, DW_INTEGERS},
    {"rem", emit_division, "", 0},
    {"abs", dw_emit_formula, "#1 < 0 ? -$1 : $1", DW_SIGNED_INTEGERS},
    {"neg", dw_emit_formula, "-$1", DW_SIGNED_INTEGERS},
    {"min", emit_extreme, "<", DW_INTEGERS | DW_INTEGER_PAIRS},
    {"max", emit_extreme, ">", DW_INTEGERS | DW_INTEGER_PAIRS},
    {"dp4a", emit_dot, NULL, 0},
    {"dp2a", emit_dot, "", 0},
    {"add.cc", emit_carried_add, "0", 0},
    {"addc", emit_carried_add, NULL, 0},
    {"sub.cc", emit_carried_sub, "1", 0},
    {"subc", emit_carried_sub, NULL, 0},
    {"madc", emit_carried_mad, NULL, 0},
    {0},
};

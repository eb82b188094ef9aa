/* Instructions that only compute: the first operand gets a C expression of the others.
 *
 * In a formula `$1` stands for the bits of the first source. `#1` stands for its value: a signed
 * integer, a float or a double where the type says so. `@` is the first source's width in bits. */
#ifndef DW_PTX_FORMULA_H
#define DW_PTX_FORMULA_H

#include "ptx/emit/emitter.h"

enum {
    DW_WORDS = DW_PTX_SET(U32) | DW_PTX_SET(S32),
    DW_WORDS_OR_MORE = DW_WORDS | DW_PTX_SET(U64) | DW_PTX_SET(S64),
    DW_SIGNED_INTEGERS = DW_PTX_SET(S16) | DW_PTX_SET(S32) | DW_PTX_SET(S64),
    DW_INTEGERS = DW_WORDS_OR_MORE | DW_PTX_SET(U16) | DW_PTX_SET(S16),
    DW_INTEGER_PAIRS = DW_PTX_SET(U16X2) | DW_PTX_SET(S16X2),
    DW_BIT_STRINGS = DW_PTX_SET(B16) | DW_PTX_SET(B32) | DW_PTX_SET(B64),
    DW_HOST_FLOATS = DW_PTX_SET(F32) | DW_PTX_SET(F64),
    DW_F16_TYPES = DW_PTX_SET(F16) | DW_PTX_SET(F16X2),
    DW_BF16_TYPES = DW_PTX_SET(BF16) | DW_PTX_SET(BF16X2),
    DW_HALVES = DW_F16_TYPES | DW_BF16_TYPES,
    DW_FLOATS = DW_HOST_FLOATS | DW_HALVES,
    DW_FLUSHABLE = DW_PTX_SET(F32) | DW_F16_TYPES
};

static inline bool dw_is_among(dw_ptx_type type, uint32_t types)
{
    return (types >> type & 1) != 0;
}

static inline bool dw_is_signed(dw_ptx_type type)
{
    return dw_ptx_types[type].class == DW_PTX_IS_SIGNED;
}

/* Takes the modifier only for these types. With any other it is left over, and so refused. */
static inline bool dw_take_for(dw_emitter *e, const char *modifier, dw_ptx_type type,
                               uint32_t types)
{
    return dw_is_among(type, types) && dw_take(e, modifier);
}

/* The types of the destination and of each source. */
#define DW_SIGNATURE(...) ((const dw_ptx_type[]){__VA_ARGS__, DW_PTX_NO_TYPE})

void dw_compute(dw_emitter *e, const dw_ptx_type *signature, const char *formula);

/* The same where all operands have one type, and the formula names the last. */
void dw_compute_in(dw_emitter *e, dw_ptx_type type, const char *formula);

/* A row's function, for an instruction with one type and no other modifier. */
void dw_emit_formula(dw_emitter *e, const void *formula);

/* The formula's C, for an instruction that writes its destinations itself. */
const char *dw_expand(dw_emitter *e, const dw_ptx_type *signature, const char *formula);

/* What `#1` makes of `$1`. */
const char *dw_value_in(dw_emitter *e, dw_ptx_type type, const char *bits);

/* A 64-bit signed value, held to the range of an integer of `bits`. */
const char *dw_saturated(dw_emitter *e, const char *value, uint32_t bits, bool is_signed);

/* Whether it is `.clamp`, which holds a count to 32, or `.wrap`, which takes its low five bits. */
bool dw_take_clamp(dw_emitter *e);
const char *dw_limited(dw_emitter *e, const char *source, bool clamps);

/* A comparison that suits the type, as C that compares the variables x and y. */
const char *dw_take_test(dw_emitter *e, dw_ptx_type type);

#endif

/* The tensor cores' fused block: some products and an addend, cut to a common last place, added
 * exactly and rounded once. docs/tensor-cores.md gives the rules. */
#ifndef DRYWARP_TENSOR_DOT_H
#define DRYWARP_TENSOR_DOT_H

#include "tensor/format.h"

enum { DW_DOT_MAX_LENGTH = 32 };

/* A row of A or a column of B, decoded once for all the outputs that it takes part in. */
typedef struct dw_dot_operand {
    uint32_t negative, zero, infinite, nan; /* a bit for each element */
    int16_t significand[DW_DOT_MAX_LENGTH]; /* signed, with 14 fraction bits in every format */
    int16_t exponent[DW_DOT_MAX_LENGTH];    /* of a zero: too low to lead any block */
} dw_dot_operand;

typedef struct dw_dot_rules {
    const dw_float_format *accumulator;
    uint32_t block;         /* products in one block */
    uint32_t kept_bits;     /* places below the leading exponent that each term keeps */
    int32_t exponent_floor; /* the least leading exponent */
    dw_rounding rounding;
    uint32_t cleared_bits; /* low bits of a finite result that are always zero */
} dw_dot_rules;

/* Sets an element, once, in an operand that started as all zero bits. */
void dw_dot_set(dw_dot_operand *operand, uint32_t index, const dw_float_format *format,
                dw_number number);

/* The bits of c + a . b over `length` elements: at most one block, or whole blocks. Each block's
 * result is the next one's addend. */
uint32_t dw_dot(const dw_dot_rules *rules, const dw_dot_operand *a, const dw_dot_operand *b,
                uint32_t length, uint32_t c);

#endif

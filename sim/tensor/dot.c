#include "tensor/dot.h"

#include <stdlib.h>

/* Stays below every floor even when the largest exponent is added to it. */
enum { ZERO_EXPONENT = -1024 };

enum { OPERAND_FRACTION_BITS = 14, PRODUCT_FRACTION_BITS = 2 * OPERAND_FRACTION_BITS };

/* The terms of one block: the products of elements first to end - 1, and the addend. */
typedef struct block {
    const dw_dot_operand *a, *b;
    uint32_t first, end;
    dw_number addend;
} block;

static int32_t larger(int32_t x, int32_t y)
{
    return x > y ? x : y;
}

static int32_t exponent_unless_zero(dw_number number)
{
    return number.significand == 0 ? ZERO_EXPONENT : number.exponent;
}

/* The signed significand, with `fraction_bits` places after the point. */
static int32_t fixed_point(const dw_float_format *format, dw_number number, uint32_t fraction_bits)
{
    const uint32_t magnitude = number.significand << (fraction_bits - format->fraction_bits);
    return (1 - 2 * number.negative) * (int32_t)magnitude;
}

void dw_dot_set(dw_dot_operand *operand, uint32_t index, const dw_float_format *format,
                dw_number number)
{
    operand->negative |= (uint32_t)number.negative << index;
    operand->zero |= (uint32_t)(number.significand == 0) << index;
    operand->infinite |= (uint32_t)(number.kind == DW_INFINITE) << index;
    operand->nan |= (uint32_t)(number.kind == DW_NAN) << index;
    operand->significand[index] = (int16_t)fixed_point(format, number, OPERAND_FRACTION_BITS);
    operand->exponent[index] = (int16_t)exponent_unless_zero(number);
}

/* The NaN or infinity that the block gives because of its terms' kinds, or else 0. */
static uint32_t non_finite_result(const dw_float_format *format, const block *terms)
{
    const dw_dot_operand *a = terms->a;
    const dw_dot_operand *b = terms->b;
    const uint32_t members =
        (uint32_t)((UINT64_C(1) << terms->end) - (UINT64_C(1) << terms->first));
    const uint32_t invalid = a->nan | b->nan | (a->infinite & b->zero) | (a->zero & b->infinite);
    const uint32_t infinite = (a->infinite | b->infinite) & members;
    const uint32_t negative = a->negative ^ b->negative;
    const bool infinite_addend = terms->addend.kind == DW_INFINITE;
    const bool up = (infinite & ~negative) || (infinite_addend && !terms->addend.negative);
    const bool down = (infinite & negative) || (infinite_addend && terms->addend.negative);
    if ((invalid & members) || terms->addend.kind == DW_NAN || (up && down)) {
        return dw_canonical_nan(format);
    }
    return up || down ? dw_infinity(format, down) : 0;
}

/* A product is not normalised: its significand may reach 4, and its exponent is the plain sum. */
static int32_t leading_exponent(const dw_dot_rules *rules, const block *terms)
{
    int32_t leading = larger(rules->exponent_floor, exponent_unless_zero(terms->addend));
    for (size_t k = terms->first; k < terms->end; k++) {
        leading = larger(leading, terms->a->exponent[k] + terms->b->exponent[k]);
    }
    return leading;
}

/* value * 2^-count, cut toward zero with no sticky bit. Signs are too random to branch on. */
static int32_t truncated(int32_t value, int32_t count)
{
    const int32_t flip = -(value < 0);
    const int32_t magnitude = abs(value) >> (count < 31 ? count : 31);
    return (magnitude ^ flip) - flip;
}

/* The sum in units of 2^(leading - rules->kept_bits). */
static int64_t aligned_sum(const dw_dot_rules *rules, const block *terms, int32_t leading)
{
    const dw_dot_operand *a = terms->a;
    const dw_dot_operand *b = terms->b;
    const int32_t unshifted = leading - (int32_t)rules->kept_bits + PRODUCT_FRACTION_BITS;
    int64_t sum = truncated(fixed_point(rules->accumulator, terms->addend, PRODUCT_FRACTION_BITS),
                            unshifted - exponent_unless_zero(terms->addend));
    for (size_t k = terms->first; k < terms->end; k++) {
        sum += truncated(a->significand[k] * b->significand[k],
                         unshifted - a->exponent[k] - b->exponent[k]);
    }
    return sum;
}

static uint32_t fuse(const dw_dot_rules *rules, const block *terms)
{
    const dw_float_format *format = rules->accumulator;
    const uint32_t non_finite = non_finite_result(format, terms);
    if (non_finite != 0) {
        return non_finite;
    }
    const int32_t leading = leading_exponent(rules, terms);
    const int64_t sum = aligned_sum(rules, terms, leading);
    const dw_exact exact = {sum < 0, (uint64_t)llabs(sum), leading - (int32_t)rules->kept_bits};
    const uint32_t rounded = dw_round(format, rules->rounding, exact);
    const uint32_t result = rounded >> rules->cleared_bits << rules->cleared_bits;
    return dw_magnitude_bits(format, result) == 0 ? 0 : result; /* never -0 */
}

uint32_t dw_dot(const dw_dot_rules *rules, const dw_dot_operand *a, const dw_dot_operand *b,
                uint32_t length, uint32_t c)
{
    const uint32_t step = rules->block < length ? rules->block : length;
    for (uint32_t first = 0; first < length; first += step) {
        const block terms = {a, b, first, first + step, dw_decode(rules->accumulator, c)};
        c = fuse(rules, &terms);
    }
    return c;
}

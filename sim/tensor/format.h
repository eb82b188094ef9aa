/* Binary floating-point formats, in integers only: the host's rounding mode and flush flags never
 * matter. Every operation decodes its operands, works exactly, and ends in dw_round. */
#ifndef DRYWARP_TENSOR_FORMAT_H
#define DRYWARP_TENSOR_FORMAT_H

#include <stdbool.h>
#include <stdint.h>

typedef struct dw_float_format {
    const char *name; /* PTX spelling */
    uint32_t bits;    /* sign, exponent and fraction together */
    uint32_t fraction_bits;
    int32_t min_exponent; /* of the least normal number, and of the subnormal ones */
    uint32_t max_finite;  /* the bits of the largest finite value */
    bool has_infinity;    /* at max_finite + 1; all larger magnitudes are NaN */
} dw_float_format;

extern const dw_float_format dw_format_f32;
extern const dw_float_format dw_format_f16;
extern const dw_float_format dw_format_bf16;
extern const dw_float_format dw_format_tf32; /* the 19 high bits of its register */
extern const dw_float_format dw_format_e4m3;
extern const dw_float_format dw_format_e5m2;

enum { DW_TF32_IGNORED_BITS = 13 };

typedef enum dw_number_kind { DW_FINITE, DW_INFINITE, DW_NAN } dw_number_kind;

/* A finite number's magnitude is significand * 2^(exponent - fraction_bits). Subnormal numbers are
 * not normalised. The other kinds have a significand that is not zero. */
typedef struct dw_number {
    dw_number_kind kind;
    bool negative;
    int32_t exponent;
    uint32_t significand;
} dw_number;

/* An unrounded value: magnitude * 2^scale, the magnitude being below 2^63. */
typedef struct dw_exact {
    bool negative;
    uint64_t magnitude;
    int32_t scale;
} dw_exact;

typedef enum dw_rounding { DW_NEAREST_EVEN, DW_TOWARD_ZERO } dw_rounding;

static inline uint32_t dw_sign_bit(const dw_float_format *format, bool negative)
{
    return (uint32_t)negative << (format->bits - 1);
}

/* The bits without their sign, and without anything that lies above it. */
static inline uint32_t dw_magnitude_bits(const dw_float_format *format, uint32_t bits)
{
    return bits & (dw_sign_bit(format, true) - 1);
}

/* The NaN that the GPU's arithmetic gives: all ones but the sign. */
static inline uint32_t dw_canonical_nan(const dw_float_format *format)
{
    return dw_magnitude_bits(format, UINT32_MAX);
}

/* In a format without infinities this is a NaN. */
static inline uint32_t dw_infinity(const dw_float_format *format, bool negative)
{
    return dw_sign_bit(format, negative) | (format->max_finite + 1);
}

/* Reads the low format->bits of `bits`. */
static inline dw_number dw_decode(const dw_float_format *format, uint32_t bits)
{
    const uint32_t magnitude = dw_magnitude_bits(format, bits);
    const uint32_t biased = magnitude >> format->fraction_bits;
    const uint32_t above_min = biased == 0 ? 0 : biased - 1;
    dw_number number = {.kind = DW_FINITE,
                        .negative = (bits & dw_sign_bit(format, true)) != 0,
                        .exponent = format->min_exponent + (int32_t)above_min,
                        .significand = magnitude - (above_min << format->fraction_bits)};
    if (magnitude > format->max_finite) {
        const bool infinite = format->has_infinity && magnitude == dw_infinity(format, false);
        number.kind = infinite ? DW_INFINITE : DW_NAN;
    }
    return number;
}

/* The value of a finite number. */
static inline dw_exact dw_value_of(const dw_float_format *format, dw_number number)
{
    return (dw_exact){.negative = number.negative,
                      .magnitude = number.significand,
                      .scale = number.exponent - (int32_t)format->fraction_bits};
}

/* Rounds as if the exponent had no upper limit, and gives dw_infinity if the result is then too
 * large, in either mode. Subnormal results and the sign of zero are kept. */
uint32_t dw_round(const dw_float_format *format, dw_rounding rounding, dw_exact value);

#endif

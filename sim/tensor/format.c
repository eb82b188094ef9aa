#include "tensor/format.h"

const dw_float_format dw_format_f32 = {"f32", 32, 23, -126, 0x7F7FFFFF, true};
const dw_float_format dw_format_f16 = {"f16", 16, 10, -14, 0x7BFF, true};
const dw_float_format dw_format_bf16 = {"bf16", 16, 7, -126, 0x7F7F, true};
const dw_float_format dw_format_tf32 = {"tf32", 19, 10, -126, 0x3FBFF, true};
const dw_float_format dw_format_e4m3 = {"e4m3", 8, 3, -6, 0x7E, false};
const dw_float_format dw_format_e5m2 = {"e5m2", 8, 2, -14, 0x7B, true};

/* magnitude * 2^-count, rounded to an integer. */
static uint64_t drop_bits(uint64_t magnitude, int32_t count, dw_rounding rounding)
{
    if (count <= 0) {
        return magnitude << -count;
    }
    if (count >= 64) {
        return 0;
    }
    if (rounding == DW_NEAREST_EVEN) {
        const uint64_t below_half = (UINT64_C(1) << (count - 1)) - 1;
        const uint64_t odd = (magnitude >> count) & 1;
        magnitude += below_half + odd;
    }
    return magnitude >> count;
}

uint32_t dw_round(const dw_float_format *format, dw_rounding rounding, dw_exact value)
{
    const uint32_t sign = dw_sign_bit(format, value.negative);
    if (value.magnitude == 0) {
        return sign;
    }
    const int32_t leading = value.scale + 63 - __builtin_clzll(value.magnitude);
    const int32_t exponent = leading > format->min_exponent ? leading : format->min_exponent;
    const int32_t last_place = exponent - (int32_t)format->fraction_bits;
    const uint64_t significand = drop_bits(value.magnitude, last_place - value.scale, rounding);

    /* The leading one, and a carry out of the rounding, each add 1 to the exponent field. */
    const uint64_t bits =
        ((uint64_t)(exponent - format->min_exponent) << format->fraction_bits) + significand;
    return bits > format->max_finite ? dw_infinity(format, value.negative) : sign | (uint32_t)bits;
}

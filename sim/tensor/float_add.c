#include "tensor/float_add.h"

/* An addend this many places below the other cannot change the rounded sum, so one that lies
 * further down may be moved up to here. */
enum { WIDEST_GAP = 32 };

uint32_t dw_flushed(const dw_float_format *format, uint32_t bits)
{
    const bool subnormal = dw_magnitude_bits(format, bits) >> format->fraction_bits == 0;
    return subnormal ? bits & dw_sign_bit(format, true) : bits;
}

/* `large` has the greater magnitude, or an equal one. */
static dw_exact add_finite(dw_exact large, dw_exact small)
{
    const int32_t distance = large.scale - small.scale;
    const int32_t gap = distance < WIDEST_GAP ? distance : WIDEST_GAP;
    dw_exact sum = {large.negative, large.magnitude << gap, large.scale - gap};
    if (large.negative == small.negative) {
        sum.magnitude += small.magnitude;
    } else {
        sum.magnitude -= small.magnitude;
        sum.negative = large.negative && sum.magnitude != 0;
    }
    return sum;
}

uint32_t dw_add_floats(const dw_float_format *format, uint32_t x, uint32_t y)
{
    const bool x_leads = dw_magnitude_bits(format, x) >= dw_magnitude_bits(format, y);
    const dw_number large = dw_decode(format, x_leads ? x : y);
    const dw_number small = dw_decode(format, x_leads ? y : x);
    if (large.kind == DW_NAN || (small.kind == DW_INFINITE && small.negative != large.negative)) {
        return dw_canonical_nan(format);
    }
    if (large.kind == DW_INFINITE) {
        return dw_infinity(format, large.negative);
    }
    const dw_exact sum = add_finite(dw_value_of(format, large), dw_value_of(format, small));
    return dw_round(format, DW_NEAREST_EVEN, sum);
}

uint32_t dw_add_f32(uint32_t x, uint32_t y, bool flush_subnormals)
{
    const dw_float_format *f32 = &dw_format_f32;
    return flush_subnormals
               ? dw_flushed(f32, dw_add_floats(f32, dw_flushed(f32, x), dw_flushed(f32, y)))
               : dw_add_floats(f32, x, y);
}

/* Orders numbers as their values do, with -0 below +0. */
static int64_t place_in_order(const dw_float_format *format, uint32_t bits)
{
    const int64_t magnitude = dw_magnitude_bits(format, bits);
    return (bits & dw_sign_bit(format, true)) != 0 ? -magnitude - 1 : magnitude;
}

uint32_t dw_extreme_float(const dw_float_format *format, bool greatest, uint32_t x, uint32_t y)
{
    const bool x_is_nan = dw_decode(format, x).kind == DW_NAN;
    if (dw_decode(format, y).kind == DW_NAN) {
        return x_is_nan ? dw_canonical_nan(format) : x;
    }
    return x_is_nan || (place_in_order(format, y) > place_in_order(format, x)) == greatest ? y : x;
}

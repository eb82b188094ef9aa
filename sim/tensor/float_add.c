#include "tensor/float_add.h"

#include "tensor/format.h"

/* An addend this many places below the other cannot change the rounded sum, so one that lies
 * further down may be moved up to here. */
enum { WIDEST_GAP = 32 };

static uint32_t flushed(uint32_t bits)
{
    const dw_format *f32 = &dw_format_f32;
    const bool subnormal = dw_magnitude_bits(f32, bits) >> f32->fraction_bits == 0;
    return subnormal ? bits & dw_sign_bit(f32, true) : bits;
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

static uint32_t add(uint32_t x, uint32_t y)
{
    const dw_format *f32 = &dw_format_f32;
    const bool x_leads = dw_magnitude_bits(f32, x) >= dw_magnitude_bits(f32, y);
    const dw_number large = dw_decode(f32, x_leads ? x : y);
    const dw_number small = dw_decode(f32, x_leads ? y : x);
    if (large.kind == DW_NAN || (small.kind == DW_INFINITE && small.negative != large.negative)) {
        return dw_canonical_nan(f32);
    }
    if (large.kind == DW_INFINITE) {
        return dw_infinity(f32, large.negative);
    }
    const dw_exact sum = add_finite(dw_value_of(f32, large), dw_value_of(f32, small));
    return dw_round(f32, DW_NEAREST_EVEN, sum);
}

uint32_t dw_add_f32(uint32_t x, uint32_t y, bool flush_subnormals)
{
    return flush_subnormals ? flushed(add(flushed(x), flushed(y))) : add(x, y);
}

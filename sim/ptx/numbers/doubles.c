/* f64 operations in every form. Unlike the narrower formats they pass a NaN operand on. */
#include <math.h>

#include "ptx/numbers/numbers.h"

#define SIGN (UINT64_C(1) << 63)
#define QUIET (UINT64_C(1) << 51)
#define INVALID UINT64_C(0xFFF8000000000000)
#define ONE UINT64_C(0x3FF0000000000000)
#define HIGH_WORD UINT64_C(0xFFFFFFFF00000000)

static bool is_nan(dw_b64 bits)
{
    return isnan(dw_rt_f64(bits));
}

static dw_b64 negated(dw_b64 bits)
{
    return is_nan(bits) ? bits : bits ^ SIGN;
}

/* The rounded result, from the nearest, which times `factor` is nearly `product`. */
static dw_b64 redirect(double nearest, dw_b64 factor, dw_b64 product, dw_f64_rounding rounding)
{
    if (isnan(nearest)) {
        return INVALID;
    }
    const dw_b64 bits = dw_rt_bits_f64(nearest);
    const bool outward = rounding == (bits & SIGN ? DW_F64_DOWN : DW_F64_UP);
    /* Rounded the right way, an excess cannot vanish. Exact cases give 0 or a NaN. */
    const double excess = dw_rt_f64(dw_fma_f64(bits & ~SIGN, factor & ~SIGN, product | SIGN,
                                               outward ? DW_F64_DOWN : DW_F64_UP));
    if (rounding == DW_F64_NEAREST_EVEN) {
        return bits;
    }
    return outward ? bits + (excess < 0) : bits - (excess > 0);
}

static dw_b64 divide(dw_b64 a, dw_b64 b, dw_f64_rounding rounding)
{
    if (is_nan(a) || is_nan(b)) {
        return (is_nan(a) ? a : b) | QUIET;
    }
    return redirect(dw_rt_f64(a) / dw_rt_f64(b), b, a, rounding);
}

static dw_b64 root(dw_b64 a, dw_f64_rounding rounding)
{
    const double nearest = sqrt(dw_rt_f64(a));
    return is_nan(a) ? a | QUIET : redirect(nearest, dw_rt_bits_f64(nearest), a, rounding);
}

static dw_b64 extreme(bool greatest, dw_b64 a, dw_b64 b)
{
    if (is_nan(a) || is_nan(b)) {
        return !is_nan(a) ? a : b | (is_nan(b) ? QUIET : 0);
    }
    if (dw_rt_f64(a) == dw_rt_f64(b)) {
        return greatest ? a & b : a | b;
    }
    return (dw_rt_f64(a) > dw_rt_f64(b)) == greatest ? a : b;
}

static double flushed_high_word(dw_b64 bits)
{
    const double value = dw_rt_f64(bits & HIGH_WORD);
    return fpclassify(value) == FP_SUBNORMAL ? copysign(0, value) : value;
}

/* The `.approx.ftz` forms, which read and write only the high word. */
static dw_b64 short_reciprocal(dw_b64 a, bool of_root)
{
    const double x = flushed_high_word(a);
    const double result = 1 / (of_root ? sqrt(x) : x);
    return isnan(result) ? HIGH_WORD & ~SIGN
                         : dw_rt_bits_f64(flushed_high_word(dw_rt_bits_f64(result)));
}

static dw_b64 reciprocal_root(dw_b64 a)
{
    return divide(ONE, root(a, DW_F64_NEAREST_EVEN), DW_F64_NEAREST_EVEN);
}

dw_b64 dw_operate_on_doubles(dw_rt_operation operation, uint32_t flags, dw_b64 a, dw_b64 b,
                             dw_b64 c)
{
    const dw_f64_rounding rounding = dw_rounding_in(flags);
    switch (operation) {
    case DW_RT_ADD: return dw_fma_f64(a, ONE, b, rounding);
    case DW_RT_SUB: return dw_fma_f64(a, ONE, negated(b), rounding);
    case DW_RT_MUL: return dw_fma_f64(a, b, (a ^ b) & SIGN, rounding);
    case DW_RT_FMA: return dw_fma_f64(a, b, c, rounding);
    case DW_RT_DIV: return divide(a, b, rounding);
    case DW_RT_RCP: return divide(ONE, a, rounding);
    case DW_RT_SQRT: return root(a, rounding);
    case DW_RT_ABS: return is_nan(a) ? a | QUIET : a & ~SIGN;
    case DW_RT_NEG: return is_nan(a) ? a | QUIET : a ^ SIGN;
    case DW_RT_MIN:
    case DW_RT_MAX: return extreme(operation == DW_RT_MAX, a, b);
    case DW_RT_RSQRT: return flags & DW_RT_FTZ ? short_reciprocal(a, true) : reciprocal_root(a);
    default: return short_reciprocal(a, false);
    }
}

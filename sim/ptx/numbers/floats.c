/* Floating-point operations in every form. The formats up to f32 are computed as doubles. */
#include "ptx/runtime/floats.h"

#include <math.h>

#include "ptx/numbers/numbers.h"
#include "tensor/elementary.h"
#include "tensor/float_add.h"

/* What a tensor copy fills the elements outside a tensor with. */
enum { OUT_OF_BOUNDS_NAN = 0x7FF7 };

/* Like the GPU, it keeps only 24 bits of an angle, and nothing of a tiny one. */
static double in_turns(double radians)
{
    const float turns = (float)(radians * (M_1_PI / 2));
    return rint(turns * 0x1p25) * 0x1p-25;
}

static double approximate(dw_rt_operation operation, double x, double y)
{
    switch (operation) {
    case DW_RT_DIV_APPROX: return fabs(y) > 0x1p126 ? x * copysign(0, y) : x / y;
    case DW_RT_RSQRT: return 1 / sqrt(x);
    case DW_RT_SIN: return dw_sine(in_turns(x));
    case DW_RT_COS: return dw_cosine(in_turns(x));
    case DW_RT_LG2: return dw_log2(x);
    case DW_RT_EX2: return dw_exp2(x);
    default: return dw_tanh(x);
    }
}

static double evaluate(dw_rt_operation operation, uint32_t flags, double x, double y, double z)
{
    switch (operation) {
    case DW_RT_ADD: return dw_sticky_sum(x, y, dw_rounding_in(flags));
    case DW_RT_SUB: return dw_sticky_sum(x, -y, dw_rounding_in(flags));
    case DW_RT_MUL: return x * y;
    case DW_RT_FMA: return dw_sticky_sum(x * y, z, dw_rounding_in(flags));
    case DW_RT_DIV: return x / y;
    case DW_RT_RCP: return 1 / x;
    case DW_RT_SQRT: return sqrt(x);
    case DW_RT_ABS: return fabs(x);
    case DW_RT_NEG: return -x;
    default: return approximate(operation, x, y);
    }
}

static dw_b32 extreme(const dw_float_format *format, bool greatest, uint32_t flags, dw_b32 a,
                      dw_b32 b)
{
    const bool a_is_nan = dw_decode(format, a).kind == DW_NAN;
    const bool b_is_nan = dw_decode(format, b).kind == DW_NAN;
    if (flags & DW_RT_NAN ? a_is_nan || b_is_nan : a_is_nan && b_is_nan) {
        return dw_canonical_nan(format);
    }
    if (!(flags & DW_RT_XORSIGN)) {
        return dw_extreme_float(format, greatest, a, b);
    }
    return ((a ^ b) & dw_sign_bit(format, true)) |
           dw_extreme_float(format, greatest, dw_magnitude_bits(format, a),
                            dw_magnitude_bits(format, b));
}

static dw_b32 one_element(dw_rt_operation operation, const dw_float_format *format, uint32_t flags,
                          dw_b32 a, dw_b32 b, dw_b32 c)
{
    if (flags & DW_RT_FTZ) {
        a = dw_flushed(format, a);
        b = dw_flushed(format, b);
        c = dw_flushed(format, c);
    }
    if (operation == DW_RT_MIN || operation == DW_RT_MAX) {
        return extreme(format, operation == DW_RT_MAX, flags, a, b);
    }
    if ((flags & DW_RT_OOB) && (dw_magnitude_bits(format, a) == OUT_OF_BOUNDS_NAN ||
                                dw_magnitude_bits(format, b) == OUT_OF_BOUNDS_NAN)) {
        return 0;
    }
    const double x = dw_widen(format, a);
    const double y = dw_widen(format, b);
    return dw_finish_float(format, flags, evaluate(operation, flags, x, y, dw_widen(format, c)));
}

dw_b64 dw_rt_float(dw_rt_operation operation, uint32_t type, uint32_t flags, dw_b64 a, dw_b64 b,
                   dw_b64 c)
{
    if (type == DW_PTX_F64) {
        return dw_operate_on_doubles(operation, flags, a, b, c);
    }
    const dw_float_format *format = dw_format_of(type);
    if (dw_ptx_types[type].elements == 1) {
        return one_element(operation, format, flags, (dw_b32)a, (dw_b32)b, (dw_b32)c);
    }
    return one_element(operation, format, flags, (dw_b16)a, (dw_b16)b, (dw_b16)c) |
           one_element(operation, format, flags, (dw_b16)(a >> 16), (dw_b16)(b >> 16),
                       (dw_b16)(c >> 16))
               << 16;
}

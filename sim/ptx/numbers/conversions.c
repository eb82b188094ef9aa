/* Conversions to floats, and the rounding that ends every operation. */
#include <math.h>

#include "ptx/numbers/numbers.h"
#include "tensor/convert.h"

const dw_float_format *dw_format_of(uint32_t type)
{
    if (type == DW_PTX_F32) {
        return &dw_format_f32;
    }
    return type == DW_PTX_F16 || type == DW_PTX_F16X2 ? &dw_format_f16 : &dw_format_bf16;
}

static double clamped(uint32_t flags, double value)
{
    if (flags & DW_RT_SAT) {
        return value > 0 ? fmin(value, 1) : 0;
    }
    return (flags & DW_RT_RELU) && value <= 0 ? 0 : value;
}

dw_b32 dw_finish_float(const dw_float_format *format, uint32_t flags, double value)
{
    value = clamped(flags, value);
    const dw_b32 bits = dw_narrow(format, dw_rounding_in(flags), value);
    if (!(flags & DW_RT_FTZ)) {
        return bits;
    }
    /* What counts is whether it would be tiny after rounding with all the bits of a normal number.
     */
    const dw_b32 doubled = dw_narrow(format, dw_rounding_in(flags), 2 * value);
    const bool tiny = dw_magnitude_bits(format, doubled) >> format->fraction_bits < 2;
    return tiny ? bits & dw_sign_bit(format, true) : bits;
}

/* In a conversion `.ftz` is about f32 alone. */
static dw_b64 finish(uint32_t to, uint32_t flags, double value)
{
    if (to == DW_PTX_F64) {
        return dw_rt_bits_f64(clamped(flags, value));
    }
    return dw_finish_float(dw_format_of(to),
                           to == DW_PTX_F32 ? flags : flags & ~(uint32_t)DW_RT_FTZ, value);
}

static double integral(double value, dw_f64_rounding rounding)
{
    switch (rounding) {
    case DW_F64_TOWARD_ZERO: return trunc(value);
    case DW_F64_DOWN: return floor(value);
    case DW_F64_UP: return ceil(value);
    default: return rint(value);
    }
}

static uint32_t fraction_bits_of(uint32_t type)
{
    return type == DW_PTX_F64 ? 52 : dw_format_of(type)->fraction_bits;
}

/* A quiet NaN with the same sign, and as much of the payload as fits. */
static dw_b64 moved_nan(uint32_t to, uint32_t from, dw_b64 bits)
{
    const uint32_t width = dw_ptx_types[to].bits;
    const dw_b64 sign = bits >> (dw_ptx_types[from].bits - 1);
    const dw_b64 payload = bits << (64 - fraction_bits_of(from)) >> (64 - fraction_bits_of(to));
    const dw_b64 quiet_bit = UINT64_C(1) << (fraction_bits_of(to) - 1);
    return sign << (width - 1) | ((UINT64_C(1) << (width - 1)) - quiet_bit) | payload;
}

dw_b64 dw_rt_between_floats(uint32_t to, uint32_t from, uint32_t flags, dw_b64 bits)
{
    /* On the way to f16 an H200 flushes nothing, which shows when it rounds up or down. */
    if (from == DW_PTX_F32 && to != DW_PTX_F16 && (flags & DW_RT_FTZ)) {
        bits = dw_rt_result_f32(dw_rt_f32(dw_rt_flush_f32((dw_b32)bits)));
    }
    const double value =
        from == DW_PTX_F64 ? dw_rt_f64(bits) : dw_widen(dw_format_of(from), (dw_b32)bits);
    if (isnan(value) && !(flags & DW_RT_SAT) && (to == DW_PTX_F64 || from == DW_PTX_F64)) {
        return moved_nan(to, from, bits);
    }
    return finish(to, flags,
                  flags & DW_RT_INTEGRAL ? integral(value, dw_rounding_in(flags)) : value);
}

dw_b64 dw_rt_from_integer(uint32_t to, uint32_t flags, dw_b64 value, bool is_signed)
{
    const double high = (double)dw_rt_extend(value >> 32, 32, is_signed) * 0x1p32;
    const double low = (dw_b32)value;
    if (to != DW_PTX_F64) {
        return finish(to, flags, dw_sticky_sum(high, low, dw_rounding_in(flags)));
    }
    const dw_b64 sum =
        dw_operate_on_doubles(DW_RT_ADD, flags, dw_rt_bits_f64(high), dw_rt_bits_f64(low), 0);
    return finish(to, flags, dw_rt_f64(sum));
}

dw_b32 dw_rt_cvt(dw_cvt_form form, uint32_t modifiers, dw_b32 a, dw_b32 b)
{
    return dw_cvt_compute(form, modifiers, a, b);
}

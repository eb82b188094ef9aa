/* Floating-point arithmetic and conversions. A `type` is a dw_ptx_type. */
#ifndef DW_PTX_RUNTIME_FLOATS_H
#define DW_PTX_RUNTIME_FLOATS_H

#include "ptx/runtime/integers.h"

typedef enum dw_rt_operation {
    DW_RT_ADD,
    DW_RT_SUB,
    DW_RT_MUL,
    DW_RT_FMA,
    DW_RT_DIV,
    DW_RT_RCP,
    DW_RT_SQRT,
    DW_RT_ABS,
    DW_RT_NEG,
    DW_RT_MIN,
    DW_RT_MAX,
    DW_RT_DIV_APPROX,
    DW_RT_RCP_APPROX,
    DW_RT_RSQRT,
    DW_RT_SIN,
    DW_RT_COS,
    DW_RT_LG2,
    DW_RT_EX2,
    DW_RT_TANH
} dw_rt_operation;

/* `flags` hold one rounding, and any of the others. */
enum {
    DW_RT_RN,
    DW_RT_RZ,
    DW_RT_RM,
    DW_RT_RP,
    DW_RT_ROUNDING = 3,
    DW_RT_INTEGRAL = 1 << 2,
    DW_RT_FTZ = 1 << 3,
    DW_RT_SAT = 1 << 4,
    DW_RT_RELU = 1 << 5,
    DW_RT_OOB = 1 << 6,
    DW_RT_NAN = 1 << 7,
    DW_RT_XORSIGN = 1 << 8
};

DW_RT_PURE dw_b64 dw_rt_float(dw_rt_operation operation, uint32_t type, uint32_t flags, dw_b64 a,
                              dw_b64 b, dw_b64 c);

DW_RT_PURE dw_b64 dw_rt_between_floats(uint32_t to, uint32_t from, uint32_t flags, dw_b64 bits);
DW_RT_PURE dw_b64 dw_rt_from_integer(uint32_t to, uint32_t flags, dw_b64 value, bool is_signed);

/* As dw_op_cvt, without being a step of the thread. */
DW_RT_PURE dw_b32 dw_rt_cvt(dw_cvt_form form, uint32_t modifiers, dw_b32 a, dw_b32 b);

typedef union dw_rt_single {
    dw_b32 bits;
    float value;
} dw_rt_single;

typedef union dw_rt_double {
    dw_b64 bits;
    double value;
} dw_rt_double;

static inline float dw_rt_f32(dw_b32 bits)
{
    return (dw_rt_single){.bits = bits}.value;
}

static inline double dw_rt_f64(dw_b64 bits)
{
    return (dw_rt_double){.bits = bits}.value;
}

static inline dw_b32 dw_rt_bits_f32(float value)
{
    return (dw_rt_single){.value = value}.bits;
}

static inline dw_b64 dw_rt_bits_f64(double value)
{
    return (dw_rt_double){.value = value}.bits;
}

static inline float dw_rt_bf16(dw_b16 bits)
{
    return dw_rt_f32((dw_b32)bits << 16);
}

/* Scaling mends the exponent's bias, and normalises. */
static inline float dw_rt_f16(dw_b16 bits)
{
    const dw_b32 moved = (bits & 0x8000U) << 16 | (bits & 0x7FFFU) << 13;
    return (bits & 0x7C00) == 0x7C00 ? dw_rt_f32(moved | 0x7F800000) : dw_rt_f32(moved) * 0x1p112F;
}

/* cvt.rn from f32. Only a normal result is made here. */
static inline dw_b32 dw_rt_nearest_f16(dw_b32 bits)
{
    const dw_b32 rebiased = (bits & 0x7FFFFFFF) - 0x38000000;
    if (rebiased < 0x00800000 || rebiased >= 0x0F800000) {
        return dw_rt_cvt(DW_CVT_F16_F32, 0, bits, 0);
    }
    return (bits >> 16 & 0x8000) | (rebiased + 0xFFF + (bits >> 13 & 1)) >> 13;
}

static inline dw_b32 dw_rt_nearest_bf16(dw_b32 bits)
{
    return __builtin_isnan(dw_rt_f32(bits)) ? 0x7FFF : (bits + 0x7FFF + (bits >> 16 & 1)) >> 16;
}

static inline dw_b32 dw_rt_result_f32(float value)
{
    return __builtin_isnan(value) ? 0x7FFFFFFF : dw_rt_bits_f32(value);
}

/* The commonest instructions are one call each, which an unoptimised kernel compiles three times as
 * fast as their formulas. */
static inline dw_b32 dw_rt_add_f32(dw_b32 a, dw_b32 b)
{
    return dw_rt_result_f32(dw_rt_f32(a) + dw_rt_f32(b));
}

static inline dw_b32 dw_rt_sub_f32(dw_b32 a, dw_b32 b)
{
    return dw_rt_result_f32(dw_rt_f32(a) - dw_rt_f32(b));
}

static inline dw_b32 dw_rt_mul_f32(dw_b32 a, dw_b32 b)
{
    return dw_rt_result_f32(dw_rt_f32(a) * dw_rt_f32(b));
}

static inline dw_b32 dw_rt_fma_f32(dw_b32 a, dw_b32 b, dw_b32 c)
{
    return dw_rt_result_f32(__builtin_fmaf(dw_rt_f32(a), dw_rt_f32(b), dw_rt_f32(c)));
}

static inline dw_b32 dw_rt_flush_f32(dw_b32 bits)
{
    return bits & 0x7F800000 ? bits : bits & 0x80000000;
}

static inline dw_b16 dw_rt_flush_f16(dw_b16 bits)
{
    return bits & 0x7C00 ? bits : bits & 0x8000;
}

/* False too for a NaN, and for the least normal number, which a lesser may have been rounded to. */
static inline bool dw_rt_needs_no_flush(float value)
{
    return __builtin_fabsf(value) > 0x1p-126F || value == 0;
}

/* An integral value, saturated to a type of `bits`. */
static inline dw_b64 dw_rt_to_integer(double value, uint32_t bits, bool is_signed, dw_b64 for_nan)
{
    const dw_b64 most = UINT64_MAX >> (64 - bits + is_signed);
    const int64_t least = is_signed ? (int64_t)~most : 0;
    if (value > (double)least && value < (double)most) {
        return is_signed || bits < 64 ? (dw_b64)(int64_t)value : (dw_b64)value;
    }
    if (__builtin_isnan(value)) {
        return for_nan;
    }
    return value > 0 ? most : (dw_b64)least;
}

#endif

/* Conversions to and from the tensor cores' formats, in kernels. PTX ISA: cvt.
 *
 * Names give the destination first. Narrow values are their bits in an unsigned integer. Short
 * forms round to nearest even; `modifiers` is a constant of DW_CVT_ flags. Host code has its own
 * conversions in host.h. */
#ifndef DRYWARP_CONVERT_H
#define DRYWARP_CONVERT_H

#include <drywarp/detail/backend.h>

/* A float as a uint16_t. bf16 and DW_CVT_RELU need sm_80. */
#define dw_cvt_f16_f32(value) dw_cvt_f16_f32_explicit(value, DW_CVT_RN)
#define dw_cvt_bf16_f32(value) dw_cvt_bf16_f32_explicit(value, DW_CVT_RN)
#define dw_cvt_f16_f32_explicit(value, modifiers)                                                  \
    ((uint16_t)DW_NARROW(DW_CVT_F16_F32, modifiers, value, 0.0F))
#define dw_cvt_bf16_f32_explicit(value, modifiers)                                                 \
    ((uint16_t)DW_NARROW(DW_CVT_BF16_F32, modifiers, value, 0.0F))

/* Two floats as the halves of a uint32_t (sm_80). */
#define dw_cvt_f16x2_f32(high, low) dw_cvt_f16x2_f32_explicit(high, low, DW_CVT_RN)
#define dw_cvt_bf16x2_f32(high, low) dw_cvt_bf16x2_f32_explicit(high, low, DW_CVT_RN)
#define dw_cvt_f16x2_f32_explicit(high, low, modifiers)                                            \
    DW_NARROW(DW_CVT_F16X2_F32, modifiers, high, low)
#define dw_cvt_bf16x2_f32_explicit(high, low, modifiers)                                           \
    DW_NARROW(DW_CVT_BF16X2_F32, modifiers, high, low)

/* Two floats, or a pair of f16, as the bytes of a uint16_t (sm_89). These always round to nearest
 * and saturate. */
#define dw_cvt_e4m3x2_f32(high, low) dw_cvt_e4m3x2_f32_explicit(high, low, DW_CVT_RN)
#define dw_cvt_e4m3x2_f16x2(pair) dw_cvt_e4m3x2_f16x2_explicit(pair, DW_CVT_RN)
#define dw_cvt_e5m2x2_f32(high, low) dw_cvt_e5m2x2_f32_explicit(high, low, DW_CVT_RN)
#define dw_cvt_e5m2x2_f16x2(pair) dw_cvt_e5m2x2_f16x2_explicit(pair, DW_CVT_RN)
#define dw_cvt_e4m3x2_f32_explicit(high, low, modifiers)                                           \
    DW_NARROW_TO_FP8(E4M3X2_F32, "e4m3", modifiers, dw_float_as_uint(high), dw_float_as_uint(low))
#define dw_cvt_e4m3x2_f16x2_explicit(pair, modifiers)                                              \
    DW_NARROW_TO_FP8(E4M3X2_F16X2, "e4m3", modifiers, pair, 0)
#define dw_cvt_e5m2x2_f32_explicit(high, low, modifiers)                                           \
    DW_NARROW_TO_FP8(E5M2X2_F32, "e5m2", modifiers, dw_float_as_uint(high), dw_float_as_uint(low))
#define dw_cvt_e5m2x2_f16x2_explicit(pair, modifiers)                                              \
    DW_NARROW_TO_FP8(E5M2X2_F16X2, "e5m2", modifiers, pair, 0)

/* A float as a tf32, in the 19 high bits of a uint32_t (sm_90). It cannot saturate. */
#define dw_cvt_tf32_f32(value) dw_cvt_tf32_f32_explicit(value, DW_CVT_RN)
#define dw_cvt_tf32_f32_explicit(value, modifiers)                                                 \
    (DW_REQUIRE(((modifiers)&DW_CVT_SATFINITE) == 0, "only cvt.rna saturates to tf32"),            \
     DW_NARROW(DW_CVT_TF32_F32, modifiers, value, 0.0F))

/* The same, rounding ties away from zero (sm_80). */
#define dw_cvt_rna_tf32_f32(value) DW_NARROW(DW_CVT_RNA_TF32_F32, 0, value, 0.0F)
#define dw_cvt_rna_satfinite_tf32_f32(value)                                                       \
    DW_NARROW(DW_CVT_RNA_TF32_F32, DW_CVT_SATFINITE, value, 0.0F)

/* Exact widening: to a float (bf16: sm_80), and two fp8 to a pair of f16 (sm_89). */
#define dw_cvt_f32_f16(bits)                                                                       \
    DW_FROM_BITS(0.0F, DW_OPQ(cvt, (DW_CVT_F32_F16, 0), (uint16_t)(bits), 0))
#define dw_cvt_f32_bf16(bits)                                                                      \
    DW_FROM_BITS(0.0F, DW_OPQ(cvt, (DW_CVT_F32_BF16, 0), (uint16_t)(bits), 0))
#define dw_cvt_f16x2_e4m3x2(pair) DW_OPQ(cvt, (DW_CVT_F16X2_E4M3X2, 0), (uint16_t)(pair), 0)
#define dw_cvt_f16x2_e5m2x2(pair) DW_OPQ(cvt, (DW_CVT_F16X2_E5M2X2, 0), (uint16_t)(pair), 0)

/* A float's bits as a uint32_t, and back. */
#define dw_float_as_uint(value) ((uint32_t)DW_TO_BITS(0.0F, value))
#define dw_uint_as_float(bits) DW_FROM_BITS(0.0F, (uint32_t)(bits))

/* The rest of this file is not for direct use. */

#define DW_NARROW(form, modifiers, high, low)                                                      \
    (DW_REQUIRE(DW_IS_BETWEEN(modifiers, 0, 7),                                                    \
                "the modifiers must be a constant of DW_CVT_ flags"),                              \
     DW_OPQ(cvt, (form, modifiers), dw_float_as_uint(high), dw_float_as_uint(low)))

#define DW_NARROW_TO_FP8(form, type, modifiers, a, b)                                              \
    (DW_REQUIRE(((modifiers) & ~(DW_CVT_RELU | DW_CVT_SATFINITE)) == 0,                            \
                type " is rounded to nearest only"),                                               \
     (uint16_t)DW_OPQ(cvt, (DW_CVT_##form, (modifiers) | DW_CVT_SATFINITE), a, b))

#endif

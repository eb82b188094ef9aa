#include "tensor/convert.h"

typedef struct cvt_info {
    const char *name;
    uint32_t min_sm;
    uint32_t elements;
    const dw_float_format *to, *from;
} cvt_info;

static const cvt_info forms[] = {
    [DW_CVT_F16_F32] = {"cvt.f16.f32", 75, 1, &dw_format_f16, &dw_format_f32},
    [DW_CVT_BF16_F32] = {"cvt.bf16.f32", 80, 1, &dw_format_bf16, &dw_format_f32},
    [DW_CVT_F16X2_F32] = {"cvt.f16x2.f32", 80, 2, &dw_format_f16, &dw_format_f32},
    [DW_CVT_BF16X2_F32] = {"cvt.bf16x2.f32", 80, 2, &dw_format_bf16, &dw_format_f32},
    [DW_CVT_E4M3X2_F32] = {"cvt.e4m3x2.f32", 89, 2, &dw_format_e4m3, &dw_format_f32},
    [DW_CVT_E4M3X2_F16X2] = {"cvt.e4m3x2.f16x2", 89, 2, &dw_format_e4m3, &dw_format_f16},
    [DW_CVT_F32_F16] = {"cvt.f32.f16", 75, 1, &dw_format_f32, &dw_format_f16},
    [DW_CVT_F32_BF16] = {"cvt.f32.bf16", 80, 1, &dw_format_f32, &dw_format_bf16},
    [DW_CVT_F16X2_E4M3X2] = {"cvt.f16x2.e4m3x2", 89, 2, &dw_format_f16, &dw_format_e4m3},
    [DW_CVT_E5M2X2_F32] = {"cvt.e5m2x2.f32", 89, 2, &dw_format_e5m2, &dw_format_f32},
    [DW_CVT_E5M2X2_F16X2] = {"cvt.e5m2x2.f16x2", 89, 2, &dw_format_e5m2, &dw_format_f16},
    [DW_CVT_F16X2_E5M2X2] = {"cvt.f16x2.e5m2x2", 89, 2, &dw_format_f16, &dw_format_e5m2},
    [DW_CVT_TF32_F32] = {"cvt.tf32.f32", 90, 1, &dw_format_tf32, &dw_format_f32},
    [DW_CVT_RNA_TF32_F32] = {"cvt.rna.tf32.f32", 80, 1, &dw_format_tf32, &dw_format_f32},
};

enum { RELU_MIN_SM = 80 };

const char *dw_cvt_name(dw_cvt_form form)
{
    return (size_t)form < sizeof forms / sizeof *forms ? forms[form].name : NULL;
}

uint32_t dw_cvt_min_sm(dw_cvt_form form, uint32_t modifiers)
{
    const uint32_t plain = forms[form].min_sm;
    return (modifiers & DW_CVT_RELU) && plain < RELU_MIN_SM ? RELU_MIN_SM : plain;
}

uint32_t dw_convert(const dw_float_format *to, const dw_float_format *from, uint32_t modifiers,
                    uint32_t bits)
{
    const dw_number number = dw_decode(from, bits);
    if (number.kind == DW_NAN) {
        return dw_canonical_nan(to);
    }
    if (number.negative && (modifiers & DW_CVT_RELU)) {
        return 0;
    }
    const uint32_t infinity = dw_infinity(to, number.negative);
    const uint32_t largest = dw_sign_bit(to, number.negative) | to->max_finite;
    const bool saturate = modifiers & DW_CVT_SATFINITE;
    if (number.kind == DW_INFINITE) {
        return saturate ? largest : infinity;
    }
    const dw_rounding rounding = (modifiers & DW_CVT_RZ) ? DW_TOWARD_ZERO : DW_NEAREST_EVEN;
    const uint32_t rounded = dw_round(to, rounding, dw_value_of(from, number));
    return rounded == infinity && (saturate || rounding == DW_TOWARD_ZERO) ? largest : rounded;
}

/* ptxas does this in integers, and steps back from a NaN as it does from an infinity. */
static uint32_t tf32_ties_away(uint32_t bits, bool saturate)
{
    const uint32_t last_place = 1U << DW_TF32_IGNORED_BITS;
    const bool finite = dw_decode(&dw_format_f32, bits).kind == DW_FINITE;
    const uint32_t rounded = (finite ? bits + last_place / 2 : bits) & -last_place;
    const bool steps_back = saturate && dw_decode(&dw_format_f32, rounded).kind != DW_FINITE;
    return steps_back ? rounded - last_place : rounded;
}

uint32_t dw_cvt_compute(dw_cvt_form form, uint32_t modifiers, uint32_t a, uint32_t b)
{
    if (form == DW_CVT_F32_BF16) {
        return a << 16; /* the GPU only moves the bits, so a NaN keeps its sign and payload */
    }
    if (form == DW_CVT_RNA_TF32_F32) {
        return tf32_ties_away(a, modifiers & DW_CVT_SATFINITE);
    }
    const cvt_info *info = &forms[form];
    if (info->elements == 1) {
        const uint32_t result = dw_convert(info->to, info->from, modifiers, a);
        return form == DW_CVT_TF32_F32 ? result << DW_TF32_IGNORED_BITS : result;
    }
    const bool one_register = info->from->bits < 32;
    const uint32_t high = one_register ? a >> info->from->bits : a;
    const uint32_t low = one_register ? a : b;
    return dw_convert(info->to, info->from, modifiers, high) << info->to->bits |
           dw_convert(info->to, info->from, modifiers, low);
}

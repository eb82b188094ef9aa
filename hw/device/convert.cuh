/* Conversions to and from the formats of the tensor cores. Operands and results are bits. */
#ifndef DRYWARP_HW_CONVERT_CUH
#define DRYWARP_HW_CONVERT_CUH

#include "ptx.cuh"

namespace dw_hw
{

enum class cvt { rn, rna, rz, relu, satfinite };
DW_HW_SPELL(cvt::rn, ".rn");
DW_HW_SPELL(cvt::rna, ".rna");
DW_HW_SPELL(cvt::rz, ".rz");
DW_HW_SPELL(cvt::relu, ".relu");
DW_HW_SPELL(cvt::satfinite, ".satfinite");
DW_HW_SPELL(DW_CVT_F16_F32, ".f16.f32");
DW_HW_SPELL(DW_CVT_BF16_F32, ".bf16.f32");
DW_HW_SPELL(DW_CVT_F16X2_F32, ".f16x2.f32");
DW_HW_SPELL(DW_CVT_BF16X2_F32, ".bf16x2.f32");
DW_HW_SPELL(DW_CVT_E4M3X2_F32, ".e4m3x2.f32");
DW_HW_SPELL(DW_CVT_E4M3X2_F16X2, ".e4m3x2.f16x2");
DW_HW_SPELL(DW_CVT_F32_F16, ".f32.f16");
DW_HW_SPELL(DW_CVT_F32_BF16, ".f32.bf16");
DW_HW_SPELL(DW_CVT_F16X2_E4M3X2, ".rn.f16x2.e4m3x2");
DW_HW_SPELL(DW_CVT_E5M2X2_F32, ".e5m2x2.f32");
DW_HW_SPELL(DW_CVT_E5M2X2_F16X2, ".e5m2x2.f16x2");
DW_HW_SPELL(DW_CVT_F16X2_E5M2X2, ".rn.f16x2.e5m2x2");

template <uint32_t Modifiers>
inline constexpr const char *rounding = (Modifiers & DW_CVT_RZ) != 0 ? ptx<cvt::rz> : ptx<cvt::rn>;
template <uint32_t Modifiers>
inline constexpr const char *relu = ptx_if<(Modifiers & DW_CVT_RELU) != 0, cvt::relu>;
template <uint32_t Modifiers>
inline constexpr const char *saturation =
    ptx_if<(Modifiers & DW_CVT_SATFINITE) != 0, cvt::satfinite>;

template <dw_cvt_form Form, uint32_t Modifiers>
DW_HW_FUNCTION uint32_t narrow(uint32_t a, uint32_t b)
{
    constexpr bool is_pair = Form == DW_CVT_F16X2_F32 || Form == DW_CVT_BF16X2_F32;
    std::conditional_t<is_pair, uint32_t, uint16_t> result;
    if constexpr (is_pair) {
        asm("cvt%3%4%5%6 %0, %1, %2;"
            : "=r"(result)
            : "r"(a), "r"(b), "C"(rounding<Modifiers>), "C"(relu<Modifiers>),
              "C"(saturation<Modifiers>), "C"(ptx<Form>));
    } else if constexpr (Form == DW_CVT_E4M3X2_F32 || Form == DW_CVT_E5M2X2_F32) {
        asm("cvt%3%4%5%6 %0, %1, %2;"
            : "=h"(result)
            : "r"(a), "r"(b), "C"(rounding<Modifiers>), "C"(saturation<Modifiers>),
              "C"(relu<Modifiers>), "C"(ptx<Form>));
    } else {
        asm("cvt%2%3%4%5 %0, %1;"
            : "=h"(result)
            : "r"(a), "C"(rounding<Modifiers>), "C"(relu<Modifiers>), "C"(saturation<Modifiers>),
              "C"(ptx<Form>));
    }
    return result;
}

template <dw_cvt_form Form, uint32_t Modifiers>
DW_HW_FUNCTION uint32_t op_cvt(uint32_t a, uint32_t b)
{
    if constexpr (Form == DW_CVT_F32_F16 || Form == DW_CVT_F32_BF16 ||
                  Form == DW_CVT_F16X2_E4M3X2 || Form == DW_CVT_F16X2_E5M2X2) {
        uint32_t wide;
        asm("cvt%2 %0, %1;" : "=r"(wide) : "h"(static_cast<uint16_t>(a)), "C"(ptx<Form>));
        return wide;
    } else if constexpr (Form == DW_CVT_TF32_F32 || Form == DW_CVT_RNA_TF32_F32) {
        uint32_t tf32;
        asm("cvt%2%3%4.tf32.f32 %0, %1;"
            : "=r"(tf32)
            : "r"(a), "C"(Form == DW_CVT_TF32_F32 ? rounding<Modifiers> : ptx<cvt::rna>),
              "C"(relu<Modifiers>), "C"(saturation<Modifiers>));
        return tf32;
    } else {
        return narrow<Form, Modifiers>(a, b);
    }
}

} // namespace dw_hw

#endif

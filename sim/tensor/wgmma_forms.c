/* The forms of wgmma as data. They lie apart from the arithmetic, which the GPU back end lacks. */
#include "tensor/wgmma.h"

#include <limits.h>

enum { FIRST_FORM = DW_WGMMA_F16_F16 };

#define FORM(name, d, a, b)                                                                        \
    [DW_WGMMA_##name - FIRST_FORM] = {DW_ELEMENT_##d, DW_ELEMENT_##a, DW_ELEMENT_##b}

static const dw_wgmma_info forms[] = {
    FORM(F16_F16, F16, F16, F16),         FORM(F16_E4M3_E4M3, F16, E4M3, E4M3),
    FORM(F16_E4M3_E5M2, F16, E4M3, E5M2), FORM(F16_E5M2_E4M3, F16, E5M2, E4M3),
    FORM(F16_E5M2_E5M2, F16, E5M2, E5M2), FORM(F32_F16, F32, F16, F16),
    FORM(F32_BF16, F32, BF16, BF16),      FORM(F32_TF32, F32, TF32, TF32),
    FORM(F32_E4M3_E4M3, F32, E4M3, E4M3), FORM(F32_E4M3_E5M2, F32, E4M3, E5M2),
    FORM(F32_E5M2_E4M3, F32, E5M2, E4M3), FORM(F32_E5M2_E5M2, F32, E5M2, E5M2),
    FORM(S32_S8_S8, S32, S8, S8),         FORM(S32_S8_U8, S32, S8, U8),
    FORM(S32_U8_S8, S32, U8, S8),         FORM(S32_U8_U8, S32, U8, U8),
    FORM(S32_B1_AND_POPC, S32, B1, B1),
};

const dw_wgmma_info *dw_wgmma_describe(dw_wgmma_form form)
{
    return DW_WGMMA_IS_FORM(form) ? &forms[form - FIRST_FORM] : NULL;
}

uint32_t dw_wgmma_k(dw_wgmma_form form)
{
    return sizeof(dw_line) * CHAR_BIT / dw_elements[forms[form - FIRST_FORM].a].bits;
}

#include "tensor/element.h"

#define ELEMENT(type, name, format, is_signed)                                                     \
    [type] = {name, format, DW_ELEMENT_BITS(type), is_signed}

const dw_element_info dw_elements[] = {
    ELEMENT(DW_ELEMENT_F16, "f16", &dw_format_f16, true),
    ELEMENT(DW_ELEMENT_BF16, "bf16", &dw_format_bf16, true),
    ELEMENT(DW_ELEMENT_TF32, "tf32", &dw_format_tf32, true),
    ELEMENT(DW_ELEMENT_E4M3, "e4m3", &dw_format_e4m3, true),
    ELEMENT(DW_ELEMENT_E5M2, "e5m2", &dw_format_e5m2, true),
    ELEMENT(DW_ELEMENT_S8, "s8", NULL, true),
    ELEMENT(DW_ELEMENT_U8, "u8", NULL, false),
    ELEMENT(DW_ELEMENT_S4, "s4", NULL, true),
    ELEMENT(DW_ELEMENT_U4, "u4", NULL, false),
    ELEMENT(DW_ELEMENT_B1, "b1", NULL, false),
    ELEMENT(DW_ELEMENT_F32, "f32", &dw_format_f32, true),
    ELEMENT(DW_ELEMENT_S32, "s32", NULL, true),
    ELEMENT(DW_ELEMENT_F64, "f64", NULL, true),
};

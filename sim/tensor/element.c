#include "tensor/element.h"

const dw_element_info dw_elements[] = {
    [DW_ELEMENT_F16] = {"f16", &dw_format_f16, 16, true},
    [DW_ELEMENT_BF16] = {"bf16", &dw_format_bf16, 16, true},
    [DW_ELEMENT_TF32] = {"tf32", &dw_format_tf32, 32, true},
    [DW_ELEMENT_E4M3] = {"e4m3", &dw_format_e4m3, 8, true},
    [DW_ELEMENT_E5M2] = {"e5m2", &dw_format_e5m2, 8, true},
    [DW_ELEMENT_S8] = {"s8", NULL, 8, true},
    [DW_ELEMENT_U8] = {"u8", NULL, 8, false},
    [DW_ELEMENT_S4] = {"s4", NULL, 4, true},
    [DW_ELEMENT_U4] = {"u4", NULL, 4, false},
    [DW_ELEMENT_B1] = {"b1", NULL, 1, false},
    [DW_ELEMENT_F32] = {"f32", &dw_format_f32, 32, true},
    [DW_ELEMENT_S32] = {"s32", NULL, 32, true},
    [DW_ELEMENT_F64] = {"f64", NULL, 64, true},
};

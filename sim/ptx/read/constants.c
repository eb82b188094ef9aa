#include "ptx/read/constants.h"

static double value_of(const dw_ptx_operand *constant)
{
    const uint32_t narrow = (uint32_t)constant->bits;
    float single = 0;
    double value = (double)(int64_t)constant->bits;
    if (constant->kind == DW_PTX_SINGLE) {
        memcpy(&single, &narrow, sizeof single);
        value = single;
    } else if (constant->kind == DW_PTX_DOUBLE) {
        memcpy(&value, &constant->bits, sizeof value);
    }
    return value;
}

bool dw_ptx_constant_bits(const dw_ptx_operand *constant, dw_ptx_type type, uint64_t *bits)
{
    const uint32_t own_bits = constant->kind == DW_PTX_SINGLE ? 32 : 64;
    *bits = constant->bits;
    if (type == DW_PTX_F64 && constant->kind != DW_PTX_DOUBLE) {
        const double value = value_of(constant);
        memcpy(bits, &value, sizeof value);
        return true;
    }
    if (type == DW_PTX_F32 && constant->kind != DW_PTX_SINGLE) {
        const float value = (float)value_of(constant);
        uint32_t narrow = 0;
        memcpy(&narrow, &value, sizeof narrow);
        *bits = narrow;
        return true;
    }
    return constant->kind == DW_PTX_INTEGER || dw_ptx_types[type].bits == own_bits;
}

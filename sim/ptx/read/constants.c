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

fenv_t dw_use_default_floats(void)
{
    fenv_t previous;
    (void)fegetenv(&previous);
    (void)fesetenv(FE_DFL_ENV);
    return previous;
}

static void convert(const dw_ptx_operand *constant, dw_ptx_type type, uint64_t *bits)
{
    const fenv_t previous = dw_use_default_floats();
    const double value = value_of(constant);
    if (type == DW_PTX_F64) {
        memcpy(bits, &value, sizeof value);
    } else {
        const float single = (float)value;
        uint32_t narrow = 0;
        memcpy(&narrow, &single, sizeof narrow);
        *bits = narrow;
    }
    (void)fesetenv(&previous);
}

bool dw_ptx_constant_bits(const dw_ptx_operand *constant, dw_ptx_type type, uint64_t *bits)
{
    const uint32_t own_bits = constant->kind == DW_PTX_SINGLE ? 32 : 64;
    *bits = constant->bits;
    if ((type == DW_PTX_F64 && constant->kind != DW_PTX_DOUBLE) ||
        (type == DW_PTX_F32 && constant->kind != DW_PTX_SINGLE)) {
        convert(constant, type, bits);
        return true;
    }
    return constant->kind == DW_PTX_INTEGER || dw_ptx_types[type].bits == own_bits;
}

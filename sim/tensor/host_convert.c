/* The conversions that host.h offers to host code. */
#include "tensor/convert.h"

#include <drywarp/host.h>

typedef union float_bits {
    float value;
    uint32_t bits;
} float_bits;

static uint32_t narrow(const dw_float_format *to, uint32_t modifiers, float value)
{
    return dw_convert(to, &dw_format_f32, modifiers, (float_bits){.value = value}.bits);
}

static float widen(const dw_float_format *from, uint32_t bits)
{
    return (float_bits){.bits = dw_convert(&dw_format_f32, from, DW_CVT_RN, bits)}.value;
}

uint16_t dw_f16_from_float(float value)
{
    return (uint16_t)narrow(&dw_format_f16, DW_CVT_RN, value);
}

uint16_t dw_bf16_from_float(float value)
{
    return (uint16_t)narrow(&dw_format_bf16, DW_CVT_RN, value);
}

uint8_t dw_e4m3_from_float(float value)
{
    return (uint8_t)narrow(&dw_format_e4m3, DW_CVT_SATFINITE, value);
}

uint8_t dw_e5m2_from_float(float value)
{
    return (uint8_t)narrow(&dw_format_e5m2, DW_CVT_SATFINITE, value);
}

uint32_t dw_tf32_from_float(float value)
{
    return narrow(&dw_format_tf32, DW_CVT_RN, value) << DW_TF32_IGNORED_BITS;
}

float dw_float_from_f16(uint16_t bits)
{
    return widen(&dw_format_f16, bits);
}

float dw_float_from_bf16(uint16_t bits)
{
    return widen(&dw_format_bf16, bits);
}

float dw_float_from_e4m3(uint8_t bits)
{
    return widen(&dw_format_e4m3, bits);
}

float dw_float_from_e5m2(uint8_t bits)
{
    return widen(&dw_format_e5m2, bits);
}

float dw_float_from_tf32(uint32_t bits)
{
    return widen(&dw_format_tf32, bits >> DW_TF32_IGNORED_BITS);
}

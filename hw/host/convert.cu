/* The host's conversions, from CUDA's own headers. */
#include <drywarp/host.h>

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>

#include <math.h>
#include <string.h>

/* CUDA converts to tf32 only on the device. */
constexpr uint32_t tf32_ignored = 0x1FFF;

uint16_t dw_f16_from_float(float value)
{
    return __half_raw(__float2half_rn(value)).x;
}

uint16_t dw_bf16_from_float(float value)
{
    return __nv_bfloat16_raw(__float2bfloat16_rn(value)).x;
}

uint8_t dw_e4m3_from_float(float value)
{
    return __nv_cvt_float_to_fp8(value, __NV_SATFINITE, __NV_E4M3);
}

uint8_t dw_e5m2_from_float(float value)
{
    return __nv_cvt_float_to_fp8(value, __NV_SATFINITE, __NV_E5M2);
}

uint32_t dw_tf32_from_float(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    const uint32_t odd = (bits & (tf32_ignored + 1)) != 0;
    return (isnan(value) ? INT32_MAX : bits + tf32_ignored / 2 + odd) & ~tf32_ignored;
}

float dw_float_from_f16(uint16_t bits)
{
    return __half2float(__half_raw{bits});
}

float dw_float_from_bf16(uint16_t bits)
{
    return __bfloat162float(__nv_bfloat16_raw{bits});
}

float dw_float_from_e4m3(uint8_t bits)
{
    return __half2float(__nv_cvt_fp8_to_halfraw(bits, __NV_E4M3));
}

float dw_float_from_e5m2(uint8_t bits)
{
    return __half2float(__nv_cvt_fp8_to_halfraw(bits, __NV_E5M2));
}

float dw_float_from_tf32(uint32_t bits)
{
    bits &= ~tf32_ignored;
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* What the files of the NEON path share. A vector holds four lines: half of a panel. */
#ifndef DRYWARP_TENSOR_NEON_H
#define DRYWARP_TENSOR_NEON_H

#include "tensor/vector.h"

#include <arm_neon.h>

enum { DW_NEON_LANES = 4 };

/* Stand-ins for exponents. A product with a zero lies below DW_NEON_ZERO_EXPONENT / 2, and one with
 * an infinity or a NaN, even times zero, above every real exponent. */
enum { DW_NEON_ZERO_EXPONENT = -1024, DW_NEON_SPECIAL_EXPONENT = 4096 };

enum { DW_NEON_FRACTION_BITS = 23, DW_NEON_BIAS = 127 };

/* Of exponents from -126 to 127. */
static inline float32x4_t dw_neon_power_of_two(int32x4_t exponent)
{
    const int32x4_t biased = vaddq_s32(exponent, vdupq_n_s32(DW_NEON_BIAS));
    return vreinterpretq_f32_s32(vshlq_n_s32(biased, DW_NEON_FRACTION_BITS));
}

/* The floats' exponents, but no less than `least` unless they are zeros. */
static inline int32x4_t dw_neon_exponent(float32x4_t value, int32_t least)
{
    const uint32x4_t unsigned_bits = vshlq_n_u32(vreinterpretq_u32_f32(value), 1);
    const int32x4_t biased =
        vreinterpretq_s32_u32(vshrq_n_u32(unsigned_bits, DW_NEON_FRACTION_BITS + 1));
    const int32x4_t exponent =
        vmaxq_s32(vsubq_s32(biased, vdupq_n_s32(DW_NEON_BIAS)), vdupq_n_s32(least));
    return vbslq_s32(vceqzq_u32(unsigned_bits), vdupq_n_s32(DW_NEON_ZERO_EXPONENT), exponent);
}

void dw_neon_decode(const dw_product_rules *rules, dw_panel *panel);

extern const dw_vector_path dw_neon_path;

#endif

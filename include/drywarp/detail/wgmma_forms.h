/* The forms of wgmma, and what both back ends must know of them. Not for direct use.
 * Compiled programs hold these numbers, so they never change. */
#ifndef DRYWARP_DETAIL_WGMMA_FORMS_H
#define DRYWARP_DETAIL_WGMMA_FORMS_H

#include <drywarp/swizzle.h>
#include <drywarp/types.h>

/* The types of D, A and B. k is 32 bytes' worth of A's type. */
typedef enum dw_wgmma_form {
    DW_WGMMA_F16_F16 = 256,
    DW_WGMMA_F16_E4M3_E4M3,
    DW_WGMMA_F16_E4M3_E5M2,
    DW_WGMMA_F16_E5M2_E4M3,
    DW_WGMMA_F16_E5M2_E5M2,
    DW_WGMMA_F32_F16,
    DW_WGMMA_F32_BF16,
    DW_WGMMA_F32_TF32,
    DW_WGMMA_F32_E4M3_E4M3,
    DW_WGMMA_F32_E4M3_E5M2,
    DW_WGMMA_F32_E5M2_E4M3,
    DW_WGMMA_F32_E5M2_E5M2,
    DW_WGMMA_S32_S8_S8,
    DW_WGMMA_S32_S8_U8,
    DW_WGMMA_S32_U8_S8,
    DW_WGMMA_S32_U8_U8,
    DW_WGMMA_S32_B1_AND_POPC
} dw_wgmma_form;

/* Modifiers, joined with `|`. */
enum {
    DW_WGMMA_NEGATE_A = 1, /* floating-point forms */
    DW_WGMMA_NEGATE_B = 2,
    DW_WGMMA_TRANSPOSE_A = 4, /* M-major; f16 and bf16 in shared memory */
    DW_WGMMA_TRANSPOSE_B = 8, /* N-major; the same */
    DW_WGMMA_SATFINITE = 16,  /* 8-bit integers: the sum saturates instead of wrapping */
    DW_WGMMA_SPARSE = 32      /* wgmma.mma_async.sp, which is refused */
};

#define DW_WGMMA_IS_FORM(form) DW_IS_BETWEEN(form, DW_WGMMA_F16_F16, DW_WGMMA_S32_B1_AND_POPC)
#define DW_WGMMA_GIVES_F16(form) DW_IS_BETWEEN(form, DW_WGMMA_F16_F16, DW_WGMMA_F16_E5M2_E5M2)
#define DW_WGMMA_GIVES_S32(form) DW_IS_BETWEEN(form, DW_WGMMA_S32_S8_S8, DW_WGMMA_S32_B1_AND_POPC)
#define DW_WGMMA_TAKES_16_BITS(form)                                                               \
    (DW_IS(form, DW_WGMMA_F16_F16) || DW_IS_BETWEEN(form, DW_WGMMA_F32_F16, DW_WGMMA_F32_BF16))

#define DW_WGMMA_D_REGISTERS(form, n) ((n) >> (1 + DW_WGMMA_GIVES_F16(form)))
#define DW_WGMMA_HAS_N(form, n)                                                                    \
    (DW_IS_BETWEEN(n, 8, 256) && (int)(n) % (8 << (DW_WGMMA_GIVES_S32(form) && (int)(n) > 32)) == 0)

/* The modifiers that a form takes with A in shared memory. */
#define DW_WGMMA_MODIFIERS(form)                                                                   \
    (!DW_WGMMA_GIVES_S32(form) * (DW_WGMMA_NEGATE_A | DW_WGMMA_NEGATE_B) |                         \
     DW_WGMMA_TAKES_16_BITS(form) * (DW_WGMMA_TRANSPOSE_A | DW_WGMMA_TRANSPOSE_B) |                \
     DW_IS_BETWEEN(form, DW_WGMMA_S32_S8_S8, DW_WGMMA_S32_U8_U8) * DW_WGMMA_SATFINITE)

/* A descriptor holds addresses and offsets as 14 bits, in units of 16 bytes. */
enum {
    DW_DESCRIPTOR_UNIT = 16,
    DW_DESCRIPTOR_FIELD = 0x3FFF,
    DW_DESCRIPTOR_LEADING_SHIFT = 16,
    DW_DESCRIPTOR_STRIDE_SHIFT = 32,
    DW_DESCRIPTOR_BASE_OFFSET_SHIFT = 49,
    DW_DESCRIPTOR_BASE_OFFSET_FIELD = 7,
    DW_DESCRIPTOR_SWIZZLE_SHIFT = 62
};

DW_INLINE uint64_t dw_descriptor_field(uint32_t bytes)
{
    return bytes / DW_DESCRIPTOR_UNIT & DW_DESCRIPTOR_FIELD;
}

DW_INLINE uint64_t dw_descriptor_of(uint32_t start, uint32_t leading_bytes, uint32_t stride_bytes,
                                    dw_swizzle swizzle, uint32_t base_offset)
{
    const uint64_t mode = swizzle == DW_SWIZZLE_128  ? 1U
                          : swizzle == DW_SWIZZLE_64 ? 2U
                          : swizzle == DW_SWIZZLE_32 ? 3U
                                                     : 0U;
    const uint64_t base = base_offset & DW_DESCRIPTOR_BASE_OFFSET_FIELD;
    return dw_descriptor_field(start) |
           dw_descriptor_field(leading_bytes) << DW_DESCRIPTOR_LEADING_SHIFT |
           dw_descriptor_field(stride_bytes) << DW_DESCRIPTOR_STRIDE_SHIFT |
           base << DW_DESCRIPTOR_BASE_OFFSET_SHIFT | mode << DW_DESCRIPTOR_SWIZZLE_SHIFT;
}

/* Only the low word changes, which saves a GPU the carry. */
DW_INLINE uint64_t dw_descriptor_moved(uint64_t descriptor, int32_t bytes)
{
    const uint32_t low = (uint32_t)descriptor + (uint32_t)(bytes / DW_DESCRIPTOR_UNIT);
    return descriptor >> 32 << 32 | low;
}

typedef enum dw_setmaxnreg_action { DW_SETMAXNREG_INC, DW_SETMAXNREG_DEC } dw_setmaxnreg_action;

#endif

/* The checks behind wgmma.h's macros, and the emulator's operations. Not for direct use. */
#ifndef DRYWARP_DETAIL_WGMMA_OPS_H
#define DRYWARP_DETAIL_WGMMA_OPS_H

#include <drywarp/detail/backend.h>
#include <drywarp/detail/wgmma_forms.h>

/* Nothing is known of what a pointer points to. */
#define DW_HOLDS_REGISTERS(array, count)                                                           \
    (sizeof(__typeof__(array)) == sizeof(void *) ||                                                \
     sizeof(__typeof__(array)) >= sizeof(uint32_t) * (size_t)(count))

#define DW_WGMMA_ACCUMULATOR_TYPE(form)                                                            \
    (DW_WGMMA_GIVES_F16(form) ? DW_TYPE_U32 : DW_WGMMA_GIVES_S32(form) ? DW_TYPE_S32 : DW_TYPE_F32)

#define DW_REQUIRE_WGMMA(form, n, d, modifiers)                                                    \
    (DW_REQUIRE(DW_WGMMA_IS_FORM(form), "the form must be a DW_WGMMA_ constant"),                  \
     DW_REQUIRE(DW_WGMMA_HAS_N(form, n),                                                           \
                "n is a constant multiple of 8 up to 256; for integers, of 16 beyond 32"),         \
     DW_REQUIRE(((int)(modifiers)&DW_WGMMA_SPARSE) == 0, "wgmma.mma_async.sp is not supported"),   \
     DW_REQUIRE(((int)(modifiers) & ~(DW_WGMMA_MODIFIERS(form) | DW_WGMMA_SPARSE)) == 0,           \
                "only floats can be negated, 16-bit ones transposed, and 8-bit integers "          \
                "saturated"),                                                                      \
     DW_REQUIRE(DW_IS(DW_TYPE_OF(*(d)), DW_WGMMA_ACCUMULATOR_TYPE(form)),                          \
                "accumulators are float for f32, int32_t for s32 and uint32_t for f16"),           \
     DW_REQUIRE(DW_HOLDS_REGISTERS(d, DW_WGMMA_D_REGISTERS(form, n)),                              \
                "the array is too short for the accumulators of this n"))

#define DW_IS_REGISTER_COUNT(registers)                                                            \
    (DW_IS_BETWEEN(registers, 24, 256) && (int)(registers) % 8 == 0)
#define DW_REQUIRE_REGISTER_COUNT(registers)                                                       \
    DW_REQUIRE(DW_IS_REGISTER_COUNT(registers),                                                    \
               "setmaxnreg takes a constant multiple of 8 from 24 to 256")

#ifndef __CUDACC__
DW_API bool dw_op_target_has_wgmma(const dw_site *site);
DW_API void dw_op_wgmma_fence(const dw_site *site);
DW_API void dw_op_wgmma_commit_group(const dw_site *site);
DW_API void dw_op_wgmma_wait_group(const dw_site *site, uint32_t newest);
DW_API void dw_op_wgmma_ss(const dw_site *site, dw_wgmma_form form, uint32_t n, uint32_t modifiers,
                           void *d, uint64_t a, uint64_t b, bool scale_d);
DW_API void dw_op_wgmma_rs(const dw_site *site, dw_wgmma_form form, uint32_t n, uint32_t modifiers,
                           void *d, const uint32_t *a, uint64_t b, bool scale_d);
DW_API uint64_t dw_op_wgmma_descriptor(const dw_site *site, dw_address start,
                                       uint32_t leading_bytes, uint32_t stride_bytes,
                                       dw_swizzle swizzle, uint32_t base_offset);
DW_API uint64_t dw_op_wgmma_descriptor_advance(const dw_site *site, uint64_t descriptor,
                                               int32_t bytes);
DW_API void dw_op_setmaxnreg(const dw_site *site, dw_setmaxnreg_action action, uint32_t registers);

/* The emulator's compiler cannot move an access across an API call. */
DW_INLINE void dw_op_wgmma_pin(const dw_site *site, uint32_t count, void *registers)
{
    (void)site;
    (void)count;
    (void)registers;
}
#endif

#endif

/* Warpgroup matrix multiplication (sm_90a). PTX ISA: wgmma.mma_async, wgmma.fence,
 * wgmma.commit_group, wgmma.wait_group, setmaxnreg.
 *
 * A warpgroup is four warps from a rank that is divisible by 4. All its 128 threads must make the
 * same calls, with the same descriptors. Below, w is the warp within it, g is lane / 4 and t is
 * lane % 4.
 *
 *     float d[DW_WGMMA_ACCUMULATORS(DW_WGMMA_F32_F16, 128)];
 *     const uint64_t a = dw_wgmma_descriptor(tile_a, 0, 1024, DW_SWIZZLE_128);
 *     const uint64_t b = dw_wgmma_descriptor(tile_b, 0, 1024, DW_SWIZZLE_128);
 *     dw_wgmma_fence();
 *     for (int32_t k = 0; k < 4; k++) {
 *         dw_wgmma_ss(DW_WGMMA_F32_F16, 128, d, dw_wgmma_descriptor_advance(a, 32 * k),
 *                     dw_wgmma_descriptor_advance(b, 32 * k), k > 0);
 *     }
 *     dw_wgmma_commit_group();
 *     dw_wgmma_wait_group(0);
 *     dw_wgmma_pin(d, 64);
 *
 * Until a wait covers a wgmma, nobody may touch its registers or overwrite its shared operands.
 * It reads those through the async proxy, so ordinary stores to them need dw_fence_proxy_async. */
#ifndef DRYWARP_WGMMA_H
#define DRYWARP_WGMMA_H

#include <drywarp/detail/wgmma_ops.h>

#define DW_WARPGROUP_SIZE 128U

/* Whether the target is sm_90a, which dw_target_sm() cannot tell from sm_90. On a GPU it is known
 * at compile time, so a branch on it keeps what follows out of the code for other targets. */
#define dw_target_has_wgmma() DW_OP0(target_has_wgmma)

/* The length of a thread's array `d`. */
#define DW_WGMMA_ACCUMULATORS(form, n) DW_WGMMA_D_REGISTERS(form, n)

/* Starts D = A * B + D, or D = A * B if `scale_d` is false. A is 64 by k, and B is k by n.
 *
 *     form                                k     d holds
 *     DW_WGMMA_F32_F16, _F32_BF16         16    float
 *     DW_WGMMA_F32_TF32                   8     float
 *     DW_WGMMA_F32_E4M3_E5M2, any mix     32    float
 *     DW_WGMMA_F16_F16                    16    uint32_t, each with two f16
 *     DW_WGMMA_F16_E4M3_E5M2, any mix     32    the same
 *     DW_WGMMA_S32_S8_U8, any mix         32    int32_t
 *     DW_WGMMA_S32_B1_AND_POPC            256   int32_t
 *
 * `n` is a constant multiple of 8 up to 256; for the s32 forms, of 16 beyond 32. Element i of `d`
 * is row 16w + g + 8(i / 2 % 2), column 8(i / 4) + 2t + i % 2.
 *
 * `b` is a descriptor. So is `a` in the ss form. In the rs form it is uint32_t[4]: with e elements
 * to a register, register r holds row 16w + g + 8(r % 2) from k = e(t + 4(r / 2)).
 *
 * `modifiers` is a constant: 0, or DW_WGMMA_NEGATE_A and _B (floats), DW_WGMMA_TRANSPOSE_A and _B
 * (f16 and bf16 in shared memory) and DW_WGMMA_SATFINITE (8-bit integers), joined with `|`. */
#define dw_wgmma_ss(form, n, d, a, b, scale_d) dw_wgmma_ss_explicit(form, n, d, a, b, scale_d, 0)
#define dw_wgmma_rs(form, n, d, a, b, scale_d) dw_wgmma_rs_explicit(form, n, d, a, b, scale_d, 0)
#define dw_wgmma_ss_explicit(form, n, d, a, b, scale_d, modifiers)                                 \
    (DW_REQUIRE_WGMMA(form, n, d, modifiers),                                                      \
     DW_OPQ(wgmma_ss, (form, n, modifiers), d, a, b, scale_d))
#define dw_wgmma_rs_explicit(form, n, d, a, b, scale_d, modifiers)                                 \
    (DW_REQUIRE_WGMMA(form, n, d, modifiers),                                                      \
     DW_REQUIRE(((int)(modifiers)&DW_WGMMA_TRANSPOSE_A) == 0,                                      \
                "A in registers cannot be transposed"),                                            \
     DW_REQUIRE(DW_IS(DW_TYPE_OF(*(a)), DW_TYPE_U32) && DW_HOLDS_REGISTERS(a, 4),                  \
                "A in registers is uint32_t[4]"),                                                  \
     DW_OPQ(wgmma_rs, (form, n, modifiers), d, a, b, scale_d))

/* Needed before the first wgmma, and between any other access to its registers and a wgmma. Those
 * of one shape may follow each other on one `d` without it. It does not order shared memory. */
#define dw_wgmma_fence() DW_OP0(wgmma_fence)

/* Closes a group, possibly empty, of the uncommitted wgmma. */
#define dw_wgmma_commit_group() DW_OP0(wgmma_commit_group)

/* Completes the groups but for the `newest` last ones, a constant. */
#define dw_wgmma_wait_group(newest)                                                                \
    (DW_REQUIRE((int)(newest) >= 0, "wgmma.wait_group takes a constant of 0 or more"),             \
     DW_OPQ0(wgmma_wait_group, (newest)))

/* Keeps nvcc from moving the uses of an array of `count` registers, a constant, across this point.
 * Call it before the fence and after the wait. It is neither an instruction nor an access. */
#define dw_wgmma_pin(registers, count)                                                             \
    (DW_REQUIRE(sizeof(*(registers)) == 4 && (int)(count) > 0 &&                                   \
                    DW_HOLDS_REGISTERS(registers, count),                                          \
                "dw_wgmma_pin takes an array of at least `count` 32-bit registers"),               \
     DW_OPQ(wgmma_pin, (count), registers))

/* The uint64_t descriptor of a matrix at the address `start` of the CTA's shared memory. That and
 * both offsets are multiples of 16. With W the swizzle's width, and a "row" one m or n:
 *
 *                             next row   next 8 rows     along k
 *     K-major, swizzled       W          stride_bytes    contiguous
 *     K-major, no swizzle     16         stride_bytes    next 16 bytes: leading_bytes
 *
 *                             next k     next 8 k        along m or n
 *     transposed, swizzled    W          stride_bytes    next W bytes: leading_bytes
 *     transposed, no swizzle  16         leading_bytes   next 16 bytes: stride_bytes
 *
 * A swizzle's pattern repeats every 8W bytes. `base_offset` is 0 if it starts at a multiple of
 * that, as a tensor copy's always does, and otherwise bits 7 to 9 of the address where it starts.
 */
#define dw_wgmma_descriptor(start, leading_bytes, stride_bytes, swizzle)                           \
    dw_wgmma_descriptor_explicit(start, leading_bytes, stride_bytes, swizzle, 0)
#define dw_wgmma_descriptor_explicit(start, leading_bytes, stride_bytes, swizzle, base_offset)     \
    DW_OP(wgmma_descriptor, DW_ADDRESS(start), leading_bytes, stride_bytes, swizzle, base_offset)

/* The descriptor with its start moved by `bytes`, an int32_t multiple of 16. */
#define dw_wgmma_descriptor_advance(descriptor, bytes)                                             \
    DW_OP(wgmma_descriptor_advance, descriptor, bytes)

/* Raises or lowers the registers of each thread of the warpgroup to a constant multiple of 8, from
 * 24 to 256. inc blocks until other warps of the CTA have given up enough. The warpgroup must
 * synchronise between two such calls. The kernel must say how many registers its threads start
 * with, as DW_KERNEL_MAXNREG does. */
#define dw_setmaxnreg_inc(registers)                                                               \
    (DW_REQUIRE_REGISTER_COUNT(registers), DW_OPQ0(setmaxnreg, (DW_SETMAXNREG_INC, registers)))
#define dw_setmaxnreg_dec(registers)                                                               \
    (DW_REQUIRE_REGISTER_COUNT(registers), DW_OPQ0(setmaxnreg, (DW_SETMAXNREG_DEC, registers)))

#endif

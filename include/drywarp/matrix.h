/* Tensor-core fragments. PTX ISA: ldmatrix, stmatrix, movmatrix, mma.
 *
 * All 32 lanes of the warp must reach the same call. Below, g is lane / 4 and t is lane % 4. */
#ifndef DRYWARP_MATRIX_H
#define DRYWARP_MATRIX_H

#include <drywarp/detail/backend.h>

/* Loads 1, 2 or 4 matrices of 8 by 8 16-bit elements from the CTA's shared memory into as many
 * uint32_t `registers`. Lane 8j + r gives the address of row r of matrix j, aligned to 16 bytes.
 * Register j receives row g, columns 2t and 2t + 1; with trans, column g, rows 2t and 2t + 1.
 * On sm_75 the unused lanes' addresses must be valid too. */
#define dw_ldmatrix_x1(registers, row) DW_OPQ(ldmatrix, (1, false), registers, DW_ADDRESS(row))
#define dw_ldmatrix_x2(registers, row) DW_OPQ(ldmatrix, (2, false), registers, DW_ADDRESS(row))
#define dw_ldmatrix_x4(registers, row) DW_OPQ(ldmatrix, (4, false), registers, DW_ADDRESS(row))
#define dw_ldmatrix_x1_trans(registers, row) DW_OPQ(ldmatrix, (1, true), registers, DW_ADDRESS(row))
#define dw_ldmatrix_x2_trans(registers, row) DW_OPQ(ldmatrix, (2, true), registers, DW_ADDRESS(row))
#define dw_ldmatrix_x4_trans(registers, row) DW_OPQ(ldmatrix, (4, true), registers, DW_ADDRESS(row))

/* Stores matrices from the registers that ldmatrix would load them into (sm_90). */
#define dw_stmatrix_x1(row, registers) DW_OPQ(stmatrix, (1, false), DW_ADDRESS(row), registers)
#define dw_stmatrix_x2(row, registers) DW_OPQ(stmatrix, (2, false), DW_ADDRESS(row), registers)
#define dw_stmatrix_x4(row, registers) DW_OPQ(stmatrix, (4, false), DW_ADDRESS(row), registers)
#define dw_stmatrix_x1_trans(row, registers) DW_OPQ(stmatrix, (1, true), DW_ADDRESS(row), registers)
#define dw_stmatrix_x2_trans(row, registers) DW_OPQ(stmatrix, (2, true), DW_ADDRESS(row), registers)
#define dw_stmatrix_x4_trans(row, registers) DW_OPQ(stmatrix, (4, true), DW_ADDRESS(row), registers)

/* Transposes one such matrix: takes the lane's uint32_t of it, and returns that of the result. */
#define dw_movmatrix_trans(fragment) DW_OP(movmatrix, fragment)

/* D = A * B + C, as mma.sync.aligned. `form` is a constant such as DW_MMA_M16N8K32_S32_S8_U8: the
 * shape, D's type, A's, and B's if it differs. detail/mma_forms.h lists all, with their targets.
 *
 * The operands are arrays, each a 32nd of its matrix; `d` and `c` may be one. `a` and `b` are
 * uint32_t, packed from the low bits up, or double. `d` and `c` are float, int32_t, double, or
 * uint32_t that hold two f16 each. Their element i is row g + 8(i / 2), column 2t + i % 2. With e
 * elements to a register, register r of `a` holds row g + 8(r % 2) from k = e(t + 4(r / 2)), and
 * of `b` column g from k = e(t + 4r).
 *
 * m8n8k4 with f16 factors is four products, with uint32_t a[2], b[2] and eight elements of C and
 * D: see docs/tensor-cores.md. The sparse forms, dw_mma_sp, do not compile. */
#define dw_mma_sync(form, d, a, b, c)                                                              \
    (DW_REQUIRE(DW_IS_BETWEEN(form, 0, DW_MMA_FORM_COUNT - 1),                                     \
                "the form must be a DW_MMA_ constant"),                                            \
     DW_REQUIRE(DW_IS(DW_TYPE_OF(*(d)), DW_MMA_D_TYPE(form)) &&                                    \
                    DW_IS(DW_TYPE_OF(*(c)), DW_MMA_C_TYPE(form)),                                  \
                "this mma takes accumulators of another type"),                                    \
     DW_REQUIRE(DW_IS(DW_TYPE_OF(*(a)), DW_MMA_FACTOR_TYPE(form)) &&                               \
                    DW_IS(DW_TYPE_OF(*(b)), DW_MMA_FACTOR_TYPE(form)),                             \
                "this mma takes factors of another type"),                                         \
     DW_OPQ(mma_sync, (form), d, a, b, c))

/* The common forms by name. `d` and `c` are float[4] unless noted. */

/* uint32_t a[2], b[1] (sm_75; bf16: sm_80). */
#define dw_mma_m16n8k8_f32_f16(d, a, b, c) dw_mma_sync(DW_MMA_M16N8K8_F32_F16, d, a, b, c)
#define dw_mma_m16n8k8_f32_bf16(d, a, b, c) dw_mma_sync(DW_MMA_M16N8K8_F32_BF16, d, a, b, c)

/* uint32_t a[4], b[2] (sm_80). With f16 accumulators, uint32_t d[2]; with s32, int32_t d[4]. */
#define dw_mma_m16n8k8_f32_tf32(d, a, b, c) dw_mma_sync(DW_MMA_M16N8K8_F32_TF32, d, a, b, c)
#define dw_mma_m16n8k16_f16_f16(d, a, b, c) dw_mma_sync(DW_MMA_M16N8K16_F16_F16, d, a, b, c)
#define dw_mma_m16n8k32_s32_s8(d, a, b, c) dw_mma_sync(DW_MMA_M16N8K32_S32_S8, d, a, b, c)
#define dw_mma_m16n8k16_f32_f16(d, a, b, c) DW_OPQ(mma, (DW_MMA_M16N8K16_F32_F16), d, a, b, c)
#define dw_mma_m16n8k16_f32_bf16(d, a, b, c) DW_OPQ(mma, (DW_MMA_M16N8K16_F32_BF16), d, a, b, c)

/* uint32_t a[2], b[1] (sm_89). */
#define dw_mma_m16n8k16_f32_e4m3(d, a, b, c) DW_OPQ(mma, (DW_MMA_M16N8K16_F32_E4M3), d, a, b, c)

/* uint32_t a[4], b[2] (sm_89). The last runs k 0-15 and then k 16-31 as m16n8k16, which rounds
 * differently. */
#define dw_mma_m16n8k32_f32_e5m2(d, a, b, c) dw_mma_sync(DW_MMA_M16N8K32_F32_E5M2, d, a, b, c)
#define dw_mma_m16n8k32_f32_e4m3(d, a, b, c) DW_OPQ(mma, (DW_MMA_M16N8K32_F32_E4M3), d, a, b, c)
#define dw_mma_m16n8k32_f32_e4m3_as_two_k16(d, a, b, c)                                            \
    DW_OPQ(mma, (DW_MMA_M16N8K32_F32_E4M3_AS_TWO_K16), d, a, b, c)

#endif

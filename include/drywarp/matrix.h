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

/* D = A * B + C, as mma.sync.aligned.row.col. `d` and `c` are float[4] and may be one array:
 * element i is row g + 8(i / 2), column 2t + i % 2. With e elements to a register, register r
 * of `a` holds row g + 8(r % 2) from k = e(t + 4(r / 2)), and of `b` column g from k = e(t + 4r).
 */

/* uint32_t a[4], b[2] (sm_80). */
#define dw_mma_m16n8k16_f32_f16(d, a, b, c) DW_OPQ(mma, (DW_MMA_M16N8K16_F32_F16), d, a, b, c)
#define dw_mma_m16n8k16_f32_bf16(d, a, b, c) DW_OPQ(mma, (DW_MMA_M16N8K16_F32_BF16), d, a, b, c)

/* uint32_t a[2], b[1] (sm_89). */
#define dw_mma_m16n8k16_f32_e4m3(d, a, b, c) DW_OPQ(mma, (DW_MMA_M16N8K16_F32_E4M3), d, a, b, c)

/* uint32_t a[4], b[2] (sm_89). The second runs k 0-15 and then k 16-31 as m16n8k16, which rounds
 * differently. */
#define dw_mma_m16n8k32_f32_e4m3(d, a, b, c) DW_OPQ(mma, (DW_MMA_M16N8K32_F32_E4M3), d, a, b, c)
#define dw_mma_m16n8k32_f32_e4m3_as_two_k16(d, a, b, c)                                            \
    DW_OPQ(mma, (DW_MMA_M16N8K32_F32_E4M3_AS_TWO_K16), d, a, b, c)

#endif

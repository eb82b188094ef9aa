/* Which cell of a matrix each element of a lane's registers holds. PTX ISA: Matrix Fragments for
 * mma, and ldmatrix. A register's elements count from its low bits. */
#ifndef DRYWARP_TENSOR_LAYOUT_H
#define DRYWARP_TENSOR_LAYOUT_H

#include <stdbool.h>
#include <stdint.h>

/* At most, A is M by k, B is k by N, and C and D are M by N. */
enum { DW_MMA_M = 16, DW_MMA_N = 8 };

typedef struct dw_cell {
    uint32_t row, col;
} dw_cell;

/* One register of every lane makes a tile of 8 rows. Four neighbouring lanes share a row. */
static inline dw_cell dw_tile_cell(uint32_t lane, uint32_t element, uint32_t per_register)
{
    return (dw_cell){.row = lane / 4, .col = lane % 4 * per_register + element};
}

static inline dw_cell dw_transposed(dw_cell cell)
{
    return (dw_cell){.row = cell.col, .col = cell.row};
}

/* A's tiles go down, then across. */
static inline dw_cell dw_mma_a_cell(uint32_t lane, uint32_t reg, uint32_t element,
                                    uint32_t per_register)
{
    const dw_cell cell = dw_tile_cell(lane, element, per_register);
    return (dw_cell){.row = cell.row + reg % 2 * 8, .col = cell.col + reg / 2 * 4 * per_register};
}

/* B's tiles are transposed, and go down. */
static inline dw_cell dw_mma_b_cell(uint32_t lane, uint32_t reg, uint32_t element,
                                    uint32_t per_register)
{
    const dw_cell cell = dw_transposed(dw_tile_cell(lane, element, per_register));
    return (dw_cell){.row = cell.row + reg * 4 * per_register, .col = cell.col};
}

/* A lane's four values of C or D lie like a 16-bit A, whatever their type. */
static inline dw_cell dw_mma_c_cell(uint32_t lane, uint32_t index)
{
    return dw_mma_a_cell(lane, index / 2, index % 2, 2);
}

/* In m8n8k4 with f16 factors, lanes 4p to 4p + 3 and 16 + 4p to 19 + 4p compute product p. */
static inline uint32_t dw_quad_pair(uint32_t lane)
{
    return lane / 4 % 4;
}

/* Its A. A lane holds a row, or else half a column. B is the same, transposed. */
static inline dw_cell dw_quad_pair_a_cell(uint32_t lane, uint32_t index, bool along_k)
{
    const uint32_t top = lane / 16 * 4;
    return along_k ? (dw_cell){top + lane % 4, index} : (dw_cell){top + index, lane % 4};
}

/* Its C and D. In f16 a lane holds a row. */
static inline dw_cell dw_quad_pair_c_cell(uint32_t lane, uint32_t index, bool is_f16)
{
    const dw_cell of_f32 = {lane / 16 * 4 + (lane & 1) + (index & 2), (index & 5) + (lane & 2)};
    return is_f16 ? dw_quad_pair_a_cell(lane, index, true) : of_f32;
}

/* The cell of an 8 by 8 matrix, as it lies in memory, that half `element` of a register gets. */
static inline dw_cell dw_ldmatrix_cell(uint32_t lane, uint32_t element, bool transpose)
{
    const dw_cell cell = dw_tile_cell(lane, element, 2);
    return transpose ? dw_transposed(cell) : cell;
}

#endif

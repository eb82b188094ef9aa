/* Which cell of a matrix each element of a lane's registers holds. PTX ISA: Matrix Fragments for
 * mma.m16n8k16 and mma.m16n8k32, and ldmatrix. Elements count from the low bits of the first
 * register. */
#ifndef DRYWARP_TENSOR_LAYOUT_H
#define DRYWARP_TENSOR_LAYOUT_H

#include <stdbool.h>
#include <stdint.h>

/* A is M by k, B is k by N, and C and D are M by N. */
enum { DW_MMA_M = 16, DW_MMA_N = 8 };

typedef struct dw_cell {
    uint32_t row, col;
} dw_cell;

/* Every fragment is a series of tiles of 8 rows. In each, four neighbouring lanes share a row, and
 * each of them holds a run of `run` elements. */
static inline dw_cell dw_tile_cell(uint32_t lane, uint32_t element, uint32_t run)
{
    return (dw_cell){.row = lane / 4, .col = lane % 4 * run + element % run};
}

static inline dw_cell dw_transposed(dw_cell cell)
{
    return (dw_cell){.row = cell.col, .col = cell.row};
}

/* A's tiles go down, then across. */
static inline dw_cell dw_mma_a_cell(uint32_t lane, uint32_t element, uint32_t per_register)
{
    const uint32_t tile = element / per_register;
    const dw_cell cell = dw_tile_cell(lane, element, per_register);
    return (dw_cell){.row = cell.row + tile % 2 * 8, .col = cell.col + tile / 2 * 4 * per_register};
}

/* B's tiles are transposed, and go down. */
static inline dw_cell dw_mma_b_cell(uint32_t lane, uint32_t element, uint32_t per_register)
{
    const uint32_t tile = element / per_register;
    const dw_cell cell = dw_transposed(dw_tile_cell(lane, element, per_register));
    return (dw_cell){.row = cell.row + tile * 4 * per_register, .col = cell.col};
}

/* C and D lie like a 16-bit A, whatever their type, so that one result can be the next operand. */
static inline dw_cell dw_mma_c_cell(uint32_t lane, uint32_t element)
{
    return dw_mma_a_cell(lane, element, 2);
}

/* The cell of an 8 by 8 matrix, as it lies in memory, that half `element` of a register gets. */
static inline dw_cell dw_ldmatrix_cell(uint32_t lane, uint32_t element, bool transpose)
{
    const dw_cell cell = dw_tile_cell(lane, element, 2);
    return transpose ? dw_transposed(cell) : cell;
}

#endif

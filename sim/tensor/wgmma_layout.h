/* Where wgmma's operands lie in registers and in shared memory. PTX ISA: Register Fragments and
 * Shared Memory Matrix Layouts. A "line" is a row of A or a column of B. */
#ifndef DRYWARP_TENSOR_WGMMA_LAYOUT_H
#define DRYWARP_TENSOR_WGMMA_LAYOUT_H

#include "tensor/layout.h"
#include "tensor/product.h"

#include <drywarp/wgmma.h>

enum { DW_WGMMA_M = 64, DW_WGMMA_MOST_N = 256, DW_WGMMA_A_REGISTERS = 4 };

/* Each warp has 16 rows, which lie as in mma.sync. `thread` counts within the warpgroup. */
static inline dw_cell dw_wgmma_a_cell(uint32_t thread, uint32_t reg, uint32_t element,
                                      uint32_t per_register)
{
    const dw_cell cell = dw_mma_a_cell(thread % DW_WARP_SIZE, reg, element, per_register);
    return (dw_cell){.row = cell.row + thread / DW_WARP_SIZE * DW_MMA_M, .col = cell.col};
}

/* Each four of a thread's values lie like one mma.sync's, and go across. */
static inline dw_cell dw_wgmma_d_cell(uint32_t thread, uint32_t index)
{
    const dw_cell cell = dw_wgmma_a_cell(thread, index / 2 % 2, index % 2, 2);
    return (dw_cell){.row = cell.row, .col = cell.col + index / 4 * DW_MMA_N};
}

/* A matrix in shared memory: a descriptor's fields in bytes, and the instruction's major. */
typedef struct dw_wgmma_matrix {
    uint32_t start;
    uint32_t leading;
    uint32_t stride;
    uint32_t base_offset;
    dw_swizzle swizzle;
    bool transposed;
} dw_wgmma_matrix;

/* Like the hardware, this ignores the bits between the fields. */
dw_wgmma_matrix dw_wgmma_matrix_of(uint64_t descriptor, bool transposed);

/* Eight lines are 16 chunks of 16 bytes. Chunk i is half i % 2 of line i / 2 or, if the matrix is
 * transposed, element k = i of all eight. */
enum { DW_CHUNK_BYTES = 16, DW_PANEL_CHUNKS = 16 };

/* The shared offsets of the chunks of the lines from 8 * panel. They do not wrap. */
void dw_wgmma_locate_panel(const dw_wgmma_matrix *matrix, uint32_t panel,
                           uint32_t offsets[DW_PANEL_CHUNKS]);

/* Where element `k` of a line starts, in bits from shared offset 0. */
uint32_t dw_wgmma_locate_element(const dw_wgmma_matrix *matrix, uint32_t line, uint32_t k,
                                 uint32_t bits);

/* `window` is where shared offset 0 is. */
void dw_wgmma_read_panel(const dw_wgmma_matrix *matrix, uint32_t panel, const uint8_t *window,
                         dw_line lines[DW_PANEL_LINES]);

/* Whether bytes that are contiguous in the layout run past the end of a swizzled row. */
bool dw_wgmma_overruns_rows(const dw_wgmma_matrix *matrix, uint32_t lines);

#endif

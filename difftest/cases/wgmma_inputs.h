/* Operands for wgmma, from the input families of mma_inputs.h. */
#ifndef DIFFTEST_WGMMA_INPUTS_H
#define DIFFTEST_WGMMA_INPUTS_H

#include "mma_inputs.h"

enum { WGMMA_N = 32, WGMMA_LINE_WORDS = 8 };

/* A thread's row. The threads' pieces of a tile join into a K-major tile with no swizzle, whose
 * leading and stride offsets are 128 and 256. */
typedef struct wgmma_row {
    uint32_t a[4];
    uint32_t a_piece[64 * WGMMA_LINE_WORDS / DW_WARPGROUP_SIZE];
    uint32_t b_piece[WGMMA_N * WGMMA_LINE_WORDS / DW_WARPGROUP_SIZE];
    uint32_t c[WGMMA_N / 2]; /* half of it is unused for f16 */
} wgmma_row;

/* A row for each thread of so many warpgroups. Warpgroup w draws from input family w mod 16. */
DW_EXTERN const uint32_t *wgmma_inputs(case_context *test, dw_element d, dw_element a, dw_element b,
                                       uint32_t warpgroups);

#endif

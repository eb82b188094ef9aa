/* The unit of work of a product: a panel of A times a panel of B, over one stretch of k. */
#ifndef DRYWARP_TENSOR_TILE_H
#define DRYWARP_TENSOR_TILE_H

#include "tensor/product.h"

typedef struct dw_tile {
    const dw_product_rules *rules;
    const dw_panel *a, *b;
    uint32_t first, end;    /* along k */
    uint32_t *accumulators; /* 8 by 8 */
    size_t stride;          /* from one row of them to the next */
} dw_tile;

/* A bit for each output: bit 8 * row + column. */
typedef uint64_t dw_tile_outputs;
#define DW_WHOLE_TILE UINT64_MAX

/* The reference arithmetic, in integers only. */
void dw_tile_compute(const dw_tile *tile, dw_tile_outputs outputs);

#endif

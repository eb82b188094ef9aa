/* The host's vector unit, as a faster way to the bits of tile.c.
 *
 * A path does the common cases, and leaves the rest to the scalar code an output at a time. To add
 * one, fill in this table in a file of its own, and return it from dw_host_vector_path. */
#ifndef DRYWARP_TENSOR_VECTOR_H
#define DRYWARP_TENSOR_VECTOR_H

#include "tensor/tile.h"

typedef struct dw_vector_path {
    const char *name;

    /* Fills in the panel's vector copy from its lines, in any floating-point environment. */
    void (*decode)(const dw_product_rules *rules, dw_panel *panel);

    /* Sets the environment that `compute` needs, and returns the caller's, flags included. */
    uint64_t (*enter)(void);
    void (*leave)(uint64_t environment);

    /* Returns the outputs that it has left as they were. */
    dw_tile_outputs (*compute)(const dw_tile *tile);

    /* As dw_add_accumulators, in any environment. */
    void (*add)(const dw_float_format *format, uint32_t *sums, const uint32_t *addends,
                uint32_t count);
} dw_vector_path;

/* NULL if there is none for this processor. */
const dw_vector_path *dw_host_vector_path(void);

#endif

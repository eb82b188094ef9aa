/* wmma's fragments and products. The ISA leaves both open; these are ptxas 13.0's on an H100.
 *
 * A fragment is the registers of one or two mma.sync, one after the other. m8n32k16 is m32n8k16
 * transposed, with A and B changing places. How a matrix lay in memory makes no difference. */
#ifndef DRYWARP_TENSOR_WMMA_H
#define DRYWARP_TENSOR_WMMA_H

#include "tensor/mma.h"

enum { DW_WMMA_MOST_WORDS = 8 };

typedef struct dw_wmma_shape {
    const char *name;
    uint32_t m, n, k;
    uint32_t factors; /* a bit for each dw_element that A and B may have */
} dw_wmma_shape;

enum { DW_WMMA_SHAPES = 7 };
extern const dw_wmma_shape dw_wmma_shapes[DW_WMMA_SHAPES];

typedef struct dw_wmma_fragment {
    const dw_wmma_shape *shape;
    dw_mma_operand operand;
    dw_element type;
} dw_wmma_fragment;

bool dw_wmma_exists(const dw_wmma_fragment *fragment);

/* The matrix's rows and columns. */
dw_cell dw_wmma_size(const dw_wmma_fragment *fragment);

/* Of each lane. A factor of f16 repeats its distinct words until it has eight, and a product
 * ignores the repeats. */
uint32_t dw_wmma_words(const dw_wmma_fragment *fragment);
uint32_t dw_wmma_distinct_words(const dw_wmma_fragment *fragment);

/* The cell of a lane's element number `index`, which lies in its distinct words. */
dw_cell dw_wmma_cell(const dw_wmma_fragment *fragment, uint32_t lane, uint32_t index);

typedef struct dw_wmma_product {
    const dw_wmma_shape *shape;
    dw_mma_form step;
    dw_element c, d; /* either may be f16 where the step's is f32 */
} dw_wmma_product;

/* `types` is by dw_mma_operand. False if there is no such product. */
bool dw_wmma_find(const dw_wmma_shape *shape, const dw_element *types, dw_mma_modifier modifier,
                  dw_wmma_product *product);

dw_wmma_fragment dw_wmma_operand(const dw_wmma_product *product, dw_mma_operand operand);

/* As dw_mma_compute, which must model the step on `sm`. It may change C. */
void dw_wmma_compute(const dw_wmma_product *product, uint32_t sm, dw_mma_registers *registers);

#endif

/* mma.sync for a whole warp: registers in, registers out. */
#ifndef DRYWARP_TENSOR_MMA_H
#define DRYWARP_TENSOR_MMA_H

#include "tensor/mma_forms.h"
#include "tensor/product.h"

enum { DW_MMA_MOST_WORDS = 16 };

/* Word w of every lane's share of an operand. An f64's low word comes first. */
typedef uint32_t dw_warp_word[DW_WARP_SIZE];

/* Words that a form does not have are neither read nor written. */
typedef struct dw_mma_registers {
    dw_warp_word operands[DW_MMA_OPERANDS][DW_MMA_MOST_WORDS];
} dw_mma_registers;

/* Whether the form's arithmetic is known for `sm`, which is at least its min_sm. */
bool dw_mma_is_modelled(dw_mma_form form, uint32_t sm);

/* How a form adds, unless it is a chain. */
dw_product_rules dw_mma_rules(const dw_mma_info *info, uint32_t sm);

/* Where fp8 is widened to f16: the k of each product, the first block's before the second's. */
void dw_mma_widened_order(const dw_mma_info *info, uint8_t order[DW_DOT_MAX_LENGTH]);

/* D = A * B + C as target `sm` computes it. The form must be modelled there. */
void dw_mma_compute(dw_mma_form form, uint32_t sm, dw_mma_registers *registers);

/* The same, in memory of the caller's. A fiber's own stack is seldom in the cache. */
typedef struct dw_mma_workspace {
    dw_panel a[DW_MMA_M / DW_PANEL_LINES];
    dw_panel b;
    uint32_t accumulators[DW_MMA_M * DW_MMA_N];
} dw_mma_workspace;

void dw_mma_compute_in(dw_mma_workspace *workspace, dw_mma_form form, uint32_t sm,
                       dw_mma_registers *registers);

/* The same without the host's vector path, to compare the two. */
void dw_mma_compute_scalar(dw_mma_form form, uint32_t sm, dw_mma_registers *registers);

#endif

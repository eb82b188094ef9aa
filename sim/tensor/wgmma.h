/* The forms of wgmma, and one warpgroup's product. */
#ifndef DRYWARP_TENSOR_WGMMA_H
#define DRYWARP_TENSOR_WGMMA_H

#include "tensor/wgmma_layout.h"

typedef struct dw_wgmma_info {
    dw_element d, a, b;
} dw_wgmma_info;

/* NULL if the number is no form. */
const dw_wgmma_info *dw_wgmma_describe(dw_wgmma_form form);

uint32_t dw_wgmma_k(dw_wgmma_form form);

/* An instruction's constants. */
typedef struct dw_wgmma_variant {
    dw_wgmma_form form;
    uint32_t n;
    uint32_t modifiers;
} dw_wgmma_variant;

dw_product_rules dw_wgmma_rules(const dw_wgmma_variant *variant);

/* Eight columns of D, of which there are n / 8. Values are as in dw_multiply_panels. */
typedef struct dw_wgmma_strip {
    uint32_t values[DW_WGMMA_M][DW_PANEL_LINES];
} dw_wgmma_strip;

/* Between a thread's registers and the matrices. */
void dw_wgmma_take_a(uint32_t thread, const uint32_t *registers, dw_line rows[DW_WGMMA_M]);
void dw_wgmma_take_d(const dw_wgmma_variant *variant, uint32_t thread, const void *registers,
                     dw_wgmma_strip *d);
void dw_wgmma_give_d(const dw_wgmma_variant *variant, uint32_t thread, const dw_wgmma_strip *d,
                     void *registers);

typedef struct dw_wgmma_workspace {
    dw_panel a[DW_WGMMA_M / DW_PANEL_LINES];
    dw_panel b;
} dw_wgmma_workspace;

/* D += A * B, with B read through `window`. */
void dw_wgmma_multiply(const dw_wgmma_variant *variant, const dw_line a[DW_WGMMA_M],
                       const dw_wgmma_matrix *b, const uint8_t *window, dw_wgmma_strip *d,
                       dw_wgmma_workspace *workspace);

#endif

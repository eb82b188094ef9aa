/* D = A * B + C on plain matrices, for mma.sync and wgmma alike. Operands are decoded once, into
 * panels, and may then take part in any number of products.
 *
 *     dw_panel a[2], b[256 / DW_PANEL_LINES];
 *     dw_decode_panels(&rules, (dw_factor){DW_ELEMENT_F16, false}, columns, n, b);
 *     dw_decode_panels(&rules, (dw_factor){DW_ELEMENT_F16, negate}, rows, 16, a);
 *     dw_multiply_panels(&rules, a, 16, b, n, accumulators);
 */
#ifndef DRYWARP_TENSOR_PRODUCT_H
#define DRYWARP_TENSOR_PRODUCT_H

#include <stdalign.h>

#include "tensor/dot.h"
#include "tensor/element.h"

typedef enum dw_sum_kind {
    DW_SUM_FUSED,      /* floating point */
    DW_SUM_WRAPPING,   /* integers */
    DW_SUM_SATURATING, /* integers, with .satfinite */
    DW_SUM_AND_POPC,
    DW_SUM_XOR_POPC
} dw_sum_kind;

typedef struct dw_product_rules {
    dw_sum_kind kind;
    uint32_t k;              /* fills a line, or half of one */
    const dw_dot_rules *dot; /* of a fused sum: see datapath.h */
    bool widens_to_f16;      /* fp8 becomes f16 first, which normalises e4m3's subnormals */
    bool scalar_only;        /* use the reference code even where the host has a vector path */
} dw_product_rules;

typedef struct dw_factor {
    dw_element type;
    bool negate; /* floating point only */
} dw_factor;

enum { DW_PANEL_LINES = 8 };

/* Eight rows of A or columns of B, decoded. It takes 2 KiB: keep many of them off a fiber's stack.
 */
typedef struct dw_panel {
    alignas(32) dw_line lines[DW_PANEL_LINES];
    /* The vector path's copy, in which the lines run side by side. A pair is two 16-bit numbers. */
    union {
        struct {
            float values[DW_DOT_MAX_LENGTH][DW_PANEL_LINES];
            uint32_t exponent_pairs[DW_DOT_MAX_LENGTH / 2][DW_PANEL_LINES];
        };
        uint32_t integer_pairs[DW_LINE_WORDS * 4][DW_PANEL_LINES];
    };
    dw_factor factor;
} dw_panel;

/* `count` is a multiple of DW_PANEL_LINES. What lies beyond k in a line does not matter. */
void dw_decode_panels(const dw_product_rules *rules, dw_factor factor, const dw_line *lines,
                      uint32_t count, dw_panel *panels);

/* The same for one panel whose lines the caller has filled in. */
void dw_decode_panel(const dw_product_rules *rules, dw_factor factor, dw_panel *panel);

/* `accumulators` is [m][n], and holds C before and D after: f32 or s32 bits, or an f16 in the low
 * half of a word whose high half is zero. The panels were decoded under the same rules. */
void dw_multiply_panels(const dw_product_rules *rules, const dw_panel *a, uint32_t m,
                        const dw_panel *b, uint32_t n, uint32_t *accumulators);

/* Adds `addends` to `sums` one by one, with the ordinary addition of a fused sum's accumulator.
 * `count` is a multiple of DW_PANEL_LINES. */
void dw_add_accumulators(const dw_product_rules *rules, uint32_t *sums, const uint32_t *addends,
                         uint32_t count);

#endif

#include "tensor/product.h"

#include "tensor/tile.h"

#include <string.h>

void dw_decode_panels(const dw_product_rules *rules, dw_factor factor, const dw_line *lines,
                      uint32_t count, dw_panel *panels)
{
    (void)rules;
    for (size_t i = 0; i < count / DW_PANEL_LINES; i++) {
        panels[i].factor = factor;
        memcpy(panels[i].lines, &lines[i * DW_PANEL_LINES], sizeof panels[i].lines);
    }
}

void dw_multiply_panels(const dw_product_rules *rules, const dw_panel *a, uint32_t m,
                        const dw_panel *b, uint32_t n, uint32_t *accumulators)
{
    const bool in_blocks = rules->kind == DW_SUM_FUSED && rules->dot->block < rules->k;
    const uint32_t step = in_blocks ? rules->dot->block : rules->k;
    for (size_t row = 0; row < m; row += DW_PANEL_LINES) {
        for (size_t column = 0; column < n; column += DW_PANEL_LINES) {
            for (uint32_t k = 0; k < rules->k; k += step) {
                const dw_tile tile = {rules,
                                      &a[row / DW_PANEL_LINES],
                                      &b[column / DW_PANEL_LINES],
                                      k,
                                      k + step,
                                      &accumulators[row * n + column],
                                      n};
                dw_tile_compute(&tile, DW_WHOLE_TILE);
            }
        }
    }
}

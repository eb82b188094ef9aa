#include "tensor/product.h"

#include "tensor/float_add.h"
#include "tensor/vector.h"

#include <string.h>

/* A vector path adds a block's products in 32 bits, and rounds as today's tensor cores do. */
static bool suits_vectors(const dw_product_rules *rules)
{
    if (rules->kind != DW_SUM_FUSED) {
        return rules->kind == DW_SUM_WRAPPING || rules->kind == DW_SUM_SATURATING;
    }
    const dw_dot_rules *dot = rules->dot;
    const bool to_f32 = dot->accumulator == &dw_format_f32 && dot->rounding == DW_TOWARD_ZERO;
    const bool to_f16 = dot->accumulator == &dw_format_f16 && dot->rounding == DW_NEAREST_EVEN;
    return (to_f32 || to_f16) && (uint64_t)dot->block << (dot->kept_bits + 2) <= UINT64_C(1) << 31;
}

static const dw_vector_path *vector_path(const dw_product_rules *rules)
{
    return !rules->scalar_only && suits_vectors(rules) ? dw_host_vector_path() : NULL;
}

void dw_decode_panel(const dw_product_rules *rules, dw_factor factor, dw_panel *panel)
{
    const dw_vector_path *vector = vector_path(rules);
    panel->factor = factor;
    if (vector != NULL) {
        vector->decode(rules, panel);
    }
}

void dw_decode_panels(const dw_product_rules *rules, dw_factor factor, const dw_line *lines,
                      uint32_t count, dw_panel *panels)
{
    for (size_t i = 0; i < count / DW_PANEL_LINES; i++) {
        memcpy(panels[i].lines, &lines[i * DW_PANEL_LINES], sizeof panels[i].lines);
        dw_decode_panel(rules, factor, &panels[i]);
    }
}

/* Runs along k a block at a time, each one's result being the next one's C. */
static void accumulate(const dw_vector_path *vector, dw_tile *tile)
{
    const dw_product_rules *rules = tile->rules;
    const bool in_blocks = rules->kind == DW_SUM_FUSED && rules->dot->block < rules->k;
    for (tile->first = 0; tile->first < rules->k; tile->first = tile->end) {
        tile->end = tile->first + (in_blocks ? rules->dot->block : rules->k);
        const dw_tile_outputs left = vector != NULL ? vector->compute(tile) : DW_WHOLE_TILE;
        if (left != 0) {
            dw_tile_compute(tile, left);
        }
    }
}

void dw_multiply_panels(const dw_product_rules *rules, const dw_panel *a, uint32_t m,
                        const dw_panel *b, uint32_t n, uint32_t *accumulators)
{
    const dw_vector_path *vector = vector_path(rules);
    const uint64_t environment = vector != NULL ? vector->enter() : 0;
    dw_tile tile = {.rules = rules, .stride = n};
    for (size_t column = 0; column < n; column += DW_PANEL_LINES) {
        for (size_t row = 0; row < m; row += DW_PANEL_LINES) {
            tile.a = &a[row / DW_PANEL_LINES];
            tile.b = &b[column / DW_PANEL_LINES];
            tile.accumulators = &accumulators[row * n + column];
            accumulate(vector, &tile);
        }
    }
    if (vector != NULL) {
        vector->leave(environment);
    }
}

void dw_add_accumulators(const dw_product_rules *rules, uint32_t *sums, const uint32_t *addends,
                         uint32_t count)
{
    const dw_vector_path *vector = vector_path(rules);
    if (vector != NULL) {
        vector->add(rules->dot->accumulator, sums, addends, count);
        return;
    }
    for (uint32_t i = 0; i < count; i++) {
        sums[i] = dw_add_floats(rules->dot->accumulator, sums[i], addends[i]);
    }
}

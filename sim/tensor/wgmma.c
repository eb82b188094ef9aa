#include "tensor/wgmma.h"

#include "tensor/datapath.h"

#include <string.h>

enum { SM = 90, VALUES_PER_STRIP = 4 };

void dw_wgmma_take_a(uint32_t thread, const uint32_t *registers, dw_line rows[DW_WGMMA_M])
{
    for (uint32_t reg = 0; reg < DW_WGMMA_A_REGISTERS; reg++) {
        const dw_cell word = dw_wgmma_a_cell(thread, reg, 0, 1);
        rows[word.row].words[word.col] = registers[reg];
    }
}

/* With a constant `bytes`, these two compile to plain moves. Hosts are little-endian. */
static inline void take_values(uint32_t n, size_t bytes, uint32_t thread, const uint8_t *from,
                               dw_wgmma_strip *d)
{
    for (uint32_t strip = 0; strip < n / DW_PANEL_LINES; strip++) {
        for (uint32_t index = 0; index < VALUES_PER_STRIP; index++, from += bytes) {
            const dw_cell cell = dw_wgmma_d_cell(thread, index);
            uint32_t value = 0;
            memcpy(&value, from, bytes);
            d[strip].values[cell.row][cell.col] = value;
        }
    }
}

static inline void give_values(uint32_t n, size_t bytes, uint32_t thread, const dw_wgmma_strip *d,
                               uint8_t *to)
{
    for (uint32_t strip = 0; strip < n / DW_PANEL_LINES; strip++) {
        for (uint32_t index = 0; index < VALUES_PER_STRIP; index++, to += bytes) {
            const dw_cell cell = dw_wgmma_d_cell(thread, index);
            memcpy(to, &d[strip].values[cell.row][cell.col], bytes);
        }
    }
}

void dw_wgmma_take_d(const dw_wgmma_variant *variant, uint32_t thread, const void *registers,
                     dw_wgmma_strip *d)
{
    if (DW_WGMMA_GIVES_F16(variant->form)) {
        take_values(variant->n, sizeof(uint16_t), thread, registers, d);
    } else {
        take_values(variant->n, sizeof(uint32_t), thread, registers, d);
    }
}

void dw_wgmma_give_d(const dw_wgmma_variant *variant, uint32_t thread, const dw_wgmma_strip *d,
                     void *registers)
{
    if (DW_WGMMA_GIVES_F16(variant->form)) {
        give_values(variant->n, sizeof(uint16_t), thread, d, registers);
    } else {
        give_values(variant->n, sizeof(uint32_t), thread, d, registers);
    }
}

dw_product_rules dw_wgmma_rules(const dw_wgmma_variant *variant)
{
    const dw_wgmma_info *info = dw_wgmma_describe(variant->form);
    dw_product_rules rules = {.kind = DW_SUM_FUSED, .k = dw_wgmma_k(variant->form)};
    if (info->d != DW_ELEMENT_S32) {
        rules.dot = dw_datapath(SM, info->a, info->d);
    } else if (info->a == DW_ELEMENT_B1) {
        rules.kind = DW_SUM_AND_POPC;
    } else {
        rules.kind =
            (variant->modifiers & DW_WGMMA_SATFINITE) != 0 ? DW_SUM_SATURATING : DW_SUM_WRAPPING;
    }
    return rules;
}

void dw_wgmma_multiply(const dw_wgmma_variant *variant, const dw_line a[DW_WGMMA_M],
                       const dw_wgmma_matrix *b, const uint8_t *window, dw_wgmma_strip *d,
                       dw_wgmma_workspace *workspace)
{
    const dw_wgmma_info *info = dw_wgmma_describe(variant->form);
    const dw_product_rules rules = dw_wgmma_rules(variant);
    const dw_factor a_factor = {info->a, (variant->modifiers & DW_WGMMA_NEGATE_A) != 0};
    const dw_factor b_factor = {info->b, (variant->modifiers & DW_WGMMA_NEGATE_B) != 0};
    dw_decode_panels(&rules, a_factor, a, DW_WGMMA_M, workspace->a);
    for (uint32_t strip = 0; strip < variant->n / DW_PANEL_LINES; strip++) {
        dw_line columns[DW_PANEL_LINES];
        dw_wgmma_read_panel(b, strip, window, columns);
        dw_decode_panels(&rules, b_factor, columns, DW_PANEL_LINES, &workspace->b);
        dw_multiply_panels(&rules, workspace->a, DW_WGMMA_M, &workspace->b, DW_PANEL_LINES,
                           (uint32_t *)&d[strip]);
    }
}

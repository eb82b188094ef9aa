/* Turns fragments into the plain matrices of product.h, and back. */
#include "tensor/mma.h"

#include "tensor/datapath.h"
#include "tensor/mma_chains.h"

#include <string.h>

enum { QUAD = 4, MOST_OUTPUTS = DW_MMA_M * DW_MMA_N, TILE_OUTPUTS = 2 * DW_WARP_SIZE };

/* A quad's four registers are neighbouring words of one line. */
static void gather_lines(const uint32_t *restrict lanes, uint32_t first_word,
                         dw_line *restrict lines)
{
#pragma GCC unroll 8
    for (size_t quad = 0; quad < DW_WARP_SIZE / QUAD; quad++) {
        memcpy(&lines[quad].words[first_word], &lanes[quad * QUAD], QUAD * sizeof *lanes);
    }
}

static void gather_factors(const dw_mma_info *info, const dw_mma_registers *from, size_t step,
                           dw_mma_workspace *to)
{
    for (uint32_t reg = 0; reg < info->words[DW_MMA_A]; reg++) {
        const dw_cell corner = dw_mma_a_cell(0, reg, 0, 1);
        gather_lines(from->operands[DW_MMA_A][step * info->words[DW_MMA_A] + reg], corner.col,
                     to->a[corner.row / DW_PANEL_LINES].lines);
    }
    for (uint32_t reg = 0; reg < info->words[DW_MMA_B]; reg++) {
        gather_lines(from->operands[DW_MMA_B][step * info->words[DW_MMA_B] + reg],
                     dw_mma_b_cell(0, reg, 0, 1).row, to->b.lines);
    }
}

/* In each 8 by 8 tile of C or D, lane l holds cells 2l and 2l + 1. Inlining would lose `restrict`,
 * and with it the vector moves. */
__attribute__((noinline)) static void gather_tile(bool halves, const dw_warp_word *restrict words,
                                                  uint32_t *restrict cells)
{
    if (halves) {
        for (size_t lane = 0; lane < DW_WARP_SIZE; lane++) {
            cells[2 * lane] = words[0][lane] & UINT16_MAX;
            cells[2 * lane + 1] = words[0][lane] >> 16;
        }
        return;
    }
    for (size_t lane = 0; lane < DW_WARP_SIZE; lane++) {
        cells[2 * lane] = words[0][lane];
        cells[2 * lane + 1] = words[1][lane];
    }
}

__attribute__((noinline)) static void scatter_tile(bool halves, const uint32_t *restrict cells,
                                                   dw_warp_word *restrict words)
{
    if (halves) {
        for (size_t lane = 0; lane < DW_WARP_SIZE; lane++) {
            words[0][lane] = cells[2 * lane] | cells[2 * lane + 1] << 16;
        }
        return;
    }
    for (size_t lane = 0; lane < DW_WARP_SIZE; lane++) {
        words[0][lane] = cells[2 * lane];
        words[1][lane] = cells[2 * lane + 1];
    }
}

static void multiply(const dw_mma_info *info, const dw_product_rules *rules, dw_mma_workspace *work,
                     uint32_t *accumulators)
{
    for (size_t i = 0; i < info->m / DW_PANEL_LINES; i++) {
        dw_decode_panel(rules, (dw_factor){info->types[DW_MMA_A], false}, &work->a[i]);
    }
    dw_decode_panel(rules, (dw_factor){info->types[DW_MMA_B], false}, &work->b);
    dw_multiply_panels(rules, work->a, info->m, &work->b, DW_MMA_N, accumulators);
}

/* Puts the low halves of each line's words before their high halves. */
static void separate_halves(dw_line *lines, size_t count, size_t words)
{
    for (dw_line *line = lines; line < lines + count; line++) {
        const dw_line mixed = *line;
        for (size_t i = 0; i < words / 2; i++) {
            const uint32_t even = mixed.words[2 * i];
            const uint32_t odd = mixed.words[2 * i + 1];
            line->words[i] = (even & UINT16_MAX) | odd << 16;
            line->words[words / 2 + i] = even >> 16 | odd >> 16 << 16;
        }
    }
}

void dw_mma_widened_order(const dw_mma_info *info, uint8_t order[DW_DOT_MAX_LENGTH])
{
    dw_line line;
    for (uint32_t k = 0; k < DW_DOT_MAX_LENGTH; k++) {
        order[k] = (uint8_t)k;
    }
    memcpy(&line, order, sizeof line);
    separate_halves(&line, 1, info->k / 4);
    memcpy(order, &line, sizeof line);
}

/* ptxas widens fp8 to f16, runs the low halves of the registers and then their high halves as two
 * blocks that start from +0, and adds C with an ordinary addition. */
static void multiply_through_f16(const dw_mma_info *info, dw_product_rules rules,
                                 dw_mma_workspace *work)
{
    dw_dot_rules halves = *rules.dot;
    halves.block = info->k / 2;
    rules.dot = &halves;
    separate_halves(work->a[0].lines, DW_PANEL_LINES, info->k / 4);
    separate_halves(work->a[1].lines, DW_PANEL_LINES, info->k / 4);
    separate_halves(work->b.lines, DW_PANEL_LINES, info->k / 4);
    uint32_t products[MOST_OUTPUTS] = {0};
    multiply(info, &rules, work, products);
    dw_add_accumulators(&rules, work->accumulators, products, MOST_OUTPUTS);
}

static dw_sum_kind sum_kind(const dw_mma_info *info)
{
    switch (info->modifier) {
    case DW_MMA_SATFINITE: return DW_SUM_SATURATING;
    case DW_MMA_AND: return DW_SUM_AND_POPC;
    case DW_MMA_XOR: return DW_SUM_XOR_POPC;
    default: return info->types[DW_MMA_D] == DW_ELEMENT_S32 ? DW_SUM_WRAPPING : DW_SUM_FUSED;
    }
}

dw_product_rules dw_mma_rules(const dw_mma_info *info, uint32_t sm)
{
    dw_product_rules rules = {.kind = sum_kind(info), .k = info->k};
    if (rules.kind == DW_SUM_FUSED) {
        const dw_element input = info->types[DW_MMA_A];
        rules.widens_to_f16 = sm == 90 && dw_elements[input].bits == 8;
        rules.dot =
            dw_datapath(sm, rules.widens_to_f16 ? DW_ELEMENT_F16 : input, info->types[DW_MMA_D]);
    }
    return rules;
}

static void compute_product(const dw_mma_info *info, const dw_product_rules *rules,
                            dw_mma_workspace *work, dw_mma_registers *registers)
{
    const bool halves = info->types[DW_MMA_D] == DW_ELEMENT_F16;
    const size_t tile_words = halves ? 1 : 2;
    const size_t tiles = info->m / DW_PANEL_LINES;
    const dw_mma_registers *in = registers;
    uint32_t *accumulators = work->accumulators;
    for (size_t i = 0; i < tiles; i++) {
        gather_tile(halves, &in->operands[DW_MMA_C][i * tile_words],
                    &accumulators[i * TILE_OUTPUTS]);
    }
    for (size_t step = 0; step < (info->modifier == DW_MMA_TWICE ? 2U : 1U); step++) {
        gather_factors(info, in, step, work);
        if (rules->widens_to_f16) {
            multiply_through_f16(info, *rules, work);
        } else {
            multiply(info, rules, work, accumulators);
        }
    }
    for (size_t i = 0; i < tiles; i++) {
        scatter_tile(halves, &accumulators[i * TILE_OUTPUTS],
                     &registers->operands[DW_MMA_D][i * tile_words]);
    }
}

static void compute(dw_mma_workspace *work, dw_mma_form form, uint32_t sm, bool scalar_only,
                    dw_mma_registers *registers)
{
    const dw_mma_info *info = dw_mma_describe(form);
    if (dw_mma_is_chain(info)) {
        dw_mma_compute_chains(info, registers);
        return;
    }
    dw_product_rules rules = dw_mma_rules(info, sm);
    rules.scalar_only = scalar_only;
    compute_product(info, &rules, work, registers);
}

bool dw_mma_is_modelled(dw_mma_form form, uint32_t sm)
{
    const dw_mma_info *info = dw_mma_describe(form);
    if (dw_mma_is_chain(info)) {
        return sm >= 80; /* Turing has an m8n8k4 of its own, with unpublished rules */
    }
    return sum_kind(info) != DW_SUM_FUSED || dw_mma_rules(info, sm).dot != NULL;
}

void dw_mma_compute_in(dw_mma_workspace *workspace, dw_mma_form form, uint32_t sm,
                       dw_mma_registers *registers)
{
    compute(workspace, form, sm, false, registers);
}

void dw_mma_compute(dw_mma_form form, uint32_t sm, dw_mma_registers *registers)
{
    dw_mma_workspace workspace;
    compute(&workspace, form, sm, false, registers);
}

void dw_mma_compute_scalar(dw_mma_form form, uint32_t sm, dw_mma_registers *registers)
{
    dw_mma_workspace workspace;
    compute(&workspace, form, sm, true, registers);
}

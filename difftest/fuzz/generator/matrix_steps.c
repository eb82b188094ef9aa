#include "ordering.h"
#include "steps.h"
#include "tiles.h"

enum { WARPGROUP_WARPS = 4, MOST_OPERAND_BYTES = 3072 };

static void move_matrices(builder *b, uint32_t warp, fuzz_op op)
{
    fuzz_instruction in = {.op = op, .form = below(&b->step, 6)};
    const uint32_t stores = in.form % 3 == 2 ? REPLACES : WRITES;
    const span rows =
        any_shared_span(b, cta_of(b, warp), 1, 1, op == FUZZ_STMATRIX ? stores : READS);
    in.a = place_of_tile(rows.first);
    in.b = below(&b->step, 1024);
    in.c = one_in(&b->step, 2);
    claim(b, warp, rows);
    emit(b, 1U << warp, in);
    use(b, warp, rows);
}

void step_ldmatrix(builder *b, uint32_t warp)
{
    move_matrices(b, warp, FUZZ_LDMATRIX);
}

void step_stmatrix(builder *b, uint32_t warp)
{
    move_matrices(b, warp, FUZZ_STMATRIX);
}

void step_movmatrix(builder *b, uint32_t warp)
{
    emit(b, 1U << warp, (fuzz_instruction){.op = FUZZ_MOVMATRIX, .c = one_in(&b->step, 2)});
}

/* Half are of the forms that real kernels use most, which the table lists first. */
void step_mma(builder *b, uint32_t warp)
{
    const uint32_t forms = one_in(&b->step, 2) ? DW_MMA_FORM_COUNT : DW_MMA_M16N8K8_F32_TF32 + 1;
    const uint32_t form = below(&b->step, forms);
    if (one_in(&b->step, 2)) {
        step_ldmatrix(b, warp);
    }
    emit(b, 1U << warp, (fuzz_instruction){.op = FUZZ_MMA, .form = form, .c = one_in(&b->step, 2)});
    if (one_in(&b->step, 3)) {
        step_stmatrix(b, warp);
    }
}

typedef struct layout {
    dw_swizzle swizzle;
    uint32_t leading, stride;
} layout;

/* No fewer than the operand spans. */
static uint32_t bytes_spanned(layout at, uint32_t rows, bool is_transposed)
{
    const uint32_t width = dw_swizzle_width(at.swizzle);
    const uint32_t period = dw_swizzle_period(at.swizzle);
    if (at.swizzle == DW_SWIZZLE_NONE) {
        return (rows / 8 - 1) * at.stride + at.leading + period;
    }
    return period + (is_transposed ? (rows * 2 - 1) / width * at.leading + at.stride
                                   : (rows / 8 - 1) * at.stride);
}

/* Returns the tiles, and packs the descriptor. */
static span draw_operand(builder *b, uint32_t cta, uint32_t rows, bool is_transposed,
                         uint32_t *descriptor)
{
    dice *d = &b->step;
    layout at = {(dw_swizzle)below(d, 4), 0, 0};
    do {
        at.leading = below(d, 3) * dw_swizzle_period(at.swizzle);
        at.stride = below(d, 3) * dw_swizzle_period(at.swizzle);
    } while (bytes_spanned(at, rows, is_transposed) > MOST_OPERAND_BYTES);
    const uint32_t count = (bytes_spanned(at, rows, is_transposed) - 1) / FUZZ_TILE_BYTES + 1;
    const span tiles = any_shared_span(b, cta, count, 2, READS | BY_PROXY);
    const uint32_t along_k = is_transposed ? 0 : 32 * below(d, dw_swizzle_width(at.swizzle) / 32);
    const uint32_t start = tiles.first % FUZZ_SHARED_TILES * FUZZ_TILE_BYTES + along_k;
    *descriptor =
        start / 16 | at.leading / 16 << 10 | at.stride / 16 << 18 | (uint32_t)at.swizzle << 26;
    return tiles;
}

static void issue_wgmma(builder *b, uint32_t warpgroup, fuzz_instruction in, const span *operands)
{
    bool is_first = true;
    FOR_EACH_BIT (warp, warpgroup) {
        claim(b, warp, operands[0]);
        claim(b, warp, operands[1]);
        if (is_first && !one_in(&b->glue, 4)) {
            (void)meet(b, warpgroup, 0);
        }
        is_first = false;
    }
    emit(b, warpgroup, in);
    FOR_EACH_BIT (warp, warpgroup) {
        use(b, warp, operands[0]);
        use(b, warp, operands[1]);
    }
}

#define N_AND_MODIFIERS(name, form, n, type, modifiers) {n, modifiers},

void step_wgmma(builder *b, uint32_t warp)
{
    static const struct {
        uint32_t n, modifiers;
    } rows[] = {FUZZ_WGMMAS(N_AND_MODIFIERS)};
    if (b->warps_per_cta < WARPGROUP_WARPS) {
        return;
    }
    dice *d = &b->step;
    const uint32_t cta = cta_of(b, warp);
    const uint32_t first =
        cta * b->warps_per_cta + WARPGROUP_WARPS * below(d, b->warps_per_cta / WARPGROUP_WARPS);
    fuzz_instruction in = {.op = one_in(d, 2) ? FUZZ_WGMMA_SS : FUZZ_WGMMA_RS};
    in.form = below(d, FUZZ_WGMMA_COUNT);
    in.c = one_in(d, 2);
    in.d = one_in(d, 2);
    const uint32_t modifiers = rows[in.form].modifiers;
    span operands[2] = {
        draw_operand(b, cta, rows[in.form].n, (modifiers & DW_WGMMA_TRANSPOSE_B) != 0, &in.b)};
    if (in.op == FUZZ_WGMMA_SS) {
        operands[1] = draw_operand(b, cta, 64, (modifiers & DW_WGMMA_TRANSPOSE_A) != 0, &in.a);
    }
    issue_wgmma(b, 0xFU << first, in, operands);
}

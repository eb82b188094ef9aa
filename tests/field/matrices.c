/* Tiles that ldmatrix and mma read, and the layout of their results. */
#include "field.h"

enum { TWO_F16_ONES = 0x3C003C00 };

DW_DEVICE void fill_tile(scratch *s)
{
    for (uint32_t i = dw_linear_tid(); i < SCRATCH_WORDS; i += dw_ntid().x) {
        s->data[i] = TWO_F16_ONES;
    }
    dw_syncthreads();
}

/* One element of the product of `a` and a matrix of ones. */
DW_DEVICE uint32_t row_sum(const uint32_t a[4])
{
    const uint32_t ones[2] = {TWO_F16_ONES, TWO_F16_ONES};
    float sums[4] = {0};
    dw_mma_m16n8k16_f32_f16(sums, a, ones, sums);
    return (uint32_t)sums[0];
}

DW_KERNEL_WITH_SHARED(epilogue_overwrites_tile, pair_args, args, scratch, s)
{
    fill_tile(s);
    uint32_t tile[4];
    dw_ldmatrix_x4(tile, &s->data[(size_t)4 * dw_laneid()]); /* @load */
    const uint32_t result = row_sum(tile);
    if (!args->faulty) {
        dw_syncthreads();
    }
    s->data[dw_linear_tid()] = result; /* @store */
    tally(args, result);
}

DW_KERNEL_WITH_SHARED(spare_lanes_misaligned, pair_args, args, scratch, s)
{
    fill_tile(s);
    const uint32_t lane = dw_laneid();
    uint32_t tile[2];
    dw_ldmatrix_x2(tile, &s->data[lane % 16 * 4 + (args->faulty ? lane / 16 * 2 : 0)]); /* @load */
    tally(args, tile[0] == TWO_F16_ONES && tile[1] == TWO_F16_ONES);
}

/* Two warps with two mma each stand for two warpgroups with two wgmma each. Every element of block
 * b of A's rows is b + 1, so each of its rows sums to 16(b + 1). */
DW_KERNEL(rows_stored_out_of_order, pair_args, args)
{
    const uint32_t warp = dw_warpid();
    for (uint32_t i = 0; i < 2; i++) {
        const uint32_t block = 2 * warp + i;
        const uint32_t elements = dw_cvt_f16x2_f32((float)block + 1, (float)block + 1);
        const uint32_t a[4] = {elements, elements, elements, elements};
        const uint32_t sum = row_sum(a);
        if (dw_laneid() == 0) {
            args->out[args->faulty ? 2 * i + warp : block] = sum;
        }
    }
}

/* clang-format off */
const field_bug matrix_bugs[] = {
    {"epilogue-overwrites-tile", .pair = {&epilogue_overwrites_tile, .threads = 128,
     .results = {128 * 16}, .findings = "race @load @store"}},
    {"spare-lanes-on-sm-75", .pair = {&spare_lanes_misaligned, .threads = 32,
     .options.arch = DW_SM_75, .results = {32}, .findings = "misaligned @load"}},
    {"spare-lanes-on-sm-80", .pair = {&spare_lanes_misaligned, .threads = 32,
     .options.arch = DW_SM_80, .results = {32}, .findings = ""}},
    {"rows-stored-out-of-order", .pair = {&rows_stored_out_of_order, .threads = 64,
     .results = {16, 32, 48, 64}, .findings = ""}, .wrong = {16, 48, 32, 64}},
    {0},
};
/* clang-format on */

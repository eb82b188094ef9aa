/* Tiles that ldmatrix and mma read. */
#include "field.h"

enum { TWO_BF16_ONES = 0x3F803F80 };

DW_DEVICE void fill_tile(scratch *s, uint32_t word)
{
    for (uint32_t i = dw_linear_tid(); i < SCRATCH_WORDS; i += dw_ntid().x) {
        s->data[i] = word;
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
    fill_tile(s, TWO_F16_ONES);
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
    fill_tile(s, TWO_F16_ONES);
    const uint32_t lane = dw_laneid();
    uint32_t tile[2];
    dw_ldmatrix_x2(tile, &s->data[lane % 16 * 4 + (args->faulty ? lane / 16 * 2 : 0)]); /* @load */
    tally(args, tile[0] == TWO_F16_ONES && tile[1] == TWO_F16_ONES);
}

/* One register of B, as a transposing load of 8-bit elements gathers it from rows of 16 bytes. */
DW_DEVICE uint32_t gather_bytes(const uint8_t *tile, uint32_t column)
{
    uint32_t gathered = 0;
    for (uint32_t i = 0; i < 4; i++) {
        gathered |= (uint32_t)tile[(dw_laneid() % 4 * 4 + i) * 16 + column] << 8 * i;
    }
    return gathered;
}

/* Plain loads stand for the 8-bit ldmatrix, which Hopper lacks. A bf16 1 is 0x3F80, so odd columns
 * become 0x3F3F, which is 0.746, and even ones 0x8080, which is next to nothing. */
DW_KERNEL_WITH_SHARED(transposed_by_bytes, pair_args, args, scratch, s)
{
    const uint32_t a[4] = {TWO_BF16_ONES, TWO_BF16_ONES, TWO_BF16_ONES, TWO_BF16_ONES};
    uint32_t b[2];
    fill_tile(s, TWO_BF16_ONES);
    if (args->faulty) {
        b[0] = gather_bytes((const uint8_t *)s->data, dw_laneid() / 4);
        b[1] = gather_bytes((const uint8_t *)s->data, dw_laneid() / 4 + 8);
    } else {
        dw_ldmatrix_x2_trans(b, &s->data[(size_t)dw_laneid() % 16 * 4]);
    }
    float sums[4] = {0};
    dw_mma_m16n8k16_f32_bf16(sums, a, b, sums);
    if (dw_laneid() == 0) {
        args->out[0] = (uint32_t)sums[1];
        args->out[1] = (uint32_t)sums[0];
    }
}

/* clang-format off */
const field_bug matrix_bugs[] = {
    {"epilogue-overwrites-tile", .pair = {&epilogue_overwrites_tile, .threads = 128,
     .results = {128 * 16}, .findings = "race @load @store"}},
    {"spare-lanes-on-sm-75", .pair = {&spare_lanes_misaligned, .threads = 32,
     .options = {.arch = DW_SM_75}, .results = {32}, .findings = "misaligned @load"},
     .not_on_gpu = OTHER_TARGET},
    {"spare-lanes-on-sm-80", .pair = {&spare_lanes_misaligned, .threads = 32,
     .options = {.arch = DW_SM_80}, .results = {32}, .findings = ""}, .not_on_gpu = OTHER_TARGET},
    {"transposed-by-bytes", .pair = {&transposed_by_bytes, .threads = 32, .results = {16, 16},
     .findings = ""}, .wrong = {11, 0}},
    {0},
};
/* clang-format on */

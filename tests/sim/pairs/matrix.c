/* PTX ISA: ldmatrix, stmatrix, movmatrix, mma. */
#include "pairs/scratch.h"

/* Word i holds i, so that a plain x1 load gives each lane its own number. */
DW_DEVICE void fill(scratch *s)
{
    s->data[dw_laneid()] = dw_laneid();
    dw_syncwarp(DW_FULL_MASK);
}

DW_DEVICE uint32_t *own_row(scratch *s)
{
    return &s->data[(size_t)dw_laneid() % 8 * 4];
}

DW_DEVICE uint32_t load_matrix(const void *row)
{
    uint32_t fragment = 0;
    dw_ldmatrix_x1(&fragment, row); /* @ldmatrix */
    return fragment;
}

/* Each element of a product of ones is 16. */
DW_DEVICE uint32_t multiply_ones(void)
{
    const uint32_t ones[] = {0x3C003C00, 0x3C003C00, 0x3C003C00, 0x3C003C00};
    float sums[4] = {0};
    dw_mma_m16n8k16_f32_f16(sums, ones, ones, sums); /* @mma */
    return (uint32_t)sums[0];
}

enum { MISALIGNED, GLOBAL, BEYOND, BARRIER, REPEATED };

DW_KERNEL_WITH_SHARED(bad_row, pair_args, args, scratch, s)
{
    set_up(s, 1);
    fill(s);
    const void *const wrong[] = {&s->data[2], args->in, &s->data[SCRATCH_WORDS], &s->bar};
    tally(args, load_matrix(args->faulty && dw_laneid() == 5 ? wrong[args->variant] : own_row(s)));
}

DW_KERNEL_WITH_SHARED(bad_unused_row, pair_args, args, scratch, s)
{
    fill(s);
    tally(args, load_matrix(dw_laneid() == 20 ? &s->data[args->variant] : own_row(s)));
}

static dw_status launch_on_turing(const dw_kernel *kernel, dw_launch_config config, pair_args args)
{
    config.arch = args.faulty ? DW_SM_75 : DW_SM_80;
    return dw_launch(kernel, &config, &args);
}

DW_KERNEL_WITH_SHARED(row_in_flight, pair_args, args, scratch, s)
{
    dw_cp_async_ca(&s->data[dw_laneid()], &args->in[dw_laneid()], 4);
    if (!args->faulty) {
        dw_cp_async_wait_all();
    }
    dw_syncwarp(DW_FULL_MASK);
    tally(args, load_matrix(own_row(s)));
}

DW_KERNEL_WITH_SHARED(lane_has_exited, pair_args, args, scratch, s)
{
    fill(s);
    if (!args->faulty || dw_laneid() != 31) {
        tally(args, args->variant == 0 ? load_matrix(own_row(s)) : multiply_ones());
    }
}

DW_KERNEL_WITH_SHARED(lanes_diverge, pair_args, args, scratch, s)
{
    fill(s);
    if (!args->faulty || dw_laneid() != 9) {
        tally(args, load_matrix(own_row(s)));
        return;
    }
    come_last_if(true);
    uint32_t fragment = 0;
    if (args->variant == 0) {
        dw_ldmatrix_x1_trans(&fragment, own_row(s)); /* @trans */
    }
    tally(args, fragment + multiply_ones());
}

DW_KERNEL(fragment_beyond_allocation, pair_args, args)
{
    const uint32_t zeros[4] = {0};
    const float ones[4] = {1.0F, 1.0F, 1.0F, 1.0F};
    float sums[4];
    const uint32_t *b = &args->out[PAIR_WORDS - (args->faulty ? 1 : 2)];
    dw_mma_m16n8k16_f32_f16(sums, zeros, b, ones); /* @fault */
    tally(args, (uint32_t)sums[3]);
}

typedef struct kept_results {
    scratch s;
    uint32_t fragments[DW_WARP_SIZE];
    float sums[DW_WARP_SIZE][4];
} kept_results;

/* Odd lanes keep their results in shared memory. Some lanes begin the next instruction, of another
 * form, before others have their results of the last. */
DW_KERNEL_WITH_SHARED(results_in_memory, pair_args, args, kept_results, kept)
{
    const uint32_t ones[] = {0x3C003C00, 0x3C003C00, 0x3C003C00, 0x3C003C00};
    const uint32_t lane = dw_laneid();
    uint32_t own_fragment = 0;
    float own_sums[4];
    uint32_t *fragment = lane % 2 != 0 ? &kept->fragments[lane] : &own_fragment;
    float *sums = lane % 2 != 0 ? kept->sums[lane] : own_sums;
    const float start[4] = {0.0F, 0.0F, 0.0F, (float)lane};
    uint32_t halves[2] = {0};
    fill(&kept->s);
    dw_ldmatrix_x1(fragment, own_row(&kept->s));
    const uint32_t moved = dw_movmatrix_trans(ones[0]);
    dw_mma_m16n8k16_f32_f16(sums, ones, ones, start);
    dw_mma_sync(DW_MMA_M16N8K8_F16_F16, halves, ones, ones, halves);
    tally(args, *fragment == lane && moved == ones[0] && (uint32_t)sums[3] == lane + 16 &&
                    halves[1] == 0x48004800);
}

DW_DEVICE void store_lanes(void *row)
{
    const uint32_t fragment = dw_laneid();
    dw_stmatrix_x1(row, &fragment); /* @stmatrix */
}

DW_KERNEL_WITH_SHARED(bad_stored_row, pair_args, args, scratch, s)
{
    set_up(s, 1);
    void *const wrong[] = {&s->data[2], args->in, &s->data[SCRATCH_WORDS], &s->bar, s->data};
    store_lanes(args->faulty && dw_laneid() == 5 ? wrong[args->variant] : own_row(s));
    dw_syncwarp(DW_FULL_MASK);
    tally(args, s->data[dw_laneid()]);
}

/* The lanes meet, but that orders no memory. */
DW_KERNEL_WITH_SHARED(row_read_too_soon, pair_args, args, scratch, s)
{
    store_lanes(own_row(s));
    if (!args->faulty) {
        dw_syncwarp(DW_FULL_MASK);
    }
    tally(args, dw_ld_shared_u32(&s->data[dw_laneid()])); /* @soon */
}

DW_KERNEL_WITH_SHARED(lane_misses_move, pair_args, args, scratch, s)
{
    if (args->faulty && dw_laneid() == 31) {
        return;
    }
    if (args->variant == 0) {
        store_lanes(own_row(s));
    }
    tally(args, dw_movmatrix_trans(0x10001) & 1); /* @movmatrix */
}

/* Each element is 8, which is 0x4800. */
DW_KERNEL(f16_sums, pair_args, args)
{
    const uint32_t ones[] = {0x3C003C00, 0x3C003C00};
    uint32_t sums[2] = {0};
    dw_mma_sync(DW_MMA_M16N8K8_F16_F16, sums, ones, ones, sums); /* @f16_sums */
    tally(args, sums[1] >> 16);
}

enum { SUM_OF_LANES = 31 * 32 / 2 };
#define STORED_AT "]: an `stmatrix` row of 16 bytes at "
#define ROW_AT "]: an `ldmatrix` row of 16 bytes at "

/* clang-format off */
static const pair pairs[] = {
    {&bad_row, .variant = MISALIGNED, .threads = 32, .results = {SUM_OF_LANES}, .report =
     "@ldmatrix: error[misaligned" ROW_AT "`s.data[2]` is not aligned to 16 bytes\n"
     "  kernel `bad_row`, block (0,0,0), thread 5\n"},
    {&bad_row, .variant = GLOBAL, .threads = 32, .results = {SUM_OF_LANES}, .report =
     "@ldmatrix: error[wrong-space" ROW_AT "offset 0 of a global allocation must be in the "
     "caller's own shared memory"},
    {&bad_row, .variant = BEYOND, .threads = 32, .results = {SUM_OF_LANES}, .report =
     "@ldmatrix: error[out-of-bounds" ROW_AT "shared offset 0x610 is out of bounds"},
    {&bad_row, .variant = BARRIER, .threads = 32, .results = {SUM_OF_LANES}, .report =
     "@ldmatrix: error[mbarrier-access]: a load overlaps the live mbarrier `s.bar`"},
    {&bad_unused_row, .variant = 1, .threads = 32, .launch = launch_on_turing,
     .results = {SUM_OF_LANES}, .report =
     "@ldmatrix: error[misaligned]: on sm_75, even an unused `ldmatrix` row of 16 bytes at "
     "`s.data[1]` is not aligned to 16 bytes"},
    {&bad_unused_row, .variant = SCRATCH_WORDS, .threads = 32, .launch = launch_on_turing,
     .results = {SUM_OF_LANES}, .report =
     "@ldmatrix: error[out-of-bounds]: on sm_75, even an unused `ldmatrix` row of 16 bytes at "
     "shared offset 0x210 is out of bounds"},
    {&row_in_flight, .threads = 32, .results = {SUM_OF_LANES + 32}, .report =
     "@ldmatrix: error[async-race]: a load at `s.data[0]` races with a `cp.async` write"},
    {&lane_has_exited, .variant = 0, .threads = 32, .results = {SUM_OF_LANES}, .report =
     "@ldmatrix: error[divergence]: `ldmatrix` needs all 32 lanes, and lane 31 of warp 0 has "
     "exited or does not exist"},
    {&lane_has_exited, .variant = 1, .threads = 32, .results = {32 * 16}, .report =
     "@mma: error[divergence]: `mma.sync` needs all 32 lanes, and lane 31 of warp 0 has exited "
     "or does not exist"},
    {&lanes_diverge, .variant = 0, .threads = 32, .results = {SUM_OF_LANES}, .report =
     "@trans: error[divergence]: the lanes of warp 0 do not execute this `ldmatrix` together"},
    {&lanes_diverge, .variant = 1, .threads = 32, .results = {SUM_OF_LANES}, .report =
     "@mma: error[divergence]: the lanes of warp 0 do not execute this `mma.sync` together\n"
     "  kernel `lanes_diverge`, block (0,0,0), thread 9\n"
     "@ldmatrix: note: lanes 0-8, 10-31 wait in `ldmatrix` here\n"
     "  help: move the call out of the branch\n"},
    {&fragment_beyond_allocation, .threads = 32, .results = {32}, .report =
     "@fault: error[out-of-bounds]: an operand of 8 bytes at offset 16380 of a global allocation "
     "is out of bounds"},
    {&results_in_memory, .threads = 32, .results = {32}},
    {&bad_stored_row, .variant = MISALIGNED, .threads = 32, .results = {SUM_OF_LANES}, .report =
     "@stmatrix: error[misaligned" STORED_AT "`s.data[2]` is not aligned to 16 bytes"},
    {&bad_stored_row, .variant = GLOBAL, .threads = 32, .results = {SUM_OF_LANES}, .report =
     "@stmatrix: error[wrong-space" STORED_AT "offset 0 of a global allocation must be in the "
     "caller's own shared memory"},
    {&bad_stored_row, .variant = BEYOND, .threads = 32, .results = {SUM_OF_LANES}, .report =
     "@stmatrix: error[out-of-bounds" STORED_AT "shared offset 0x610 is out of bounds"},
    {&bad_stored_row, .variant = BARRIER, .threads = 32, .results = {SUM_OF_LANES}, .report =
     "@stmatrix: error[mbarrier-access]: a store overlaps the live mbarrier `s.bar`"},
    {&bad_stored_row, .variant = REPEATED, .threads = 32, .results = {SUM_OF_LANES},
     .findings = "race @stmatrix"},
    {&row_read_too_soon, .threads = 32, .results = {SUM_OF_LANES}, .findings = "race @soon @stmatrix"},
    {&lane_misses_move, .variant = 0, .threads = 32, .results = {32}, .report =
     "@stmatrix: error[divergence]: `stmatrix` needs all 32 lanes, and lane 31 of warp 0 has "
     "exited or does not exist"},
    {&lane_misses_move, .variant = 1, .threads = 32, .results = {32}, .report =
     "@movmatrix: error[divergence]: `movmatrix` needs all 32 lanes, and lane 31 of warp 0 has "
     "exited or does not exist"},
    {&f16_sums, .threads = 32, .launch = launch_on_turing, .results = {32 * 0x4800},
     .status = DW_ERROR_LIMIT, .report =
     "@f16_sums: error[unsupported]: `mma.m16n8k8.f16.f16.f16.f16` is not modelled on sm_75, for "
     "want of published rules for its rounding"},
};
/* clang-format on */

ADD_PAIRS("matrix", pairs)

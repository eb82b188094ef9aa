/* wgmma: its operands, its registers and the layout of its results. */
#include "product.h"

enum { STEPS = 6 };

/* The scratch holds two stages, whose barriers are `bar` and `other`. */
DW_DEVICE dw_mbarrier *full_of(scratch *s, uint32_t step)
{
    return step % 2 == 0 ? &s->bar : &s->other;
}

DW_DEVICE uint32_t *stage_of(scratch *s, size_t step)
{
    return &s->data[step % 2 * B_WORDS];
}

DW_DEVICE void prefetch(const pair_args *args, scratch *s, uint32_t step)
{
    if (dw_linear_tid() == 0 && step < STEPS) {
        const uint32_t *from = &args->in[(size_t)step % 3 * B_WORDS];
        load_bytes(stage_of(s, step), from, B_BYTES, full_of(s, step));
    }
}

DW_KERNEL_WITH_SHARED(barrier_before_wgmma_wait, pair_args, args, scratch, s)
{
    product p = new_product;
    set_up_for_copies(s, 1);
    prefetch(args, s, 0);
    for (uint32_t step = 0; step < STEPS; step++) {
        prefetch(args, s, step + 1);
        dw_mbarrier_wait_parity(full_of(s, step), dw_mbarrier_ring_parity(step, 2));
        dw_wgmma_fence();
        start_product(&p, stage_of(s, step));
        args->faulty ? dw_syncthreads() : finish_products();
        args->faulty ? finish_products() : dw_syncthreads();
    }
    tally_product(args, &p);
}

DW_KERNEL_WITH_SHARED(accumulator_read_early, pair_args, args, scratch, s)
{
    product p = new_product;
    set_up_for_copies(s, 1);
    load_operand(args, s, 0);
    dw_wgmma_fence();
    for (uint32_t link = 0; link < 2; link++) {
        start_product(&p, s->data);
        dw_wgmma_commit_group();
    }
    args->faulty ? dw_wgmma_wait_group(1) : dw_wgmma_wait_group(0);
    tally_product(args, &p);
    dw_wgmma_wait_group(0);
}

DW_KERNEL_WITH_SHARED(no_wgmma_fence, pair_args, args, scratch, s)
{
    product p = new_product;
    set_up_for_copies(s, 1);
    load_operand(args, s, 0);
    if (!args->faulty) {
        dw_wgmma_fence();
    }
    start_product(&p, s->data);
    finish_products();
    tally_product(args, &p);
}

typedef struct row_blocks {
    alignas(16) uint32_t a[4][A_WORDS];
    uint32_t b[B_WORDS];
} row_blocks;

/* Every element of block i of A's rows is i + 1, so each of its rows sums to 32(i + 1). */
DW_KERNEL_WITH_SHARED(rows_stored_out_of_order, pair_args, args, row_blocks, t)
{
    const uint32_t group = dw_linear_tid() / DW_WARPGROUP_SIZE;
    fill_operand(t->b, B_WORDS, FOUR_ONES);
    for (uint32_t block = 0; block < 4; block++) {
        fill_operand(t->a[block], A_WORDS, (block + 1) * FOUR_ONES);
    }
    for (uint32_t i = 0; i < 2; i++) {
        const uint32_t sum = multiply_shared(t->a[2 * group + i], t->b);
        if (dw_linear_tid() % DW_WARPGROUP_SIZE == 0) {
            args->out[args->faulty ? 2 * i + group : 2 * group + i] = sum;
        }
    }
}

typedef struct widest_operands {
    alignas(16) uint32_t b[32 * B_WORDS];
    uint32_t a[A_WORDS]; /* ends where shared memory does */
} widest_operands;

DW_KERNEL_WITH_SHARED(operand_at_the_end, pair_args, args, widest_operands, t)
{
    float sums[DW_WGMMA_ACCUMULATORS(DW_WGMMA_F32_F16, 256)];
    fill_operand(t->b, 32 * B_WORDS, TWO_F16_ONES);
    fill_operand(t->a, A_WORDS, TWO_F16_ONES);
    dw_wgmma_fence();
    dw_wgmma_ss(DW_WGMMA_F32_F16, 256, sums, operand(t->a), operand(t->b), false);
    finish_products();
    tally(args, (uint32_t)sums[sizeof sums / sizeof *sums - 1]);
}

/* clang-format off */
const field_bug wgmma_bugs[] = {
    {"barrier-before-wgmma-wait", .pair = {&barrier_before_wgmma_wait, .threads = 256,
     .results = {2 * 32 * 2 * SUM_TO(3 * B_WORDS)}, .findings = "async-race @refill @wgmma"}},
    {"accumulator-read-early", .pair = {&accumulator_read_early, .threads = 128,
     .results = {2 * ONE_PRODUCT}, .findings = "wgmma-register @use @wgmma"}},
    {"no-wgmma-fence", .pair = {&no_wgmma_fence, .threads = 128, .results = {ONE_PRODUCT},
     .findings = "warning wgmma-fence @wgmma"}},
    {"rows-stored-out-of-order", .pair = {&rows_stored_out_of_order, .threads = 256,
     .results = {32, 64, 96, 128}, .findings = ""}, .wrong = {32, 96, 64, 128}},
    {"operand-at-the-end", .pair = {&operand_at_the_end, .threads = 128, .results = {128 * 16}}},
    {0},
};
/* clang-format on */

/* What correct kernels may be called. */
#include "litmus.h"

DW_KERNEL_WITH_SHARED(barriers_alone, pair_args, args, scratch, s)
{
    const uint32_t thread = dw_linear_tid();
    s->data[thread] = 1;
    dw_cluster_sync();
    const uint32_t next = (dw_cluster_ctarank() + 1) % dw_cluster_nctarank();
    const uint32_t sum = dw_redux_sync_add(DW_FULL_MASK, *dw_mapa(&s->data[127 - thread], next));
    tally(args, dw_syncthreads_count(sum == 32) == 128);
    dw_cluster_sync();
}

enum { BLOCKS, RETRIES_TRY, RETRIES_TEST, RETRIES_WITH_SLEEP, COUNTS_RETRIES };

DW_DEVICE void await_phase(const pair_args *args, dw_mbarrier *bar, uint32_t parity)
{
    uint32_t *retries = &global_board(args)->data[dw_linear_tid()];
    if (args->variant == BLOCKS) {
        dw_mbarrier_wait_parity(bar, parity);
    }
    while (args->variant == RETRIES_TRY && !dw_mbarrier_try_wait_parity(bar, parity)) {
    }
    while (args->variant == RETRIES_TEST && !dw_mbarrier_test_wait_parity(bar, parity)) {
    }
    while (args->variant == RETRIES_WITH_SLEEP && !dw_mbarrier_test_wait_parity(bar, parity)) {
        dw_nanosleep(20);
    }
    if (args->variant == COUNTS_RETRIES) {
        uint32_t count = 0;
        while (!dw_mbarrier_try_wait_parity(bar, parity)) {
            count++;
        }
        *retries = count;
    }
}

DW_KERNEL_WITH_SHARED(pipeline, pair_args, args, scratch, s)
{
    set_up(s, 32);
    for (uint32_t step = 0; step < 4; step++) {
        if (dw_warpid() == 0) {
            await_phase(args, &s->other, (step + 1) % 2);
            dw_cp_async_ca(&s->data[dw_laneid()], &args->in[step], 4);
            dw_cp_async_mbarrier_arrive_noinc(&s->bar);
        } else {
            await_phase(args, &s->bar, step % 2);
            tally(args, s->data[31 - dw_laneid()]);
            dw_mbarrier_arrive(&s->other);
        }
    }
}

DW_KERNEL(integer_reductions, pair_args, args)
{
    dw_red(DW_ADD, &args->out[0], 1U);
    dw_red(DW_MAX, &args->out[1], dw_linear_tid());
    dw_red(DW_OR, &args->out[2], 1U << dw_laneid());
}

/* Sums and maxima do not commute with each other, nor float sums among themselves. */
DW_KERNEL(mixed_reductions, pair_args, args)
{
    uint32_t *word = &global_board(args)->flag;
    dw_linear_tid() % 2 ? dw_red(DW_ADD, word, 1U) : dw_red(DW_MAX, word, dw_linear_tid());
}

DW_KERNEL(float_reduction, pair_args, args)
{
    dw_red(DW_ADD, (float *)(void *)&global_board(args)->flag, 1.0F / (float)(dw_linear_tid() + 1));
}

DW_KERNEL(strong_but_ordered, pair_args, args)
{
    uint32_t *words = global_board(args)->data;
    const uint32_t thread = dw_linear_tid();
    dw_st_relaxed(&words[thread], 1U, DW_SCOPE_CTA);
    dw_syncthreads();
    tally(args, dw_atom_add(&words[127 - thread], 1U));
    dw_syncthreads();
    tally(args, dw_ld_volatile(&words[0]));
}

DW_KERNEL(tickets, pair_args, args)
{
    global_board(args)->data[dw_atom_add(args->out, 1U)] = actor();
}

DW_KERNEL(one_flag, pair_args, args)
{
    uint32_t *word = global_board(args)->data;
    if (actor() == 0) {
        write_message(word);
        hand_over(args);
    } else {
        take_over(args);
        read_message(args, word);
    }
}

DW_KERNEL_WITH_SHARED(wait_tried_once, pair_args, args, scratch, s)
{
    set_up(s, 1);
    if (actor() == 0) {
        write_message(s->data);
        dw_mbarrier_arrive(&s->bar);
    } else {
        tally(args, dw_mbarrier_try_wait_parity(&s->bar, 0) ? s->data[0] : MESSAGE);
    }
}

DW_KERNEL(active_lanes, pair_args, args)
{
    const uint32_t mask = dw_activemask();
    if (dw_laneid() == (uint32_t)__builtin_ctz(mask)) {
        tally(args, (uint32_t)__builtin_popcount(mask));
    }
}

DW_KERNEL(equal_writes, pair_args, args)
{
    write_message(args->out);
}

/* With a budget of one schedule, only a launch that its first run decides can be proved. */
#define PROVED_AT_ONCE .options.exhaustive = 1, .verdict = DW_VERDICT_PROVED
#define NOT_AT_ONCE .options.exhaustive = 1, .verdict = DW_VERDICT_SAMPLED
#define PROVED .verdict = DW_VERDICT_PROVED
#define SAMPLED .seeds = 1, .verdict = DW_VERDICT_SAMPLED

/* clang-format off */
static const pair pairs[] = {
    {&barriers_alone, .ctas = 8, .cluster = 4, .threads = 128, .results = {1024}, PROVED_AT_ONCE},
    {&pipeline, BLOCKS, WARPS(2), .results = {320}, PROVED_AT_ONCE},
    {&pipeline, RETRIES_TRY, WARPS(2), .results = {320}, PROVED_AT_ONCE},
    {&pipeline, RETRIES_TEST, WARPS(2), .results = {320}, PROVED_AT_ONCE},
    {&pipeline, RETRIES_WITH_SLEEP, WARPS(2), .results = {320}, PROVED_AT_ONCE},
    {&pipeline, COUNTS_RETRIES, WARPS(2), .results = {320}, SAMPLED},
    {&pipeline, BLOCKS, WARPS(2), .options.schedules = 20, .results = {320}, PROVED},
    {&integer_reductions, .ctas = 4, .threads = 64, .results = {256, 63, UINT32_MAX},
     PROVED_AT_ONCE},
    {&strong_but_ordered, .threads = 128, .results = {128 * 3}, PROVED_AT_ONCE},
    {&mixed_reductions, LANES(32), SAMPLED},
    {&float_reduction, LANES(32), SAMPLED},
    {&float_reduction, LANES(3), PROVED},
    {&tickets, LANES(3), .results = {3}, NOT_AT_ONCE},
    {&tickets, LANES(4), .results = {4}, PROVED},
    {&tickets, CLUSTERS(3), .results = {3}, PROVED},
    {&tickets, LANES(32), .results = {32}, SAMPLED},
    {&tickets, CLUSTERS(32), .results = {32}, SAMPLED},
    /* 6 tickets can be drawn in 720 orders. */
    {&tickets, LANES(6), .results = {6}, SAMPLED},
    {&tickets, LANES(6), .options.exhaustive = 5000, .seeds = 1, .results = {6}, PROVED},
    {&one_flag, LANES(2), IS_ORDERED, PROVED},
    {&one_flag, CLUSTERS(2), IS_ORDERED, PROVED},
    {&wait_tried_once, LANES(2), IS_ORDERED, NOT_AT_ONCE},
    {&wait_tried_once, LANES(2), IS_ORDERED, PROVED},
    {&active_lanes, LANES(32), .results = {32}, SAMPLED},
    {&equal_writes, LANES(2), IS_ORDERED, SAMPLED},
    {&equal_writes, CLUSTERS(2), IS_ORDERED, SAMPLED},
};
/* clang-format on */

ADD_PAIRS("verdicts", pairs)

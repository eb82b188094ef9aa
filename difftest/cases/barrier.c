/* The barriers of a CTA, with partial warps and threads that have exited. */
#include "exits.h"

/* `reduce` is given predicates that are true nowhere, everywhere, and in the last warp only. */
#define PUT_REDUCTIONS(reduce)                                                                     \
    case_put(&out, reduce(false));                                                                 \
    case_put(&out, reduce(true));                                                                  \
    case_put(&out, reduce(dw_warpid() == (dw_ntid().x - 1) / DW_WARP_SIZE))

DW_KERNEL(sync_whole_cta, case_args, args)
{
    if (should_exit(args)) {
        return;
    }
    uint32_t *out = case_out(args);
    uint32_t *sum = &args->scratch[dw_ctaid().x];
    dw_red(DW_ADD, sum, case_in(args)[0]);
    dw_syncthreads();
    case_put(&out, *sum);
    case_put(&out, dw_syncthreads_count(case_in(args)[0] & 1));
    PUT_REDUCTIONS(dw_syncthreads_count);
    PUT_REDUCTIONS(dw_syncthreads_and);
    PUT_REDUCTIONS(dw_syncthreads_or);
    /* A count of 0 that is known only at run time. */
    case_put(&out, dw_bar_red_popc(15, args->scratch[2], true));
}

CASE(barrier_whole_cta)
{
    static const uint32_t sizes[] = {2, 34, 100};
    case_launch launch = case_shape(&sync_whole_cta, 2, 1024, 1, 12);
    launch.scratch_words = 3;
    case_run(test, "1024 threads", &launch);
    for (size_t i = 0; i < CASE_LENGTH(sizes); i++) {
        launch.config.block.x = sizes[i];
        run_with_exits(test, launch, EXIT_ALL_BUT_ONE_THREAD);
    }
}

/* Odd and even lanes reach each barrier through different calls. */
DW_KERNEL(sync_unaligned, case_args, args)
{
    if (should_exit(args)) {
        return;
    }
    uint32_t *out = case_out(args);
    const uint32_t value = case_in(args)[0];
    dw_red(DW_ADD, args->scratch, value);
    if (dw_laneid() % 2 == 0) {
        dw_barrier_sync(0, DW_WHOLE_CTA);
        case_put(&out, *args->scratch);
        case_put(&out, dw_barrier_red_popc(1, DW_WHOLE_CTA, value & 1));
        case_put(&out, dw_barrier_red_and(2, DW_WHOLE_CTA, false));
        case_put(&out, dw_barrier_red_or(3, DW_WHOLE_CTA, true));
    } else {
        dw_barrier_sync(0, DW_WHOLE_CTA);
        case_put(&out, ~*args->scratch);
        case_put(&out, ~dw_barrier_red_popc(1, DW_WHOLE_CTA, value & 2));
        case_put(&out, 2 + dw_barrier_red_and(2, DW_WHOLE_CTA, true));
        case_put(&out, 2 + dw_barrier_red_or(3, DW_WHOLE_CTA, false));
    }
}

CASE(barrier_unaligned)
{
    case_launch launch = case_shape(&sync_unaligned, 1, 70, 1, 4);
    launch.scratch_words = 1;
    run_with_exits(test, launch, EXIT_ODD_WARPS_LATE);
}

enum { PAIR = 2 * DW_WARP_SIZE, BARRIERS = 16 };

/* Each pair of warps has a barrier of its own. */
DW_KERNEL(sync_in_pairs, case_args, args)
{
    if (should_exit(args)) {
        return;
    }
    uint32_t *out = case_out(args);
    const uint32_t id = dw_warpid() / 2;
    const uint32_t value = case_in(args)[0];
    const bool in_odd_warp = dw_warpid() % 2 == 1;
    dw_red(DW_ADD, &args->scratch[id], value);
    dw_bar_sync(id, PAIR);
    case_put(&out, args->scratch[id]);
    case_put(&out, dw_bar_red_popc(id, PAIR, value & 1));
    case_put(&out, dw_bar_red_and(id, PAIR, id % 2 == 0 || in_odd_warp));
    case_put(&out, dw_bar_red_or(id, PAIR, id % 2 == 0 && in_odd_warp));
    dw_barrier_sync(id, PAIR);
    case_put(&out, dw_barrier_red_popc(id, PAIR, true));
    case_put(&out, dw_barrier_red_and(id, PAIR, true));
    case_put(&out, dw_barrier_red_or(id, PAIR, dw_laneid() == 0));
}

/* Exited warps never release a barrier that has a count, so here every warp keeps a lane. */
CASE(barrier_counted)
{
    case_launch launch = case_shape(&sync_in_pairs, 1, BARRIERS * PAIR, 1, 7);
    launch.scratch_words = BARRIERS;
    case_run(test, "all sixteen barriers", &launch);
    launch.config.block.x = PAIR + DW_WARP_SIZE + 5;
    run_with_exits(test, launch, EXIT_KEEPS_EVERY_WARP);
}

enum { FILLED = 1, EMPTIED = 2, HANDOVERS = 4, THREE_WARPS = 3 * DW_WARP_SIZE };

DW_DEVICE void produce_sums(const case_args *args)
{
    for (uint32_t round = 0; round < HANDOVERS; round++) {
        dw_red(DW_ADD, args->scratch, case_in(args)[round]);
        round % 2 == 0 ? dw_bar_arrive(FILLED, THREE_WARPS)
                       : dw_barrier_arrive(FILLED, THREE_WARPS);
        dw_barrier_sync(EMPTIED, THREE_WARPS);
    }
}

/* Warp 0 only arrives where the other two wait, and the other way round. */
DW_KERNEL(hand_over, case_args, args)
{
    if (should_exit(args)) {
        return;
    }
    if (dw_warpid() == 0) {
        produce_sums(args);
        return;
    }
    for (uint32_t round = 0; round < HANDOVERS; round++) {
        round % 2 == 0 ? dw_bar_sync(FILLED, THREE_WARPS) : dw_barrier_sync(FILLED, THREE_WARPS);
        case_out(args)[round] = *args->scratch;
        dw_barrier_arrive(EMPTIED, THREE_WARPS);
    }
}

CASE(barrier_arrive)
{
    case_launch launch = case_shape(&hand_over, 1, THREE_WARPS - 7, HANDOVERS, HANDOVERS);
    launch.scratch_words = 1;
    run_with_exits(test, launch, EXIT_KEEPS_EVERY_WARP);
}

/* The whole report of each main shape of deadlock. */
#include "pairs/scratch.h"

DW_KERNEL_WITH_SHARED(bytes_short, pair_args, args, scratch, s)
{
    set_up_cluster(s, 1);
    if (dw_cluster_ctarank() == 1 && dw_linear_tid() < 4) {
        scratch *peer = dw_mapa(s, 0);
        dw_st_async(&peer->data[dw_linear_tid()], 5U, &peer->bar); /* @send */
    }
    if (dw_cluster_ctarank() == 0) {
        if (dw_linear_tid() == 0) {
            dw_mbarrier_arrive_expect_tx(&s->bar, args->faulty ? 32 : 16); /* @expect */
        }
        dw_mbarrier_wait_parity_explicit(&s->bar, 0, DW_ACQUIRE, DW_SCOPE_CLUSTER); /* @wait */
        tally(args, s->data[3]);
    }
}

DW_KERNEL_WITH_SHARED(arrivals_short, pair_args, args, scratch, s)
{
    set_up(s, args->faulty ? 64 : 2);
    if (dw_warpid() >= 2) {
        dw_mbarrier_wait_parity(&s->bar, 0); /* @wait */
        tally(args, 1);
    } else if (dw_elect_sync(DW_FULL_MASK)) {
        dw_mbarrier_arrive(&s->bar); /* @arrive */
    }
}

/* A ring of one stage: `bar` says that it is full, and `other` that it is empty. */
DW_KERNEL_WITH_SHARED(wrong_parity, pair_args, args, scratch, s)
{
    set_up(s, 32);
    for (uint32_t step = 0; step < 4; step++) {
        const uint32_t parity = dw_mbarrier_ring_parity(step, 1);
        if (dw_warpid() == 0) {
            dw_mbarrier_wait_parity(&s->bar, parity); /* @consumer */
            tally(args, s->data[dw_laneid()]);
            dw_mbarrier_arrive(&s->other);
        } else {
            dw_mbarrier_wait_parity(&s->other, args->faulty ? parity : parity ^ 1); /* @producer */
            s->data[dw_laneid()] = step;
            dw_mbarrier_arrive(&s->bar);
        }
    }
}

DW_KERNEL(counted_warps_exit, pair_args, args)
{
    if (dw_warpid() < 2) {
        dw_bar_sync(3, args->faulty ? 128 : 64); /* @wait */
        tally(args, 1);
    }
}

DW_KERNEL(barriers_crossed, pair_args, args)
{
    dw_bar_sync(args->faulty && dw_warpid() == 2 ? 1 : 0, DW_WHOLE_CTA); /* @wait */
    tally(args, 1);
}

DW_KERNEL(cluster_barrier_skipped, pair_args, args)
{
    if (!args->faulty || dw_cluster_ctarank() == 0 || dw_warpid() == 0) {
        dw_cluster_sync(); /* @cluster */
    }
    dw_syncthreads(); /* @cta */
    tally(args, 1);
}

DW_KERNEL(lanes_skip_a_shuffle, pair_args, args)
{
    if (dw_laneid() < 24) {
        tally(args, dw_shfl_sync_idx(args->faulty ? DW_FULL_MASK : 0xFFFFFF, 1U, 0)); /* @shuffle */
    }
    dw_syncthreads(); /* @cta */
}

DW_KERNEL(flag_never_reached, pair_args, args)
{
    if (dw_ctaid().x == 1 && dw_linear_tid() == 0) {
        dw_st_release(&args->in[2], args->faulty ? 17U : 18U, DW_SCOPE_GPU);
    }
    while (dw_ctaid().x == 0 && dw_linear_tid() == 0 &&
           dw_ld_acquire(&args->in[2], DW_SCOPE_GPU) != 18) { /* @poll */
    }
    dw_syncthreads(); /* @cta */
    tally(args, 1);
}

DW_KERNEL(grid_too_large, pair_args, args)
{
    dw_red(DW_ADD, &args->in[0], 1U);
    while (dw_ld_relaxed(&args->in[0], DW_SCOPE_GPU) <= dw_nctaid().x) { /* @poll */
    }
    tally(args, 1);
}

static dw_status launch_one_more(const dw_kernel *kernel, dw_launch_config config, pair_args args)
{
    config.grid.x += args.faulty;
    return dw_launch(kernel, &config, &args);
}

#define NO_COPIES "  note: no copies are pending\n"
#define BUDGET_HELP                                                                                \
    "  help: if a polling loop here is bounded, raise --poll-budget from 9000 steps\n"

#define UNROLLED(step) ((step(0)), (step(1)), (step(0)))
#define ARRIVE_AND_WAIT(parity)                                                                    \
    dw_mbarrier_arrive(&s->bar), dw_mbarrier_wait_parity(&s->bar, parity)

DW_KERNEL_WITH_SHARED(unrolled_line, pair_args, args, scratch, s)
{
    set_up(s, 1);
    UNROLLED(ARRIVE_AND_WAIT);                      /* @unrolled */
    dw_mbarrier_wait_parity(&s->bar, args->faulty); /* @after_unrolled */
}

/* clang-format off */
static const pair pairs[] = {
    {&unrolled_line, .report =
     "@after_unrolled: error[deadlock]: `s.bar` cannot complete phase 3\n"
     "  kernel `unrolled_line`, block (0,0,0): thread 0 waits here\n"
     "  arrivals: 0 of 1; bytes: 0 of 0; waiting for parity 1\n"
     "@init: note: thread 0 initialized it here\n"
     "@unrolled: note: thread 0 made 1 arrival here in phase 2, and none since\n"
     "  note: no copies are pending\n"
     "  help: if one of these waits was meant to pass after the last phase, it needs parity 0\n"},
    {&bytes_short, TWO_CTAS, .threads = 64, .results = {64 * 5}, .report =
     "@wait: error[deadlock]: `s.bar` cannot complete phase 0\n"
     "  kernel `bytes_short`, block (0,0,0): warps 0-1 wait here\n"
     "  arrivals: 1 of 1; bytes: 16 of 32; waiting for parity 0\n"
     "@init: note: thread 0 initialized it here\n"
     "@expect: note: thread 0 announced 32 bytes here\n"
     "@expect: note: thread 0 made 1 arrival here\n"
     "@send: note: threads 0-3 of block (1,0,0) delivered 16 bytes here\n"
     "  note: block (1,0,0) has exited\n"
     NO_COPIES
     "  help: announce exactly the bytes that are delivered\n"},
    {&arrivals_short, .threads = 128, .results = {64}, .report =
     "@wait: error[deadlock]: `s.bar` cannot complete phase 0\n"
     "  kernel `arrivals_short`, block (0,0,0): warps 2-3 wait here\n"
     "  arrivals: 2 of 64; bytes: 0 of 0; waiting for parity 0\n"
     "@init: note: thread 0 initialized it here\n"
     "@arrive: note: threads 0, 32 made 2 arrivals here\n"
     "  note: warps 0-1 have exited\n"
     NO_COPIES},
    {&wrong_parity, .threads = 64, .results = {32 * (1 + 2 + 3)}, .report =
     "@consumer: error[deadlock]: `s.bar` cannot complete phase 0\n"
     "  kernel `wrong_parity`, block (0,0,0): warp 0 waits here\n"
     "  arrivals: 0 of 32; bytes: 0 of 0; waiting for parity 0\n"
     "@init: note: thread 0 initialized it here\n"
     "@producer: note: warp 1 waits here: `s.other` cannot complete phase 0\n"
     "  arrivals: 0 of 32; bytes: 0 of 0; waiting for parity 0\n"
     NO_COPIES
     "  help: if one of these waits was meant to pass on a fresh barrier, it needs parity 1\n"},
    {&counted_warps_exit, .threads = 128, .results = {64}, .report =
     "@wait: error[deadlock]: barrier 3 cannot complete\n"
     "  kernel `counted_warps_exit`, block (0,0,0): warps 0-1 wait here\n"
     "  arrivals: 64 of 128 threads, from warps 0-1\n"
     "  note: warps 2-3 have exited\n"
     NO_COPIES
     "  help: warps that have exited do not count toward a barrier with a thread count\n"},
    {&barriers_crossed, .threads = 96, .results = {96}, .report =
     "@wait: error[deadlock]: barrier 0 cannot complete\n"
     "  kernel `barriers_crossed`, block (0,0,0): warps 0-1 wait here\n"
     "  arrived: warps 0-1; missing: warp 2\n"
     "@wait: note: warp 2 waits here: barrier 1 cannot complete\n"
     "  arrived: warp 2; missing: warps 0-1\n"
     NO_COPIES},
    {&cluster_barrier_skipped, TWO_CTAS, .threads = 64, .results = {128}, .report =
     "@cluster: error[deadlock]: the cluster barrier cannot complete phase 0\n"
     "  kernel `cluster_barrier_skipped`, block (0,0,0): warps 0-1 wait here\n"
     "  missing: warp 1 of block (1,0,0)\n"
     "@cluster: note: warp 0 of block (1,0,0) waits here: the cluster barrier cannot complete "
     "phase 0\n"
     "@cta: note: warp 1 of block (1,0,0) waits here: barrier 0 cannot complete\n"
     "  arrived: warp 1; missing: warp 0\n"
     NO_COPIES},
    {&lanes_skip_a_shuffle, .threads = 32, .results = {24}, .report =
     "@shuffle: error[deadlock]: lanes 24-31 of warp 0 never join this `shfl.sync`\n"
     "  kernel `lanes_skip_a_shuffle`, block (0,0,0): threads 0-23 wait here\n"
     "  mask: 0xffffffff; arrived: 0x00ffffff\n"
     "@cta: note: threads 24-31 wait here: lanes 0-23 of warp 0 never join this `barrier`\n"
     "  mask: 0xffffffff; arrived: 0xff000000\n"
     NO_COPIES
     "  help: each live lane in the mask must make the same call, with the same mask\n"},
    {&flag_never_reached, .ctas = 2, .threads = 64, .options.poll_budget = 9000, .results = {128},
     .report =
     "@poll: error[deadlock]: offset 8 of a global allocation is polled, and never changes\n"
     "  kernel `flag_never_reached`, block (0,0,0): thread 0 polls here\n"
     "  it holds 17 (0x11)\n"
     "@in: note: its 16384 bytes were allocated here\n"
     "@cta: note: warp 1 waits here: barrier 0 cannot complete\n"
     "  arrived: warp 1; missing: warp 0\n"
     "@cta: note: threads 1-31 wait here: lane 0 of warp 0 never joins this `barrier`\n"
     "  mask: 0xffffffff; arrived: 0xfffffffe\n"
     NO_COPIES
     "  note: blocks of the grid: 1 stuck, 1 finished, 0 not started\n"
     BUDGET_HELP},
    /* An H100 has 132 multiprocessors, and each has room for one of these CTAs. */
    {&grid_too_large, .ctas = 132, .launch = launch_one_more, .options.poll_budget = 9000,
     .options.dynamic_shared_bytes = 120000, .results = {132}, .report =
     "@poll: error[deadlock]: offset 0 of a global allocation is polled, and never changes\n"
     "  kernel `grid_too_large`, block (0,0,0): thread 0 polls here\n"
     "  it holds 133 (0x85)\n"
     "@in: note: its 16384 bytes were allocated here\n"
     NO_COPIES
     "  note: blocks of the grid: 132 stuck, 0 finished, 1 not started\n"
     "  help: the H100 holds at most 132 such blocks at once, so none may wait for a later one\n"
     BUDGET_HELP},
};
/* clang-format on */

ADD_PAIRS("deadlock", pairs)

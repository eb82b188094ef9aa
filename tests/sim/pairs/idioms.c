/* What production code does that only looks wrong. None of it may get a finding. */
#include "pairs/scratch.h"

/* Also: a remote arrival and its wait at the default scope; inits published by a relaxed arrival;
 * no inval before exit. */
DW_KERNEL_WITH_SHARED(remote_arrival_at_cta_scope, pair_args, args, scratch, s)
{
    dw_mbarrier_init(&s->bar, 1);
    dw_fence_mbarrier_init();
    dw_cluster_arrive_relaxed();
    dw_cluster_wait();
    dw_mbarrier_arrive_remote(dw_mapa_shared(&s->bar, dw_cluster_ctarank() ^ 1));
    dw_mbarrier_wait_parity(&s->bar, 0);
    dw_cluster_sync();
    tally(args, 1);
}

DW_KERNEL_WITH_SHARED(one_lane_arrives_for_its_warp, pair_args, args, scratch, s)
{
    set_up(s, 1);
    if (dw_warpid() == 0) {
        s->data[dw_laneid()] = args->in[dw_laneid()];
        dw_syncwarp(DW_FULL_MASK);
        if (dw_elect_sync(DW_FULL_MASK)) {
            dw_mbarrier_arrive(&s->bar);
        }
    } else {
        dw_mbarrier_wait_parity(&s->bar, 0);
        tally(args, s->data[dw_laneid()]);
    }
}

DW_KERNEL_WITH_SHARED(same_value_from_all, pair_args, args, scratch, s)
{
    s->data[4] = 3;
    dw_cp_async_cg(s->data, args->in);
    dw_cp_async_wait_all();
    dw_syncthreads();
    tally(args, s->data[3] + s->data[4]);
}

DW_KERNEL_WITH_SHARED(final_phase_not_awaited, pair_args, args, scratch, s)
{
    set_up(s, 32);
    dw_mbarrier_wait_parity(&s->bar, 1);
    dw_syncthreads();
    dw_mbarrier_arrive(&s->bar);
    tally(args, 1);
}

DW_KERNEL(arrival_pending_at_exit, pair_args, args)
{
    if (dw_warpid() == 0) {
        dw_bar_arrive(2, 64);
    }
    tally(args, 1);
}

DW_KERNEL_WITH_SHARED(subsets_at_different_sites, pair_args, args, scratch, s)
{
    if (dw_warpid() == 0) {
        s->data[dw_laneid()] = 2;
        dw_bar_sync(1, 64);
    } else if (dw_warpid() == 1) {
        dw_bar_sync(1, 64);
        tally(args, s->data[dw_laneid()]);
    }
}

DW_KERNEL_WITH_SHARED(bytes_expected_after_the_copy, pair_args, args, scratch, s)
{
    set_up_cluster(s, 1);
    scratch *peer = dw_mapa(s, dw_cluster_ctarank() ^ 1);
    dw_st_async(peer->data, 3U, &peer->bar);
    /* A wait lets the store land first. */
    dw_mbarrier_try_wait_parity_hint(&s->bar, 0, 1000000);
    dw_mbarrier_expect_tx(&s->bar, 4);
    dw_mbarrier_arrive_and_wait_explicit(&s->bar, 1, DW_SCOPE_CLUSTER);
    tally(args, s->data[0]);
    dw_cluster_sync();
}

DW_KERNEL_WITH_SHARED(only_bytes_read_are_checked, pair_args, args, scratch, s)
{
    dw_cp_async_cg_zfill(&s->data[0], args->in, 16);
    dw_cp_async_cg_zfill(&s->data[4], &args->in[PAIR_WORDS], 0);
    dw_cp_async_cg_zfill(&s->data[8], NULL, 0);
    dw_cp_async_wait_all();
    for (uint32_t i = 0; i < 12; i++) {
        tally(args, s->data[i]);
    }
}

DW_KERNEL_WITH_SHARED(exits_with_a_copy_in_flight, pair_args, args, scratch, s)
{
    dw_cp_async_cg(s->data, args->in);
    dw_cp_async_commit_group();
    tally(args, 1);
}

DW_KERNEL(exits_before_barriers, pair_args, args)
{
    if (dw_linear_tid() < 40 && dw_cluster_ctarank() == 0) {
        dw_cluster_sync_aligned();
        tally(args, dw_syncthreads_count(true));
    }
}

/* clang-format off */
static const pair pairs[] = {
    {&remote_arrival_at_cta_scope, TWO_CTAS, .results = {2}},
    {&one_lane_arrives_for_its_warp, .threads = 64, .options.strict = 1, .results = {32 * 33 / 2}},
    {&same_value_from_all, .threads = 64, .results = {64 * (4 + 3)}},
    {&final_phase_not_awaited, .threads = 32, .options.strict = 1, .results = {32}},
    {&arrival_pending_at_exit, .threads = 64, .results = {64}},
    {&subsets_at_different_sites, .threads = 96, .results = {32 * 2}},
    {&bytes_expected_after_the_copy, TWO_CTAS, .options.strict = 1, .results = {2 * 3}},
    {&only_bytes_read_are_checked, .results = {1 + 2 + 3 + 4}},
    {&exits_with_a_copy_in_flight, .results = {1}},
    {&exits_before_barriers, TWO_CTAS, .threads = 128, .results = {40 * 40}},
};
/* clang-format on */

ADD_PAIRS("idioms", pairs)

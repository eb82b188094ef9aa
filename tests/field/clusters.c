/* The lifetimes of a cluster's CTAs, and the scopes and orders of signals between them. */
#include "field.h"

DW_KERNEL_WITH_SHARED(arrival_before_peer_init, pair_args, args, scratch, s)
{
    if (dw_linear_tid() == 0) {
        dw_mbarrier_init(&s->bar, 2);
    }
    dw_syncthreads();
    if (!args->faulty) {
        if (dw_linear_tid() == 0) {
            dw_fence_mbarrier_init();
        }
        dw_cluster_arrive_relaxed();
        dw_cluster_wait();
    }
    if (dw_linear_tid() == 0) {
        dw_mbarrier_arrive_remote(dw_mapa_shared(&s->bar, 0)); /* @arrive */
    }
    if (dw_cluster_ctarank() == 0) {
        dw_mbarrier_wait_parity(&s->bar, 0);
        tally(args, 1);
    }
    dw_cluster_sync();
}

DW_KERNEL_WITH_SHARED(owner_exits_early, pair_args, args, scratch, s)
{
    if (dw_cluster_ctarank() == 0 && dw_linear_tid() == 0) {
        s->data[0] = 7;
    }
    dw_cluster_sync();
    tally(args, *dw_mapa(s->data, 0)); /* @load */
    if (!args->faulty) {
        dw_cluster_sync();
    }
}

DW_DEVICE void fill_and_signal(const pair_args *args, scratch *s)
{
    copy_chunk(s->data, args->in, dw_laneid());
    dw_cp_async_wait_all();
    dw_syncthreads();
    const uint32_t full = dw_mapa_shared(&s->bar, 0);
    if (dw_laneid() == 0 && args->faulty) {
        dw_mbarrier_arrive_remote(full);
    } else if (dw_laneid() == 0) {
        dw_mbarrier_arrive_remote_explicit(full, 1, DW_RELEASE, DW_SCOPE_CLUSTER);
    }
}

DW_KERNEL_WITH_SHARED(remote_arrival_at_cta_scope, pair_args, args, scratch, s)
{
    set_up_cluster(s, 1);
    if (dw_cluster_ctarank() == 1) {
        fill_and_signal(args, s);
    } else {
        args->faulty ? dw_mbarrier_wait_parity(&s->bar, 0)
                     : dw_mbarrier_wait_parity_explicit(&s->bar, 0, DW_ACQUIRE, DW_SCOPE_CLUSTER);
        tally(args, sum_of(dw_mapa(&s->data[(size_t)4 * dw_laneid()], 1), 4));
    }
    dw_cluster_sync();
}

DW_KERNEL_WITH_SHARED(relaxed_arrival_publishes, pair_args, args, scratch, s)
{
    const bool owner = dw_cluster_ctarank() == 0;
    if (owner && dw_linear_tid() == 0) {
        s->data[0] = 7; /* @store */
    }
    dw_syncthreads();
    owner && !args->faulty ? dw_cluster_arrive() : dw_cluster_arrive_relaxed();
    dw_cluster_wait();
    if (!owner) {
        tally(args, *dw_mapa(s->data, 0)); /* @load */
    }
    dw_cluster_sync();
}

/* clang-format off */
const field_bug cluster_bugs[] = {
    /* Nothing orders the arrival after the peer's start either. */
    {"arrival-before-peer-init", .pair = {&arrival_before_peer_init, TWO_CTAS, .threads = 32,
     .results = {32}, .findings = "mbarrier-uninitialized @arrive | peer-lifetime @arrive"}},
    {"owner-exits-early", .pair = {&owner_exits_early, .ctas = 4, .cluster = 4, .threads = 32,
     .results = {4 * 32 * 7}, .findings = "peer-lifetime @load"}},
    {"remote-arrival-at-cta-scope", .pair = {&remote_arrival_at_cta_scope, TWO_CTAS, .threads = 32,
     .results = {SUM_TO(128)}, .findings = "warning narrow-scope @copy @sum"},
     .strict = "narrow-scope @copy @sum; ?narrow-scope"},
    {"relaxed-arrival-publishes", .pair = {&relaxed_arrival_publishes, TWO_CTAS, .threads = 32,
     .results = {32 * 7}, .findings = "race @store @load"}},
    {0},
};
/* clang-format on */

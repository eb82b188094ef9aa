/* PTX ISA: barrier.cluster, mapa, getctarank. */
#include "pairs/scratch.h"

DW_KERNEL(cluster_arrives_twice, pair_args, args)
{
    dw_cluster_arrive(); /* @first */
    if (!args->faulty) {
        dw_cluster_wait();
    }
    dw_cluster_arrive_relaxed(); /* @fault */
    dw_cluster_wait();
    tally(args, 1);
}

DW_KERNEL(cluster_waits_unannounced, pair_args, args)
{
    if (!args->faulty) {
        dw_cluster_arrive();
    }
    dw_cluster_wait(); /* @fault */
    tally(args, 1);
}

DW_KERNEL(cluster_barrier_in_branches, pair_args, args)
{
    if (dw_laneid() < 16) {
        args->faulty ? dw_cluster_arrive_aligned() : dw_cluster_arrive();
    } else {
        come_last_if(true);
        args->faulty ? dw_cluster_arrive_aligned() : dw_cluster_arrive(); /* @fault */
    }
    dw_cluster_wait_aligned();
    tally(args, 1);
}

DW_KERNEL_WITH_SHARED(rank_beyond_cluster, pair_args, args, scratch, s)
{
    const uint32_t rank = args->faulty ? 2 : 1;
    const uint32_t own = dw_cvta_to_shared(s->data);
    switch (args->variant) {
    case 0: tally(args, dw_getctarank(dw_mapa(&s->bar, rank))); break;           /* @generic */
    case 1: tally(args, dw_getctarank_shared(dw_mapa_shared(own, rank))); break; /* @shared */
    default: tally(args, dw_getctarank_shared(own % 0x1000000 + (rank << 24)));  /* @sum */
    }
}

DW_KERNEL_WITH_SHARED(mapa_of_global, pair_args, args, scratch, s)
{
    tally(args, dw_getctarank(dw_mapa(args->faulty ? args->in : s->data, 1))); /* @fault */
}

enum { BY_ADDRESS, BY_POINTER, BY_ARRIVAL };

DW_DEVICE void signal_peer(scratch *s, uint32_t how)
{
    scratch *peer = dw_mapa(s, dw_cluster_ctarank() ^ 1);
    switch (how) {
    case BY_ADDRESS: dw_st_shared_u32(dw_cvta_to_shared(peer->data), 1); break; /* @address */
    case BY_POINTER: peer->data[0] = 1; break;                                  /* @pointer */
    default: dw_mbarrier_arrive_remote(&peer->bar);                             /* @arrival */
    }
}

DW_DEVICE void tally_signal(const pair_args *args, scratch *s)
{
    tally(args, s->data[0] + dw_mbarrier_test_wait_parity(&s->bar, 0));
}

DW_KERNEL_WITH_SHARED(peer_not_started, pair_args, args, scratch, s)
{
    args->faulty ? set_up(s, 1) : set_up_cluster(s, 1);
    signal_peer(s, args->variant);
    dw_cluster_sync();
    tally_signal(args, s);
}

DW_KERNEL_WITH_SHARED(peer_has_exited, pair_args, args, scratch, s)
{
    set_up_cluster(s, 1);
    if (dw_cluster_ctarank() == 0) {
        come_last_if(true);
        signal_peer(s, args->variant);
    }
    if (!args->faulty) {
        dw_cluster_sync();
    }
    tally_signal(args, s);
}

DW_KERNEL_WITH_SHARED(polled_peer_exits, pair_args, args, scratch, s)
{
    set_up_cluster(s, 1);
    if (dw_cluster_ctarank() == 0) {
        while (dw_ld_relaxed(dw_mapa(&s->data[0], 1), DW_SCOPE_CLUSTER) == 0) { /* @fault */
        }
        tally(args, 1);
    } else {
        come_last_if(true);
        dw_st_relaxed(s->data, args->faulty ? 0 : 1, DW_SCOPE_CLUSTER);
    }
    if (!args->faulty) {
        dw_cluster_sync();
    }
}

#define LIFETIME ": error[peer-lifetime]: "

/* clang-format off */
static const pair pairs[] = {
    {&cluster_arrives_twice, TWO_CTAS, .threads = 32, .results = {64}, .report =
     "@fault: error[cluster-barrier]: warp 0 arrives at the cluster barrier twice without a wait\n"
     "  kernel `cluster_arrives_twice`, block (#,0,0), thread 0\n"
     "@first: note: it arrived here\n"
     "  help: each thread must alternate cluster arrive and cluster wait\n"},
    {&cluster_waits_unannounced, TWO_CTAS, .threads = 32, .results = {64}, .report =
     "@fault: error[cluster-barrier]: warp 0 waits at the cluster barrier without having arrived"},
    {&cluster_barrier_in_branches, TWO_CTAS, .threads = 32, .results = {64}, .report =
     "@fault: error[divergence]: the lanes of warp 0 do not execute this "
     "`barrier.cluster.arrive` together"},

    {&rank_beyond_cluster, .variant = 0, TWO_CTAS, .results = {2}, .report =
     "@generic: error[cluster-rank]: `mapa` is given rank 2 in a cluster of 2 CTAs"},
    {&rank_beyond_cluster, .variant = 1, TWO_CTAS, .results = {2}, .report =
     "@shared: error[cluster-rank]: `mapa` is given rank 2 in a cluster of 2 CTAs"},
    {&rank_beyond_cluster, .variant = 2, TWO_CTAS, .results = {2}, .report =
     "@sum: error[out-of-bounds]: `getctarank` at shared address 0x2000410 is outside this "
     "cluster of 2 CTAs"},
    {&mapa_of_global, TWO_CTAS, .results = {2}, .report =
     "@fault: error[wrong-space]: `mapa` takes a pointer into shared memory, and this one is not"},

    {&peer_not_started, .variant = BY_ADDRESS, TWO_CTAS, .results = {2}, .report =
     "@address" LIFETIME "a store reaches `s.data[0]` of block (#,0,0), which has not started\n"
     "  kernel `peer_not_started`, block (#,0,0), thread 0\n"
     "  help: pass a cluster barrier before the first access to a peer\n"},
    {&peer_not_started, .variant = BY_POINTER, TWO_CTAS, .skip = NEEDS_HOOKS, .results = {2},
     .report =
     "@pointer" LIFETIME "a store reaches `s.data[0]` of block (#,0,0), which has not started"},
    {&peer_not_started, .variant = BY_ARRIVAL, TWO_CTAS, .results = {2}, .report =
     "@arrival" LIFETIME "`mbarrier.arrive` reaches `s.bar` of block (#,0,0), which has not "
     "started"},
    {&peer_has_exited, .variant = BY_ADDRESS, TWO_CTAS, .results = {1}, .report =
     "@address" LIFETIME "a store reaches `s.data[0]` of block (1,0,0), which has exited\n"
     "  kernel `peer_has_exited`, block (0,0,0), thread 0\n"
     "  help: pass a cluster barrier after the last access to a peer, before any CTA exits\n"},
    {&peer_has_exited, .variant = BY_ARRIVAL, TWO_CTAS, .results = {1}, .report =
     "@arrival" LIFETIME "`mbarrier.arrive` reaches `s.bar` of block (1,0,0), which has exited"},
    {&polled_peer_exits, TWO_CTAS, .results = {1}, .report =
     "@fault" LIFETIME "a load reaches `s.data[0]` of block (1,0,0), which has exited"},
};
/* clang-format on */

ADD_PAIRS("cluster", pairs)

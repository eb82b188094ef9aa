/* PTX ISA: st.async, red.async. Rank 0 sends, and rank 1 receives. */
#include "pairs/scratch.h"

DW_DEVICE void receive(const pair_args *args, scratch *s, uint32_t bytes)
{
    dw_mbarrier_arrive_expect_tx(&s->bar, bytes);
    dw_mbarrier_wait_parity_explicit(&s->bar, 0, DW_ACQUIRE, DW_SCOPE_CLUSTER);
    tally(args, s->data[0] + s->data[1]);
}

enum { OWN_BARRIER, MISALIGNED, OVER_A_BARRIER, DEAD_BARRIER, TO_GLOBAL };

DW_KERNEL_WITH_SHARED(store_operands, pair_args, args, scratch, s)
{
    set_up_cluster(s, 1);
    scratch *peer = dw_mapa(s, 1);
    void *const wrong[][2] = {[OWN_BARRIER] = {peer->data, &s->bar},
                              [MISALIGNED] = {&peer->data[1], &peer->bar},
                              [OVER_A_BARRIER] = {&peer->other, &peer->bar},
                              [DEAD_BARRIER] = {peer->data, &peer->data[2]},
                              [TO_GLOBAL] = {args->in, &peer->bar}};
    void *const right[] = {peer->data, &peer->bar};
    void *const *operands = args->faulty ? wrong[args->variant] : right;
    if (dw_cluster_ctarank() == 0) {
        dw_st_async_v2(operands[0], 3U, 4U, operands[1]); /* @fault */
    } else {
        receive(args, s, 8);
    }
}

DW_KERNEL_WITH_SHARED(reduction_at_home, pair_args, args, scratch, s)
{
    set_up_cluster(s, 1);
    scratch *target = dw_mapa(s, args->faulty ? 0 : 1);
    if (dw_cluster_ctarank() == 0) {
        dw_red_async(DW_ADD, target->data, 3U, &target->bar); /* @fault */
        dw_red_async(DW_ADD, target->data, 4U, &target->bar);
    } else {
        receive(args, s, 8);
    }
}

DW_KERNEL_WITH_SHARED(store_at_home, pair_args, args, scratch, s)
{
    set_up_cluster(s, 1);
    dw_st_async(s->data, 7U, &s->bar); /* @fault */
    receive(args, s, 4);
}

enum { READS, EXITS, INVALIDATES };

/* A cluster barrier does not complete the store, so whatever follows it comes too soon. */
DW_KERNEL_WITH_SHARED(store_not_awaited, pair_args, args, scratch, s)
{
    set_up_cluster(s, 1);
    scratch *peer = dw_mapa(s, 1);
    if (dw_cluster_ctarank() == 0) {
        dw_st_async(peer->data, 7U, &peer->bar); /* @issue */
    }
    dw_cluster_sync(); /* @barrier */
    if (dw_cluster_ctarank() == 0 || (args->faulty && args->variant == EXITS)) {
        return;
    }
    if (args->faulty && args->variant == READS) {
        tally(args, dw_ld_shared_u32(s->data)); /* @read */
    }
    if (!args->faulty || args->variant == READS) {
        receive(args, s, 4);
    }
    dw_mbarrier_inval(&s->bar); /* @inval */
}

DW_KERNEL_WITH_SHARED(stores_collide, pair_args, args, scratch, s)
{
    set_up_cluster(s, 1);
    scratch *peer = dw_mapa(s, 1);
    if (dw_cluster_ctarank() == 0) {
        dw_st_async(&peer->data[0], 3U, &peer->bar);
        dw_st_async(&peer->data[args->faulty ? 0 : 1], 4U, &peer->bar); /* @fault */
    } else {
        receive(args, s, 8);
    }
}

/* clang-format off */
static const pair pairs[] = {
    {&store_operands, .variant = OWN_BARRIER, TWO_CTAS, .results = {7}, .report =
     "@fault: error[async-target]: `st.async` writes to block (1,0,0), but its barrier is in "
     "block (0,0,0)"},
    {&store_operands, .variant = MISALIGNED, TWO_CTAS, .results = {7}, .report =
     "@fault: error[misaligned]: `st.async` of 8 bytes at `s.data[1]` of block (1,0,0) is not "
     "aligned to 8 bytes"},
    {&store_operands, .variant = OVER_A_BARRIER, TWO_CTAS, .results = {7}, .report =
     "@fault: error[mbarrier-access]: `st.async` overlaps the live mbarrier `s.other` of block "
     "(1,0,0)"},
    {&store_operands, .variant = DEAD_BARRIER, TWO_CTAS, .results = {7}, .report =
     "@fault: error[mbarrier-uninitialized]: `st.async` uses `s.data[2]` of block (1,0,0), which "
     "is not initialized"},
    {&store_operands, .variant = TO_GLOBAL, TWO_CTAS, .results = {7}, .report =
     "@fault: error[wrong-space]: `st.async` of 8 bytes at offset 0 of a global allocation must "
     "be in shared memory"},
    {&reduction_at_home, TWO_CTAS, .results = {7}, .report =
     "@fault: error[async-target]: `red.async` cannot write to the caller's own CTA"},
    {&store_at_home, .ctas = 2, .launch = launch_apart, .results = {14}, .report =
     "@fault: error[async-target]: `st.async` needs a cluster of more than one CTA"},
    {&store_not_awaited, .variant = READS, TWO_CTAS, .results = {7}, .report =
     "@read: error[async-race]: a load at `s.data[0]` races with a `st.async`\n"
     "  kernel `store_not_awaited`, block (1,0,0): thread 0 reads here, 4 bytes at a time\n"
     "@issue: note: thread 0 of block (0,0,0) issues it here\n"
     "@barrier: note: their last synchronization is here, too early to order them\n"
     "  help: first wait, with acquire, for the phase that counts its bytes\n"},
    {&store_not_awaited, .variant = EXITS, TWO_CTAS, .results = {7}, .report =
     "@issue: error[peer-lifetime]: this `st.async` is still in flight when its target, block "
     "(1,0,0), exits\n"
     "  kernel `store_not_awaited`, block (0,0,0), thread 0\n"
     "  help: the target must wait on `s.bar` before it exits\n"},
    {&store_not_awaited, .variant = INVALIDATES, TWO_CTAS, .results = {7}, .report =
     "@inval: error[async-race]: `s.bar` is invalidated while a `st.async` has yet to signal it"},
    {&stores_collide, TWO_CTAS, .results = {7}, .report =
     "@fault: error[async-race]: a `st.async` at `s.data[0]` of block (1,0,0) races with a "
     "`st.async`"},
};
/* clang-format on */

ADD_PAIRS("cluster_async", pairs)

/* PTX ISA: cp.async.bulk, cp.reduce.async.bulk. Their operands, and when their data moves. Races
 * and proxy fences are in tests/check. */
#include "pairs/scratch.h"

DW_DEVICE void set_up_for_copies(scratch *s)
{
    set_up(s, 1);
    dw_fence_proxy_async();
    dw_cluster_sync();
}

DW_DEVICE void receive(const pair_args *args, scratch *s, uint32_t bytes)
{
    dw_mbarrier_arrive_expect_tx(&s->bar, bytes);
    dw_mbarrier_wait_parity_explicit(&s->bar, 0, DW_ACQUIRE, DW_SCOPE_CLUSTER);
    tally(args, s->data[0] + s->data[3]);
}

enum { ODD_SIZE, ODD_TILE, ODD_FAR, LONG_TILE, LONG_FAR, OVER_A_BARRIER, WRONG_END, DEAD_BARRIER };

typedef struct ends {
    void *tile;
    void *far;
    uint32_t bytes;
} ends;

DW_DEVICE ends choose_ends(const pair_args *args, scratch *s, uint32_t *far)
{
    const ends right = {s->data, far, 16};
    const ends wrong[] = {[ODD_SIZE] = {s->data, far, 24},
                          [ODD_TILE] = {&s->data[2], far, 16},
                          [ODD_FAR] = {s->data, far + 2, 16},
                          [LONG_TILE] = {s->data, far, sizeof s->data + 16},
                          [LONG_FAR] = {s->data, far + PAIR_WORDS - 4, 32},
                          [OVER_A_BARRIER] = {s, far, 32},
                          [WRONG_END] = {s->data, &s->data[4], 16},
                          [DEAD_BARRIER] = right};
    return args->faulty ? wrong[args->variant] : right;
}

DW_KERNEL_WITH_SHARED(bulk_load_operands, pair_args, args, scratch, s)
{
    set_up_for_copies(s);
    const ends copy = choose_ends(args, s, args->in);
    void *bar = args->faulty && args->variant == DEAD_BARRIER ? (void *)&s->data[8] : &s->bar;
    dw_cp_async_bulk_to_shared(copy.tile, copy.far, copy.bytes, bar); /* @fault */
    receive(args, s, 16);
}

DW_KERNEL_WITH_SHARED(bulk_store_operands, pair_args, args, scratch, s)
{
    set_up(s, 1);
    s->data[1] = 7;
    dw_fence_proxy_async();
    const ends copy = choose_ends(args, s, args->out);
    dw_cp_async_bulk_to_global(copy.far, copy.tile, copy.bytes); /* @fault */
    dw_cp_async_bulk_commit_group();
    dw_cp_async_bulk_wait_group(0);
}

/* The twin's runs past the allocation, as a hint may. */
DW_KERNEL(bulk_prefetch_operands, pair_args, args)
{
    dw_cp_async_bulk_prefetch(args->in + args->faulty, 8 * PAIR_WORDS); /* @fault */
}

enum { OWN_BARRIER, OWN_CTA, PEER_SOURCE };

DW_KERNEL_WITH_SHARED(bulk_send_operands, pair_args, args, scratch, s)
{
    set_up(s, 1);
    s->data[4] = 7;
    dw_fence_proxy_async();
    dw_cluster_sync();
    scratch *peer = dw_mapa(s, 1);
    scratch *const wrong[][3] = {
        [OWN_BARRIER] = {peer, s, s}, [OWN_CTA] = {s, s, s}, [PEER_SOURCE] = {peer, peer, peer}};
    scratch *const right[] = {peer, s, peer};
    scratch *const *in = args->faulty ? wrong[args->variant] : right;
    if (dw_cluster_ctarank() == 0) {
        dw_cp_async_bulk_to_peer(in[0]->data, &in[1]->data[4], 16, &in[2]->bar); /* @fault */
    } else {
        receive(args, s, 16);
    }
    dw_cluster_sync();
}

DW_KERNEL_WITH_SHARED(bulk_reduction_at_home, pair_args, args, scratch, s)
{
    set_up(s, 1);
    s->data[4] = 7;
    dw_fence_proxy_async();
    uint32_t *to = s->data;
    dw_cp_reduce_async_bulk_to_peer(DW_OR, DW_DATA_U32, to, to + 4, 16, &s->bar); /* @fault */
    receive(args, s, 16);
}

enum { ABSENT_RANK, UNREADY_TARGET };

DW_KERNEL_WITH_SHARED(multicast_targets, pair_args, args, scratch, s)
{
    if (!args->faulty || args->variant != UNREADY_TARGET || dw_cluster_ctarank() == 0) {
        dw_mbarrier_init(&s->bar, 1);
    }
    dw_cluster_sync();
    const uint32_t mask = args->faulty && args->variant == ABSENT_RANK ? 7 : 3;
    if (dw_cluster_ctarank() == 0) {
        dw_cp_async_bulk_multicast(s->data, args->in, 16, &s->bar, mask); /* @fault */
    }
    dw_cluster_sync();
    receive(args, s, 16);
}

/* Unchecked, it shows when each thing happens: the load not before its wait, the store's read at
 * the wait for reads, and its write only at the full wait. */
DW_KERNEL_WITH_SHARED(bulk_lands_late, pair_args, args, scratch, s)
{
    set_up_for_copies(s);
    dw_cp_async_bulk_to_shared(s->data, args->in, 16, &s->bar);
    args->out[1] = s->data[0];
    receive(args, s, 16);

    dw_cp_async_bulk_to_global(&args->out[4], s->data, 16);
    dw_cp_async_bulk_commit_group();
    s->data[0] = 20;
    dw_cp_async_bulk_wait_group_read(0);
    s->data[0] = 30;
    args->out[2] = args->out[4];
    dw_cp_async_bulk_wait_group(0);
    args->out[3] = args->out[4];
}

/* Later schedules must leave no trace, and clusters on several workers must not lose
 * each other's sums. The variant is how many each makes; with many, the oldest have to land. */
DW_KERNEL_WITH_SHARED(bulk_sums, pair_args, args, scratch, s)
{
    set_up(s, 1);
    s->data[0] = 1;
    dw_fence_proxy_async();
    for (uint32_t i = 0; i < args->variant; i++) {
        dw_cp_reduce_async_bulk_to_global(DW_ADD, DW_DATA_U32, args->out, s->data, sizeof s->data);
        dw_cp_async_bulk_commit_group();
        dw_cp_async_bulk_wait_group_read(0);
    }
}

#define LOAD(which) &bulk_load_operands, .variant = (which), .results = {5}, .seeds = 1
#define STORE(which) &bulk_store_operands, .variant = (which), .results = {0, 7}, .seeds = 1
#define SEND(which) &bulk_send_operands, .variant = (which), TWO_CTAS, .results = {7}

/* clang-format off */
static const pair pairs[] = {
    {LOAD(ODD_SIZE), .report =
     "@fault: error[copy-size]: `cp.async.bulk` is given 24 bytes, which is not a multiple of 16"},
    {LOAD(ODD_TILE), .report =
     "@fault: error[misaligned]: a `cp.async.bulk` write of 16 bytes at `s.data[2]` is not aligned "
     "to 16 bytes"},
    {LOAD(ODD_FAR), .report =
     "@fault: error[misaligned]: a `cp.async.bulk` read of 16 bytes at offset 8 of a global "
     "allocation is not aligned to 16 bytes"},
    {LOAD(LONG_TILE), .report =
     "@fault: error[out-of-bounds]: a `cp.async.bulk` write of 528 bytes at `s.data[0]` is out of "
     "bounds"},
    {LOAD(LONG_FAR), .report =
     "@fault: error[out-of-bounds]: a `cp.async.bulk` read of 32 bytes at offset 16368 of a global "
     "allocation is out of bounds"},
    {LOAD(OVER_A_BARRIER), .report =
     "@fault: error[mbarrier-access]: a `cp.async.bulk` write overlaps the live mbarrier `s.bar`"},
    {LOAD(WRONG_END), .report =
     "@fault: error[wrong-space]: a `cp.async.bulk` read of 16 bytes at `s.data[4]` must be in "
     "global memory"},
    {LOAD(DEAD_BARRIER), .report =
     "@fault: error[mbarrier-uninitialized]: `cp.async.bulk` uses `s.data[8]`, which is not "
     "initialized"},
    {STORE(ODD_TILE), .report =
     "@fault: error[misaligned]: a `cp.async.bulk` read of 16 bytes at `s.data[2]` is not aligned "
     "to 16 bytes"},
    {STORE(LONG_FAR), .report =
     "@fault: error[out-of-bounds]: a `cp.async.bulk` write of 32 bytes at offset 16368 of a "
     "global allocation is out of bounds"},
    {STORE(OVER_A_BARRIER), .report =
     "@fault: error[mbarrier-access]: a `cp.async.bulk` read overlaps the live mbarrier `s.bar`"},
    {STORE(WRONG_END), .report =
     "@fault: error[wrong-space]: a `cp.async.bulk` write of 16 bytes at `s.data[4]` must be in "
     "global memory"},
    {&bulk_prefetch_operands, .seeds = 1, .report =
     "@fault: error[misaligned]: `cp.async.bulk.prefetch` is given an address that is not aligned "
     "to 16 bytes"},
    {SEND(OWN_BARRIER), .report =
     "@fault: error[async-target]: `cp.async.bulk` writes to block (1,0,0), but its barrier is in "
     "block (0,0,0)"},
    {SEND(OWN_CTA), .report =
     "@fault: error[async-target]: `cp.async.bulk` cannot copy within the caller's own CTA"},
    {SEND(PEER_SOURCE), .report =
     "@fault: error[wrong-space]: a `cp.async.bulk` read of 16 bytes at `s.data[4]` of block "
     "(1,0,0) must be in the caller's own shared memory"},
    {&bulk_reduction_at_home, .ctas = 2, .launch = launch_apart, .results = {14}, .report =
     "@fault: error[async-target]: `cp.reduce.async.bulk` to shared memory needs a cluster of more "
     "than one CTA"},
    {&multicast_targets, .variant = ABSENT_RANK, TWO_CTAS, .results = {10}, .report =
     "@fault: error[cluster-rank]: `cp.async.bulk` has the multicast mask 0x7, but the cluster has "
     "2 CTAs"},
    {&multicast_targets, .variant = UNREADY_TARGET, TWO_CTAS, .results = {10}, .report =
     "@fault: error[mbarrier-uninitialized]: `cp.async.bulk` uses `s.bar` of block (1,0,0), which "
     "is not initialized"},
    {&bulk_lands_late, .options.no_check = 1, .results = {5, 0, 0, 20}},
    {&bulk_sums, .variant = 3, .ctas = 8, .options = {.workers = 4, .schedules = 3}, .results = {24}},
    {&bulk_sums, .variant = 8000, .options.no_check = 1, .seeds = 1, .results = {8000}},
};
/* clang-format on */

ADD_PAIRS("bulk", pairs)

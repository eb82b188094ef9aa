/* PTX ISA: bar, barrier.cluster and the warp collectives. Whom each orders, and whom it does not.
 */
#include "litmus.h"

enum { VOTE, SHUFFLE, MATCH, REDUX, ELECT, ACTIVEMASK, LDMATRIX, MMA };

DW_DEVICE void meet_without_ordering(uint32_t collective, scratch *s)
{
    uint32_t registers[4] = {0};
    float sums[4] = {0};
    switch (collective) {
    case VOTE: dw_vote_sync_ballot(DW_FULL_MASK, true); break;
    case SHUFFLE: dw_shfl_sync_idx(DW_FULL_MASK, 1U, 0); break;
    case MATCH: dw_match_any_sync(DW_FULL_MASK, 1U); break;
    case REDUX: dw_redux_sync_add(DW_FULL_MASK, 1U); break;
    case ELECT: dw_elect_sync(DW_FULL_MASK); break;
    case ACTIVEMASK: dw_activemask(); break;
    case LDMATRIX: dw_ldmatrix_x1(registers, &s->data[4]); break;
    default: dw_mma_m16n8k16_f32_f16(sums, registers, registers, sums); break;
    }
}

DW_KERNEL_WITH_SHARED(only_syncwarp_orders, pair_args, args, scratch, s)
{
    set_up(s, 1);
    if (actor() == 0) {
        write_message(s->data);
    }
    args->faulty ? meet_without_ordering(args->variant, s) : dw_syncwarp(DW_FULL_MASK);
    if (actor() == 31) {
        read_message(args, s->data);
    }
}

/* Lanes 0 and 1 meet, and then lanes 1 and 2. The faulty form has the meetings the other way. */
DW_KERNEL(syncwarp_orders_its_mask, pair_args, args)
{
    uint32_t *word = global_board(args)->data;
    if (actor() == 0) {
        write_message(word);
        dw_syncwarp(3);
    } else if (actor() == 1) {
        dw_syncwarp(args->faulty ? 6 : 3);
        dw_syncwarp(args->faulty ? 3 : 6);
    } else {
        dw_syncwarp(6);
        read_message(args, word);
    }
}

/* Lane 8 gives the address of the row that lane 0 then overwrites. */
DW_KERNEL_WITH_SHARED(ldmatrix_reads_by_lane, pair_args, args, scratch, s)
{
    uint32_t registers[2];
    set_up(s, 1);
    dw_ldmatrix_x2(registers, &s->data[(size_t)4 * dw_laneid()]); /* @read */
    if (actor() == 0) {
        write_message(&s->data[args->faulty ? 4 * 8 + 3 : 4 * 16]);
    }
}

enum { WITH_SYNC, WITH_POPC, WITH_AND, WITH_OR };

DW_DEVICE void wait_at_barrier(uint32_t form)
{
    switch (form) {
    case WITH_POPC: dw_barrier_red_popc(1, 64, true); break;
    case WITH_AND: dw_barrier_red_and(1, 64, true); break;
    case WITH_OR: dw_barrier_red_or(1, 64, true); break;
    default: dw_barrier_sync(1, 64); break;
    }
}

/* Warps 0 and 1 meet. In the faulty form warp 2 reads. */
DW_KERNEL(barrier_orders_its_members, pair_args, args)
{
    uint32_t *word = global_board(args)->data;
    if (actor() == 0) {
        write_message(word);
    }
    dw_warpid() < 2 ? wait_at_barrier(args->variant) : dw_nanosleep(1000);
    if (actor() == (args->faulty ? 2 : 1)) {
        read_message(args, word);
    }
}

/* The reader comes last, so the barrier is complete when it goes on. */
DW_KERNEL(arrive_acquires_nothing, pair_args, args)
{
    uint32_t *word = global_board(args)->data;
    if (actor() == 0) {
        write_message(word);
    }
    come_last_if(dw_warpid() == 1);
    dw_warpid() == args->faulty ? dw_barrier_arrive(1, 64) : dw_barrier_sync(1, 64);
    if (actor() == 1) {
        read_message(args, word);
    }
}

DW_KERNEL(write_after_arrive, pair_args, args)
{
    uint32_t *word = global_board(args)->data;
    if (actor() == 0 && !args->faulty) {
        write_message(word);
    }
    come_last_if(dw_warpid() == 1);
    dw_warpid() == 0 ? dw_bar_arrive(1, 64) : dw_bar_sync(1, 64);
    if (actor() == 0 && args->faulty) {
        write_message(word);
    } else if (actor() == 1) {
        read_message(args, word);
    }
}

enum { CTA_BARRIER, CLUSTER_BARRIER };

DW_DEVICE void meet(uint32_t barrier)
{
    barrier == CTA_BARRIER ? dw_syncthreads() : dw_cluster_sync();
}

/* Actors 0 and 1 share the barrier, and actor 2 passes one of its own. */
DW_KERNEL(barrier_reaches_no_further, pair_args, args)
{
    uint32_t *word = global_board(args)->data;
    if (actor() == 0) {
        write_message(word);
    }
    meet(args->variant);
    if (actor() == (args->faulty ? 2 : 1)) {
        read_message(args, word);
    }
}

/* An exit releases to the barriers that wait for it. A counted one does not wait. */
DW_KERNEL(writer_exits, pair_args, args)
{
    uint32_t *word = global_board(args)->data;
    if (actor() == 0) {
        write_message(word);
        return;
    }
    if (dw_ctaid().x == 0 && dw_warpid() == 0) {
        return;
    }
    come_last_if(true);
    args->faulty ? dw_bar_sync(1, 32) : meet(args->variant);
    if (actor() == 1) {
        read_message(args, word);
    }
}

enum { WRITE_IN_WINDOW, READ_IN_WINDOW };

/* What lies between a thread's arrive and its wait is on neither side of the barrier. */
DW_KERNEL_WITH_SHARED(cluster_window, pair_args, args, scratch, s)
{
    const bool late_write = args->faulty && args->variant == WRITE_IN_WINDOW;
    const bool early_read = args->faulty && args->variant == READ_IN_WINDOW;
    set_up_cluster(s, 1);
    uint32_t *word = dw_mapa(&s->data[0], 0);
    if (actor() == 0) {
        late_write ? dw_cluster_arrive() : write_message(word);
        late_write ? write_message(word) : dw_cluster_arrive();
        dw_cluster_wait();
    } else {
        come_last_if(true);
        dw_cluster_arrive();
        early_read ? read_message(args, word) : dw_cluster_wait();
        early_read ? dw_cluster_wait() : read_message(args, word);
    }
    dw_cluster_sync();
}

enum { NO_FENCE, CTA_FENCE, INIT_FENCE, PROXY_FENCE };

/* A relaxed arrival publishes only what a fence of cluster scope has released. */
DW_KERNEL(relaxed_cluster_arrival, pair_args, args)
{
    uint32_t *word = global_board(args)->data;
    if (actor() == 0) {
        write_message(word);
        switch (args->faulty ? args->variant : UINT32_MAX) {
        case NO_FENCE: break;
        case CTA_FENCE: dw_fence(DW_SCOPE_CTA); break;
        case INIT_FENCE: dw_fence_mbarrier_init(); break;
        case PROXY_FENCE: dw_fence_proxy_async(); break;
        default: dw_fence(DW_SCOPE_CLUSTER); break;
        }
    }
    dw_cluster_arrive_relaxed();
    dw_cluster_wait();
    if (actor() == 1) {
        read_message(args, word);
    }
}

/* Without a second barrier in each round, the next write can overtake this round's read. */
DW_KERNEL(one_barrier_in_a_loop, pair_args, args)
{
    uint32_t *word = global_board(args)->data;
    for (uint32_t round = 0; round < 3; round++) {
        if (actor() == 0) {
            *word = round + 1; /* @write */
        }
        meet(args->variant);
        if (actor() == 1) {
            read_message(args, word);
        }
        if (!args->faulty) {
            meet(args->variant);
        }
    }
}

/* Warp 0 must know that warp 2's first round is over before it arrives for the second. */
DW_KERNEL(arrival_for_the_next_round, pair_args, args)
{
    if (dw_warpid() == 0) {
        args->faulty ? dw_nanosleep(1000) : dw_bar_sync(2, 64);
        dw_bar_arrive(1, 64); /* @barrier */
    } else if (dw_warpid() == 1) {
        dw_bar_arrive(1, 64); /* @barrier */
    } else {
        dw_bar_sync(1, 64); /* @barrier */
        if (!args->faulty) {
            dw_bar_arrive(2, 64);
        }
        dw_bar_sync(1, 64); /* @barrier */
    }
}

/* Only a sleep keeps warp 0's second arrival from coming before warp 1's first. */
DW_KERNEL(second_arrival_can_be_early, pair_args, args)
{
    for (uint32_t round = 0; round < 2; round++) {
        dw_warpid() == 0 ? dw_bar_arrive(1, 64) : dw_bar_sync(1, 64); /* @barrier */
        args->faulty ? come_last_if(dw_warpid() == 0) : dw_syncthreads();
    }
}

/* clang-format off */
static const pair pairs[] = {
    {&only_syncwarp_orders, VOTE, LANES(32), RACES},
    {&only_syncwarp_orders, SHUFFLE, LANES(32), RACES},
    {&only_syncwarp_orders, MATCH, LANES(32), RACES},
    {&only_syncwarp_orders, REDUX, LANES(32), RACES},
    {&only_syncwarp_orders, ELECT, LANES(32), RACES},
    {&only_syncwarp_orders, ACTIVEMASK, LANES(32), RACES},
    {&only_syncwarp_orders, LDMATRIX, LANES(32), RACES},
    {&only_syncwarp_orders, MMA, LANES(32), RACES},
    {&syncwarp_orders_its_mask, LANES(3), RACES},
    {&ldmatrix_reads_by_lane, LANES(32), .findings = "race @read @write"},
    {&barrier_orders_its_members, WITH_SYNC, WARPS(3), RACES},
    {&barrier_orders_its_members, WITH_POPC, WARPS(3), RACES},
    {&barrier_orders_its_members, WITH_AND, WARPS(3), RACES},
    {&barrier_orders_its_members, WITH_OR, WARPS(3), RACES},
    {&arrive_acquires_nothing, WARPS(2), RACES},
    {&write_after_arrive, WARPS(2), RACES},
    {&barrier_reaches_no_further, CTA_BARRIER, CTAS(2), .threads = 2, RACES},
    {&barrier_reaches_no_further, CLUSTER_BARRIER, .ctas = 4, .cluster = 2, RACES},
    {&writer_exits, CTA_BARRIER, WARPS(2), RACES},
    {&writer_exits, CLUSTER_BARRIER, CTAS(2), RACES},
    {&cluster_window, WRITE_IN_WINDOW, CTAS(2), RACES},
    {&cluster_window, READ_IN_WINDOW, CTAS(2), RACES},
    {&cluster_window, WRITE_IN_WINDOW, LANES(2), RACES},
    {&relaxed_cluster_arrival, NO_FENCE, CTAS(2), RACES},
    {&relaxed_cluster_arrival, NO_FENCE, WARPS(2), RACES},
    {&relaxed_cluster_arrival, CTA_FENCE, CTAS(2), RACES},
    {&relaxed_cluster_arrival, INIT_FENCE, CTAS(2), RACES},
    {&relaxed_cluster_arrival, PROXY_FENCE, CTAS(2), RACES},
    {&one_barrier_in_a_loop, CTA_BARRIER, WARPS(2), .results = {6},
     .findings = "race @write @read"},
    {&one_barrier_in_a_loop, CLUSTER_BARRIER, CTAS(2), .results = {6},
     .findings = "race @write @read"},
    {&arrival_for_the_next_round, WARPS(3), .findings = "barrier-race @barrier"},
    {&second_arrival_can_be_early, WARPS(2),
     .findings = "barrier-reuse @barrier | barrier-race @barrier"},
};
/* clang-format on */

ADD_PAIRS("barriers", pairs)

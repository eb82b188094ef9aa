/* Where production code departs from the letter of the ISA, or only seems to. Here `faulty` selects
 * the idiom, and the twin keeps to the letter. */
#include "litmus.h"

enum { NARROW_ARRIVAL = 1, NARROW_WAIT = 2, BOTH_NARROW = 3 };

DW_DEVICE void signal_rank_1(const pair_args *args, scratch *s)
{
    const bool narrow = args->faulty && (args->variant & NARROW_ARRIVAL) != 0;
    narrow ? dw_mbarrier_arrive_remote(dw_mapa_shared(&s->bar, 1)) : arrive_at_peer(&s->bar, 1);
}

DW_DEVICE void await_rank_0(const pair_args *args, scratch *s)
{
    const bool narrow = args->faulty && (args->variant & NARROW_WAIT) != 0;
    narrow ? dw_mbarrier_wait_parity(&s->bar, 0) : wait_for_peers(&s->bar, 0);
}

DW_KERNEL_WITH_SHARED(cta_scope_publishes_a_write, pair_args, args, scratch, s)
{
    set_up_cluster(s, 1);
    if (actor() == 0) {
        write_message(dw_mapa(&s->data[0], 1));
        signal_rank_1(args, s);
    } else {
        await_rank_0(args, s);
        read_message(args, s->data);
    }
    dw_cluster_sync();
}

/* A consumer frees a stage for the producer in another CTA. */
DW_KERNEL_WITH_SHARED(cta_scope_frees_a_stage, pair_args, args, scratch, s)
{
    set_up_cluster(s, 1);
    if (actor() == 0) {
        read_message(args, s->data);
        signal_rank_1(args, s);
    } else {
        await_rank_0(args, s);
        write_message(dw_mapa(&s->data[0], 0));
    }
    dw_cluster_sync();
}

DW_KERNEL_WITH_SHARED(cta_scope_awaits_a_store, pair_args, args, scratch, s)
{
    set_up_cluster(s, 1);
    if (actor() == 0) {
        dw_st_async(dw_mapa_shared(s->data, 1), MESSAGE, dw_mapa_shared(&s->bar, 1)); /* @write */
    } else {
        dw_mbarrier_arrive_expect_tx(&s->bar, 4);
        await_rank_0(args, s);
        read_message(args, s->data);
    }
    dw_cluster_sync();
}

/* The narrow signal is not alone: a cluster barrier orders the accesses as well. */
DW_KERNEL_WITH_SHARED(cta_scope_beside_a_barrier, pair_args, args, scratch, s)
{
    set_up_cluster(s, 1);
    if (actor() == 0) {
        write_message(dw_mapa(&s->data[0], 1));
    }
    dw_cluster_sync();
    actor() == 0 ? signal_rank_1(args, s) : await_rank_0(args, s);
    if (actor() == 1) {
        read_message(args, s->data);
    }
    dw_cluster_sync();
}

enum { AFTER_SYNCWARP, AFTER_CTA_BARRIER };

DW_KERNEL_WITH_SHARED(one_lane_arrives_for_all, pair_args, args, scratch, s)
{
    set_up(s, 1);
    if (dw_warpid() == 0) {
        write_message(&s->data[dw_laneid()]);
        args->variant == AFTER_SYNCWARP ? dw_syncwarp(DW_FULL_MASK) : dw_bar_sync(1, 32);
        if (dw_elect_sync(DW_FULL_MASK)) {
            dw_mbarrier_arrive(&s->bar);
        }
    } else {
        dw_mbarrier_wait_parity(&s->bar, 0);
        read_message(args, &s->data[dw_laneid()]);
    }
}

/* Each actor reads the word straight after its own write. */
DW_KERNEL(same_value_writes, pair_args, args)
{
    uint32_t *word = &global_board(args)->data[args->faulty ? 0 : actor()];
    write_message(word);
    read_message(args, word);
}

/* One different value among many equal ones is a race again. */
DW_KERNEL(one_value_differs, pair_args, args)
{
    global_board(args)->data[0] = args->faulty && actor() == args->variant ? 1 : 2; /* @write */
}

/* The exemption is for readers that a write of that value precedes. */
DW_KERNEL(same_value_with_a_stranger, pair_args, args)
{
    uint32_t *word = global_board(args)->data;
    if (actor() < 2) {
        write_message(word);
    }
    args->faulty ? come_last_if(actor() == 2) : dw_syncthreads();
    if (actor() == 2) {
        read_message(args, word);
    }
}

/* A producer's first wait passes on a fresh barrier, nobody awaits the consumer's last arrival,
 * and nobody invalidates. */
DW_KERNEL_WITH_SHARED(open_ended_pipeline, pair_args, args, scratch, s)
{
    set_up(s, 1);
    for (uint32_t step = 0; step < 3; step++) {
        if (actor() == 0) {
            dw_mbarrier_wait_parity(&s->other, (step + 1) % 2);
            write_message(s->data);
            dw_mbarrier_arrive(&s->bar);
        } else {
            dw_mbarrier_wait_parity(&s->bar, step % 2);
            read_message(args, s->data);
            dw_mbarrier_arrive(&s->other);
        }
    }
}

/* Two warps pass a token back and forth, and the last arrival is left pending. */
DW_KERNEL(ping_pong, pair_args, args)
{
    const uint32_t own = dw_warpid();
    if (own == 1) {
        dw_barrier_arrive(1, 64);
    }
    for (uint32_t round = 0; round < 3; round++) {
        dw_barrier_sync(1 + own, 64);
        if (dw_laneid() == 0) {
            args->out[0] += 1;
        }
        dw_barrier_arrive(2 - own, 64);
    }
}

DW_KERNEL(aligned_subsets, pair_args, args)
{
    uint32_t *word = global_board(args)->data;
    if (dw_warpid() == 0) {
        write_message(&word[dw_laneid()]);
        args->faulty ? dw_bar_sync(1, 64) : dw_barrier_sync(1, 64); /* @first */
    } else if (dw_warpid() == 1) {
        args->faulty ? dw_bar_sync(1, 64) : dw_barrier_sync(1, 64); /* @second */
        read_message(args, &word[dw_laneid()]);
    }
}

/* The bytes may land before they are announced, as long as the arrival is still to come. */
DW_KERNEL_WITH_SHARED(announced_after_sending, pair_args, args, scratch, s)
{
    set_up_cluster(s, 1);
    if (actor() == 0) {
        dw_st_async(dw_mapa_shared(s->data, 1), MESSAGE, dw_mapa_shared(&s->bar, 1));
        dw_mbarrier_expect_tx_explicit(dw_mapa_shared(&s->bar, 1), 4, DW_SCOPE_CLUSTER);
        arrive_at_peer(&s->bar, 1);
    } else {
        wait_for_peers(&s->bar, 0);
        read_message(args, s->data);
    }
    dw_cluster_sync();
}

/* A row beyond the matrix is copied with a source size of 0. */
DW_KERNEL_WITH_SHARED(row_out_of_range, pair_args, args, scratch, s)
{
    dw_cp_async_cg_zfill(&s->data[0], &args->in[4], 16);
    dw_cp_async_cg_zfill(&s->data[4], &args->in[PAIR_WORDS], 0);
    dw_cp_async_wait_all();
    tally(args, s->data[2] + s->data[4]);
}

#define STRICT .options.strict = 1
#define WARNS "warning narrow-scope @write @read"
#define TOO_NARROW "narrow-scope @write @read"

/* clang-format off */
static const pair pairs[] = {
    {&cta_scope_publishes_a_write, NARROW_ARRIVAL, CTAS(2), IS_ORDERED, .findings = WARNS},
    {&cta_scope_publishes_a_write, NARROW_WAIT, CTAS(2), IS_ORDERED, .findings = WARNS},
    {&cta_scope_publishes_a_write, BOTH_NARROW, CTAS(2), IS_ORDERED, .findings = WARNS},
    {&cta_scope_publishes_a_write, BOTH_NARROW, CTAS(2), IS_ORDERED, STRICT,
     .findings = TOO_NARROW},
    {&cta_scope_frees_a_stage, BOTH_NARROW, CTAS(2), .findings = ""},
    {&cta_scope_frees_a_stage, BOTH_NARROW, CTAS(2), STRICT, .findings = TOO_NARROW},
    {&cta_scope_awaits_a_store, NARROW_WAIT, CTAS(2), IS_ORDERED, .findings = ""},
    {&cta_scope_awaits_a_store, NARROW_WAIT, CTAS(2), IS_ORDERED, STRICT, .findings = TOO_NARROW},
    {&cta_scope_beside_a_barrier, BOTH_NARROW, CTAS(2), IS_ORDERED, STRICT, .findings = ""},
    {&one_lane_arrives_for_all, AFTER_SYNCWARP, WARPS(2), STRICT, .results = {32 * MESSAGE}},
    {&one_lane_arrives_for_all, AFTER_CTA_BARRIER, WARPS(2), STRICT, .results = {32 * MESSAGE}},
    {&same_value_writes, LANES(4), .results = {4 * MESSAGE}, .findings = ""},
    {&same_value_writes, CLUSTERS(4), .results = {4 * MESSAGE}, .findings = ""},
    {&same_value_writes, LANES(4), STRICT, .results = {4 * MESSAGE},
     .findings = "race @write; ?race @write @read"},
    {&one_value_differs, 17, LANES(32), .findings = "race @write"},
    {&one_value_differs, 2, CLUSTERS(5), .findings = "race @write"},
    {&same_value_with_a_stranger, LANES(3), RACES},
    {&open_ended_pipeline, LANES(2), STRICT, .results = {3 * MESSAGE}},
    {&ping_pong, WARPS(2), STRICT, .results = {6}},
    {&aligned_subsets, WARPS(3), .results = {32 * MESSAGE}, .findings = ""},
    {&aligned_subsets, WARPS(3), STRICT, .results = {32 * MESSAGE},
     .findings = "warning divergence @first @second"},
    {&announced_after_sending, CTAS(2), STRICT, IS_ORDERED},
    {&row_out_of_range, STRICT, IS_ORDERED},
};
/* clang-format on */

ADD_PAIRS("idioms", pairs)

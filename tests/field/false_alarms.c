/* Correct kernels that other checkers have objected to. */
#include "field.h"

typedef struct state {
    uint32_t position, count;
} state;

typedef struct two_states {
    state first, second;
} two_states;

DW_KERNEL_WITH_SHARED(struct_by_warp, pair_args, args, two_states, states)
{
    state *own = dw_warpid() == 0 ? &states->first : &states->second;
    if (dw_laneid() == 0) {
        const state start = {dw_warpid(), 1};
        *own = start;
        own->position += own->count;
    }
    dw_syncwarp(DW_FULL_MASK);
    tally(args, own->position);
}

/* Thread 0 signals thread 32, which signals the other CTA. */
DW_KERNEL_WITH_SHARED(indirect_dependency, pair_args, args, scratch, s)
{
    set_up_cluster(s, 1);
    const uint32_t thread = dw_cluster_ctarank() * 64 + dw_linear_tid();
    if (thread == 0) {
        s->data[0] = 7;
        dw_mbarrier_arrive_explicit(&s->bar, 1, DW_RELEASE, DW_SCOPE_CLUSTER);
    } else if (thread == 32 || thread == 64) {
        dw_mbarrier_wait_parity_explicit(&s->bar, 0, DW_ACQUIRE, DW_SCOPE_CLUSTER);
    }
    if (thread == 32) {
        const uint32_t next = dw_mapa_shared(&s->bar, 1);
        dw_mbarrier_arrive_remote_explicit(next, 1, DW_RELEASE, DW_SCOPE_CLUSTER);
    } else if (thread == 64) {
        tally(args, *dw_mapa(s->data, 0));
    }
    dw_cluster_sync();
}

/* The first 128 threads trade words, on barrier `variant`. */
DW_KERNEL_WITH_SHARED(group_trades_words, pair_args, args, scratch, s)
{
    const uint32_t thread = dw_linear_tid();
    if (thread < 128) {
        s->data[thread] = thread + 1;
        dw_barrier_sync(args->variant, args->variant == 0 ? DW_WHOLE_CTA : 128);
        tally(args, s->data[127 - thread]);
    }
}

DW_KERNEL_WITH_SHARED(async_arrival_with_increment, pair_args, args, scratch, s)
{
    set_up(s, 32);
    copy_chunk(s->data, args->in, dw_laneid());
    dw_cp_async_mbarrier_arrive(&s->bar);
    dw_mbarrier_arrive_and_wait(&s->bar);
    tally(args, sum_of(s->data, 128));
}

typedef struct lane_barriers {
    dw_mbarrier of_lane[32];
} lane_barriers;

DW_KERNEL_WITH_SHARED(mbarrier_per_lane, pair_args, args, lane_barriers, bars)
{
    dw_mbarrier_init(&bars->of_lane[31 - dw_laneid()], 1);
    dw_syncthreads();
    dw_mbarrier_arrive_and_wait(&bars->of_lane[dw_laneid()]);
    tally(args, 1);
}

DW_KERNEL_WITH_SHARED(copies_through_mbarrier, pair_args, args, scratch, s)
{
    const size_t thread = dw_linear_tid();
    set_up(s, 64);
    if (thread < 64) {
        dw_cp_async_ca(&s->data[2 * thread], &args->in[2 * thread], 8);
        dw_cp_async_mbarrier_arrive_noinc(&s->bar);
    } else {
        dw_mbarrier_wait_parity(&s->bar, 0);
        tally(args, sum_of(s->data, 128));
    }
}

DW_KERNEL_WITH_SHARED(word_to_a_peer, pair_args, args, scratch, s)
{
    set_up_cluster(s, 1);
    if (dw_cluster_ctarank() == 0) {
        dw_st_async(dw_mapa_shared(s->data, 1), 7U, dw_mapa_shared(&s->bar, 1));
    } else {
        dw_mbarrier_arrive_expect_tx(&s->bar, 4);
        dw_mbarrier_wait_parity_explicit(&s->bar, 0, DW_ACQUIRE, DW_SCOPE_CLUSTER);
        tally(args, s->data[0]);
    }
    dw_cluster_sync();
}

/* clang-format off */
const field_bug false_alarms[] = {
    {"struct-by-warp", .pair = {&struct_by_warp, .threads = 64, .results = {32 * (1 + 2)}}},
    {"indirect-dependency", .pair = {&indirect_dependency, TWO_CTAS, .threads = 64,
     .results = {7}}},
    {"warpgroup-barrier", .pair = {&group_trades_words, 1, .threads = 256,
     .results = {SUM_TO(128)}}},
    {"block-group-sync", .pair = {&group_trades_words, 0, .threads = 128,
     .results = {SUM_TO(128)}}},
    {"async-arrival-with-increment", .pair = {&async_arrival_with_increment, .threads = 32,
     .results = {32 * SUM_TO(128)}}},
    {"mbarrier-per-lane", .pair = {&mbarrier_per_lane, .threads = 32, .results = {32}}},
    {"copies-through-mbarrier", .pair = {&copies_through_mbarrier, .threads = 96,
     .results = {32 * SUM_TO(128)}}},
    {"word-to-a-peer", .pair = {&word_to_a_peer, TWO_CTAS, .results = {7}}},
    {0},
};
/* clang-format on */

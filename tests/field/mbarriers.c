/* The phases, accounting, storage and initialization of mbarriers. */
#include "field.h"

/* Warps 0 and 1 consume and warp 2 produces. `bar` says full, and `other` empty. */
DW_KERNEL_WITH_SHARED(lapped_waiter, pair_args, args, scratch, s)
{
    set_up(s, 1);
    for (uint32_t step = 0; step < 4; step++) {
        if (dw_linear_tid() == 64) {
            dw_mbarrier_wait_parity(&s->other, (step + 1) % 2);
            dw_mbarrier_arrive(&s->bar);
        } else if (dw_warpid() < 2) {
            if (args->faulty) {
                dw_bar_sync(1, 64);
            }
            dw_mbarrier_wait_parity(&s->bar, step % 2); /* @wait */
            if (!args->faulty) {
                dw_bar_sync(1, 64);
            }
            if (dw_linear_tid() == 0) {
                dw_mbarrier_arrive(&s->other);
                tally(args, 1);
            }
        }
    }
}

/* A record is 256 bytes of payload and 16 of scales. */
DW_KERNEL_WITH_SHARED(barrier_inside_record, pair_args, args, scratch, s)
{
    dw_mbarrier *full = (dw_mbarrier *)(void *)&s->data[(args->faulty ? 256U : 272U) / 4];
    if (dw_laneid() == 0) {
        dw_mbarrier_init(full, 1); /* @init */
        load_bytes(s->data, args->in, 272, full);
    }
    dw_syncwarp(DW_FULL_MASK);
    dw_mbarrier_wait_parity(full, 0);
    tally(args, s->data[dw_laneid()]);
}

DW_KERNEL_WITH_SHARED(init_not_published, pair_args, args, scratch, s)
{
    const uint32_t thread = dw_linear_tid();
    if (thread == 0) {
        dw_mbarrier_init(&s->bar, 64);
    }
    if (!args->faulty) {
        dw_syncthreads();
    }
    s->data[thread] = thread + 1;
    dw_mbarrier_arrive_and_wait(&s->bar); /* @arrive */
    tally(args, s->data[thread ^ 32]);
}

typedef struct mailbox {
    dw_mbarrier ready, free;
    uint32_t tile;
} mailbox;

enum { MESSAGES = 3, READERS = 5 };
enum { FAST_PRODUCER, SLOW_PRODUCER };

DW_DEVICE void post_tiles(const pair_args *args, mailbox *box)
{
    for (uint32_t message = 0; message < MESSAGES; message++) {
        if (!args->faulty) {
            dw_mbarrier_wait_parity(&box->free, (message + 1) % 2);
        }
        box->tile = message + 1;         /* @post */
        dw_mbarrier_arrive(&box->ready); /* @announce */
        come_last_if(args->variant == SLOW_PRODUCER);
    }
}

DW_DEVICE void collect_tiles(const pair_args *args, mailbox *box)
{
    for (uint32_t message = 0; message < MESSAGES; message++) {
        dw_mbarrier_wait_parity(&box->ready, message % 2);
        tally(args, box->tile); /* @collect */
        if (!args->faulty) {
            dw_syncwarp(DW_FULL_MASK);
            if (dw_laneid() == 0) {
                dw_mbarrier_arrive(&box->free);
            }
        }
    }
}

DW_KERNEL_WITH_SHARED(mailbox_unacknowledged, pair_args, args, mailbox, box)
{
    if (dw_linear_tid() == 0) {
        dw_mbarrier_init(&box->ready, 1);
        dw_mbarrier_init(&box->free, READERS);
    }
    dw_syncthreads();
    if (dw_warpid() < READERS) {
        collect_tiles(args, box);
    } else if (dw_laneid() == 0) {
        post_tiles(args, box);
    }
}

DW_KERNEL_WITH_SHARED(election_of_one, pair_args, args, scratch, s)
{
    set_up_for_copies(s, 32);
    if (dw_laneid() == 0 && (!args->faulty || dw_elect_sync(DW_FULL_MASK))) { /* @elect */
        dw_mbarrier_expect_tx(&s->bar, 128);
        dw_cp_async_bulk_to_shared(s->data, args->in, 128, &s->bar);
    }
    dw_mbarrier_arrive_and_wait(&s->bar); /* @wait */
    tally(args, s->data[dw_laneid()]);
}

enum { FIX_WITH_SYNCWARP, FIX_WITH_COUNT };

DW_KERNEL_WITH_SHARED(one_lane_arrives, pair_args, args, scratch, s)
{
    const bool all_arrive = !args->faulty && args->variant == FIX_WITH_COUNT;
    set_up(s, all_arrive ? 32 : 1);
    if (dw_warpid() == 1) {
        dw_mbarrier_wait_parity(&s->bar, 0);
        tally(args, sum_of(s->data, 32));
        return;
    }
    s->data[dw_laneid()] = dw_laneid() + 1; /* @store */
    dw_fence_proxy_async();
    if (!args->faulty && args->variant == FIX_WITH_SYNCWARP) {
        dw_syncwarp(DW_FULL_MASK);
    }
    if (all_arrive || dw_elect_sync(DW_FULL_MASK)) {
        dw_mbarrier_arrive(&s->bar);
    }
}

/* clang-format off */
const field_bug mbarrier_bugs[] = {
    {"lapped-waiter", .pair = {&lapped_waiter, .threads = 96, .results = {4},
     .findings = "mbarrier-lapped @wait; " OUT_OF_STEP}},
    {"barrier-inside-record", .pair = {&barrier_inside_record, .threads = 32,
     .results = {SUM_TO(32)}, .findings = "mbarrier-access @refill @init"}},
    {"init-not-published", .pair = {&init_not_published, .threads = 64, .results = {SUM_TO(64)},
     .findings = "mbarrier-uninitialized @arrive"}},
    {"mailbox-unacknowledged", .pair = {&mailbox_unacknowledged, FAST_PRODUCER,
     .threads = 32 * (READERS + 1), .results = {32 * READERS * SUM_TO(MESSAGES)},
     .findings = "race @post @collect | mbarrier-overrun @announce; " OUT_OF_STEP}},
    {"mailbox-with-slow-producer", .pair = {&mailbox_unacknowledged, SLOW_PRODUCER,
     .threads = 32 * (READERS + 1), .results = {32 * READERS * SUM_TO(MESSAGES)},
     .findings = "race @post @collect; ?mbarrier-overrun; " OUT_OF_STEP}},
    {"election-of-one", .pair = {&election_of_one, .threads = 32, .results = {SUM_TO(32)},
     .findings = "deadlock @elect @wait"}, .not_on_gpu = MAY_HANG},
    {"one-lane-arrives", .pair = {&one_lane_arrives, FIX_WITH_SYNCWARP, .threads = 64,
     .results = {32 * SUM_TO(32)}, .findings = "race @store @sum"}},
    {"every-lane-arrives", .pair = {&one_lane_arrives, FIX_WITH_COUNT, .threads = 64,
     .results = {32 * SUM_TO(32)}, .findings = "race @store @sum"}},
    {0},
};
/* clang-format on */

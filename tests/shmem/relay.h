/* What the barriers' tests share: a team whose members pass numbers on between collectives. */
#ifndef TESTS_SHMEM_RELAY_H
#define TESTS_SHMEM_RELAY_H

#include "harness/pair.h"

enum { MOST_MEMBERS = 1024, SAMPLED_SCHEDULES = 200 };

typedef struct relay_heap {
    int64_t psync[MOST_MEMBERS];
    int32_t inbox;  /* put by the member before */
    int32_t posted; /* stored by its own PE */
    int32_t left;   /* set by the member before, after its last collective */
} relay_heap;

typedef struct relay_args {
    relay_heap *heap;
    dw_team team;
    dw_team_algorithm algorithm;
    int32_t rounds;
    const void *detail; /* a test's own; a constant */
} relay_args;

/* The member that is `steps` after the caller, in the world's numbering. */
DW_DEVICE int32_t onward(dw_team team, int32_t steps)
{
    return dw_team_member(team, (dw_team_my_pe(team) + team.size + steps) % team.size);
}

/* For thread 0 of a member. A round is send, barrier, receive, sync and look_back: the put needs
 * the barrier, and the store the sync. Each gives the other the order to reuse its word. */

DW_DEVICE void send(const relay_args *args, int32_t round)
{
    dw_shmem_p(&args->heap->inbox, round + dw_shmem_my_pe(), onward(args->team, 1));
}

DW_DEVICE void receive(const relay_args *args, int32_t round)
{
    relay_heap *own = dw_shmem_local(args->heap);
    dw_assert(own->inbox == round + onward(args->team, -1));
    own->posted = round + dw_shmem_my_pe();
}

DW_DEVICE void look_back(const relay_args *args, int32_t round)
{
    const int32_t before = onward(args->team, -1);
    dw_assert(dw_shmem_ptr(args->heap, before)->posted == round + before);
}

/* The body of a kernel of one thread, around two statements. */
#define RELAY(args, barrier, sync)                                                                 \
    for (int32_t round = 1; dw_team_my_pe((args)->team) >= 0 && round <= (args)->rounds;           \
         round++) {                                                                                \
        send(args, round);                                                                         \
        barrier;                                                                                   \
        receive(args, round);                                                                      \
        sync;                                                                                      \
        look_back(args, round);                                                                    \
    }

static inline void assert_psync_is_zero(const relay_args *args)
{
    static const int64_t zeros[MOST_MEMBERS];
    for (int32_t member = 0; member < args->team.size; member++) {
        int64_t psync[MOST_MEMBERS];
        const void *copy = dw_shmem_copy_of(args->heap, dw_team_member(args->team, member));
        assert_int_equal(dw_memcpy_to_host(psync, copy, sizeof psync), DW_OK);
        assert_memory_equal(psync, zeros, sizeof psync);
    }
}

/* Launches on as many PEs as the team needs. A launch that succeeds must leave its pSync zeroed. */
static inline dw_status launch_relay(const dw_kernel *kernel, dw_launch_config config,
                                     relay_args args)
{
    const int32_t last = dw_team_member(args.team, args.team.size - 1);
    config.pes = (uint64_t)(last > args.team.start ? last : args.team.start) + 1;
    config.replay_dir = REPLAY_DIRECTORY;
    args.heap = dw_shmem_malloc((uint32_t)config.pes, sizeof *args.heap);
    const dw_status status = dw_launch(kernel, &config, &args);
    if (status == DW_OK) {
        assert_psync_is_zero(&args);
    }
    assert_int_equal(dw_shmem_free(args.heap), DW_OK);
    return status;
}

static inline void assert_caught(dw_status status)
{
    assert_int_equal(status, DW_ERROR_KERNEL);
    assert_int_equal(dw_last_verdict(), DW_VERDICT_FAILED);
    assert_int_not_equal(dw_finding_count(), 0);
}

#endif

/* Every way to wait on an mbarrier, and threads that meet on one. */
#include "bounded.h"

/* A test must fail before the last arrival. After it, one that may time out must pass in the end.
 */
#define TRY_TEST(test)                                                                             \
    token = dw_mbarrier_arrive(bar);                                                               \
    case_put(&out, test);                                                                          \
    dw_mbarrier_arrive(bar);                                                                       \
    POLL_UNTIL(test);                                                                              \
    case_put(&out, (uint32_t)(token >> 32));                                                       \
    parity ^= 1

DW_KERNEL_WITH_SHARED(test_by_address, case_args, args, dw_mbarrier, shared)
{
    if (dw_target_sm() < 80) {
        return;
    }
    uint32_t *out = case_out(args);
    const uint32_t bar = dw_cvta_to_shared(shared);
    uint32_t parity = 0;
    dw_token token = 0;
    dw_mbarrier_init(bar, 2);
    TRY_TEST(dw_mbarrier_test_wait(bar, token));
    TRY_TEST(dw_mbarrier_test_wait_parity(bar, parity));
    case_put(&out, dw_mbarrier_is_local(bar));

    /* The memory starts a second life. */
    dw_mbarrier_inval(bar);
    dw_mbarrier_init(bar, 3);
    dw_mbarrier_wait_parity(bar, 1);
    dw_mbarrier_arrive_and_wait_explicit(bar, 3, DW_SCOPE_CTA);
    dw_mbarrier_inval(bar);
    case_put64(&out, shared->opaque);
}

DW_KERNEL_WITH_SHARED(test_in_sm90_ways, case_args, args, dw_mbarrier, bar)
{
    if (dw_target_sm() < 90) {
        return;
    }
    uint32_t *out = case_out(args);
    uint32_t parity = 0;
    dw_token token = 0;
    dw_mbarrier_init(bar, 2);
    TRY_TEST(dw_mbarrier_test_wait_explicit(bar, token, DW_RELAXED, DW_SCOPE_CLUSTER));
    TRY_TEST(dw_mbarrier_test_wait_parity_explicit(bar, parity, DW_ACQUIRE, DW_SCOPE_CLUSTER));
    TRY_TEST(dw_mbarrier_try_wait(bar, token));
    TRY_TEST(dw_mbarrier_try_wait_explicit(bar, token, DW_RELAXED, DW_SCOPE_CTA));
    TRY_TEST(dw_mbarrier_try_wait_parity(bar, parity));
    TRY_TEST(dw_mbarrier_try_wait_parity_explicit(bar, parity, DW_RELAXED, DW_SCOPE_CLUSTER));
    TRY_TEST(dw_mbarrier_try_wait_hint(bar, token, 0));
    TRY_TEST(dw_mbarrier_try_wait_hint_explicit(bar, token, 500, DW_ACQUIRE, DW_SCOPE_CLUSTER));
    TRY_TEST(dw_mbarrier_try_wait_parity_hint(bar, parity, 20000));
    TRY_TEST(dw_mbarrier_try_wait_parity_hint_explicit(bar, parity, 1, DW_RELAXED, DW_SCOPE_CTA));
    token = dw_mbarrier_arrive_explicit(bar, 2, DW_RELAXED, DW_SCOPE_CLUSTER);
    dw_mbarrier_wait_explicit(bar, token, DW_RELAXED, DW_SCOPE_CLUSTER);
    dw_mbarrier_wait_parity_explicit(bar, parity, DW_ACQUIRE, DW_SCOPE_CLUSTER);
    case_put(&out, (uint32_t)(token >> 32));
}

CASE(mbarrier_tests)
{
    case_launch launch = case_shape(&test_by_address, 1, 1, 0, 7);
    case_run(test, "forms of sm_80", &launch);
    launch = case_shape(&test_in_sm90_ways, 1, 1, 0, 21);
    case_run(test, "forms of sm_90", &launch);
}

enum { ROUNDS = 4, MOST_MEETING = 100 };

typedef struct meeting {
    dw_mbarrier bar;
    uint32_t sums[ROUNDS];
} meeting;

/* In each round the threads add up their inputs. All but thread 0 drop out in a round of their
 * input's choosing, if that is one of the rounds. */
DW_KERNEL_WITH_SHARED(meet_and_drop, case_args, args, meeting, shared)
{
    if (dw_target_sm() < 80) {
        return;
    }
    const uint32_t value = case_in(args)[0];
    uint32_t *out = case_out(args);
    if (dw_tid().x == 0) {
        dw_mbarrier_init(&shared->bar, dw_ntid().x);
        for (uint32_t round = 0; round < ROUNDS; round++) {
            shared->sums[round] = 0;
        }
    }
    dw_syncthreads();
    for (uint32_t round = 0; round < ROUNDS; round++) {
        dw_red(DW_ADD, &shared->sums[round], value);
        if (dw_tid().x != 0 && value % (2 * ROUNDS) == round) {
            case_put(&out, (uint32_t)(dw_mbarrier_arrive_drop(&shared->bar) >> 63));
            return;
        }
        if (round % 2 == 0) {
            dw_mbarrier_arrive_and_wait(&shared->bar);
        } else {
            dw_mbarrier_wait(&shared->bar, dw_mbarrier_arrive(&shared->bar));
        }
        case_put(&out, shared->sums[round]);
    }
}

CASE(mbarrier_meeting)
{
    const case_launch launch = case_shape(&meet_and_drop, 2, MOST_MEETING, 1, ROUNDS);
    case_run(test, "threads drop out", &launch);
}

enum { RING_STAGES = 3, RING_STEPS = 11 };

typedef struct word_ring {
    dw_mbarrier full[RING_STAGES], empty[RING_STAGES];
    uint32_t words[RING_STAGES][DW_WARP_SIZE];
} word_ring;

/* Warp 0 sends words to warp 1, which hashes them in order. */
DW_KERNEL_WITH_SHARED(send_round_ring, case_args, args, word_ring, ring)
{
    if (dw_target_sm() < 80) {
        return;
    }
    if (dw_tid().x < RING_STAGES) {
        dw_mbarrier_init(&ring->full[dw_tid().x], DW_WARP_SIZE);
        dw_mbarrier_init(&ring->empty[dw_tid().x], DW_WARP_SIZE);
    }
    dw_syncthreads();
    uint32_t hash = 0;
    for (uint32_t step = 0; step < RING_STEPS; step++) {
        const uint32_t slot = step % RING_STAGES;
        const uint32_t parity = dw_mbarrier_ring_parity(step, RING_STAGES);
        if (dw_warpid() == 0) {
            dw_mbarrier_wait_parity(&ring->empty[slot], parity ^ 1);
            ring->words[slot][dw_laneid()] = case_in(args)[step];
            dw_mbarrier_arrive(&ring->full[slot]);
            hash = hash << 1 | parity;
        } else {
            dw_mbarrier_wait_parity(&ring->full[slot], parity);
            hash = hash * 31 + ring->words[slot][(dw_laneid() + step) % DW_WARP_SIZE];
            dw_mbarrier_arrive(&ring->empty[slot]);
        }
    }
    case_out(args)[0] = hash;
}

CASE(mbarrier_ring)
{
    const case_launch launch = case_shape(&send_round_ring, 2, 2 * DW_WARP_SIZE, RING_STEPS, 1);
    case_run(test, "three stages", &launch);
}

/* PTX ISA: mbarrier. What arrivals release and waits acquire, and protocols that another schedule
 * would break. */
#include "litmus.h"

enum { ARRIVE, ARRIVE_DROP, ARRIVE_EXPECT_TX, FENCE_THEN_RELAXED };

DW_DEVICE void arrive_with_release(dw_mbarrier *bar, uint32_t form)
{
    switch (form) {
    case ARRIVE: dw_mbarrier_arrive(bar); break;
    case ARRIVE_DROP: dw_mbarrier_arrive_drop(bar); break;
    case ARRIVE_EXPECT_TX: dw_mbarrier_arrive_expect_tx(bar, 0); break;
    default:
        dw_fence(DW_SCOPE_CTA);
        dw_mbarrier_arrive_explicit(bar, 1, DW_RELAXED, DW_SCOPE_CTA);
        break;
    }
}

/* The reader makes the other arrival. */
DW_KERNEL_WITH_SHARED(arrival_releases, pair_args, args, scratch, s)
{
    set_up(s, 2);
    if (actor() == 0) {
        write_message(s->data);
        args->faulty ? (void)dw_mbarrier_arrive_explicit(&s->bar, 1, DW_RELAXED, DW_SCOPE_CLUSTER)
                     : arrive_with_release(&s->bar, args->variant);
    } else if (actor() == 1) {
        dw_mbarrier_arrive_and_wait(&s->bar);
        read_message(args, s->data);
    }
}

/* The turn keeps the noComplete arrival from being the last. */
DW_KERNEL_WITH_SHARED(no_complete_releases, pair_args, args, scratch, s)
{
    set_up(s, 2);
    if (actor() == 0) {
        args->faulty ? (void)dw_mbarrier_arrive_no_complete(&s->bar, 1) : write_message(s->data);
        args->faulty ? write_message(s->data) : (void)dw_mbarrier_arrive_no_complete(&s->bar, 1);
        give_turn(args, 1);
    } else {
        await_turn(args, 1);
        dw_mbarrier_arrive_and_wait(&s->bar);
        read_message(args, s->data);
    }
}

enum { BLOCKING, TEST_LOOP, TRY_LOOP, RELAXED_THEN_FENCE };

DW_DEVICE void wait_with_acquire(dw_mbarrier *bar, uint32_t form)
{
    if (form == BLOCKING) {
        dw_mbarrier_wait_parity(bar, 0);
    } else if (form == RELAXED_THEN_FENCE) {
        dw_mbarrier_wait_parity_explicit(bar, 0, DW_RELAXED, DW_SCOPE_CTA);
        dw_fence(DW_SCOPE_CTA);
    }
    while (form == TEST_LOOP && !dw_mbarrier_test_wait_parity(bar, 0)) {
    }
    while (form == TRY_LOOP && !dw_mbarrier_try_wait_parity(bar, 0)) {
    }
}

DW_KERNEL_WITH_SHARED(wait_acquires, pair_args, args, scratch, s)
{
    uint32_t *word = global_board(args)->data;
    set_up(s, 1);
    if (actor() == 0) {
        write_message(word);
        dw_mbarrier_arrive(&s->bar);
    } else if (actor() == 1) {
        args->faulty ? dw_mbarrier_wait_parity_explicit(&s->bar, 0, DW_RELAXED, DW_SCOPE_CLUSTER)
                     : wait_with_acquire(&s->bar, args->variant);
        read_message(args, word);
    }
}

enum { ONLY_ARRIVES, TEST_FAILS, PARITY_1_PASSES };

/* The writer has arrived, and the reader has not seen that phase complete. */
DW_KERNEL_WITH_SHARED(phase_not_seen, pair_args, args, scratch, s)
{
    set_up(s, 2);
    if (actor() == 0) {
        write_message(s->data);
        dw_mbarrier_arrive(&s->bar);
        give_turn(args, 1);
        return;
    }
    await_turn(args, 1);
    if (!args->faulty) {
        dw_mbarrier_arrive_and_wait(&s->bar);
    } else if (args->variant == ONLY_ARRIVES) {
        dw_mbarrier_arrive(&s->bar);
    } else {
        dw_mbarrier_test_wait_parity(&s->bar, args->variant == PARITY_1_PASSES);
    }
    read_message(args, s->data);
}

/* The write belongs to phase 1, whose first arrival has happened when the reader waits for 0. */
DW_KERNEL_WITH_SHARED(wait_acquires_one_phase, pair_args, args, scratch, s)
{
    set_up(s, 2);
    if (actor() == 0) {
        dw_mbarrier_arrive_and_wait(&s->bar);
        write_message(s->data);
        dw_mbarrier_arrive(&s->bar);
        give_turn(args, 1);
        return;
    }
    const dw_token first = dw_mbarrier_arrive(&s->bar);
    await_turn(args, 1);
    dw_mbarrier_wait(&s->bar, first);
    if (!args->faulty) {
        dw_mbarrier_arrive_and_wait(&s->bar);
    }
    read_message(args, s->data);
}

DW_KERNEL_WITH_SHARED(complete_tx_is_relaxed, pair_args, args, scratch, s)
{
    set_up(s, args->faulty ? 1 : 2);
    if (actor() == 0) {
        write_message(s->data);
        dw_mbarrier_complete_tx(&s->bar, 4);
        if (!args->faulty) {
            dw_mbarrier_arrive(&s->bar);
        }
    } else {
        dw_mbarrier_wait(&s->bar, dw_mbarrier_arrive_expect_tx(&s->bar, 4));
        read_message(args, s->data);
    }
}

/* Actor 0 drives two phases, and actor 1 must see the first. The sleep lets it. */
DW_KERNEL_WITH_SHARED(waiter_can_be_lapped, pair_args, args, scratch, s)
{
    set_up(s, 1);
    if (actor() == 0) {
        dw_mbarrier_arrive_and_wait(&s->bar);
        args->faulty ? dw_nanosleep(1000) : dw_mbarrier_wait_parity(&s->other, 0);
        dw_mbarrier_arrive(&s->bar); /* @lap */
    } else if (actor() == 1) {
        dw_mbarrier_wait_parity(&s->bar, 0); /* @wait */
        dw_mbarrier_arrive(&s->other);
    }
}

/* The second arrival comes after the wait only because it sleeps. */
DW_KERNEL_WITH_SHARED(arrival_can_overrun, pair_args, args, scratch, s)
{
    set_up(s, 1);
    if (actor() == 0) {
        dw_mbarrier_arrive_and_wait(&s->bar);
        dw_mbarrier_arrive(&s->other);
    } else if (actor() == 1) {
        args->faulty ? dw_nanosleep(1000) : dw_mbarrier_wait_parity(&s->other, 0);
        dw_mbarrier_arrive(&s->bar); /* @arrive */
    }
}

/* A wait for phase 1 also passes on a fresh barrier, unless it comes after phase 0. */
DW_KERNEL_WITH_SHARED(wait_can_pass_early, pair_args, args, scratch, s)
{
    set_up(s, 1);
    if (actor() == 0) {
        dw_mbarrier_arrive_and_wait(&s->bar);
        dw_mbarrier_arrive(&s->other);
        dw_mbarrier_arrive(&s->bar);
    } else if (actor() == 1) {
        args->faulty ? dw_nanosleep(1000) : dw_mbarrier_wait_parity(&s->other, 0);
        dw_mbarrier_wait_parity(&s->bar, 1); /* @wait */
    }
}

/* Following every arrival of phase 0 is as good as following a wait for it. */
DW_KERNEL_WITH_SHARED(wait_follows_the_arrivals, pair_args, args, scratch, s)
{
    set_up(s, 1);
    if (actor() == 0) {
        dw_mbarrier_arrive(args->faulty ? &s->other : &s->bar);
        dw_mbarrier_arrive(args->faulty ? &s->bar : &s->other);
        dw_mbarrier_wait_parity(&s->bar, 0);
        dw_mbarrier_arrive(&s->bar);
    } else if (actor() == 1) {
        dw_mbarrier_wait_parity(&s->other, 0);
        dw_nanosleep(1000);
        dw_mbarrier_wait_parity(&s->bar, 1); /* @wait */
    }
}

/* The sender's second word is for phase 1, and nothing keeps it out of phase 0. */
DW_KERNEL_WITH_SHARED(bytes_for_either_phase, pair_args, args, scratch, s)
{
    set_up_cluster(s, 1);
    for (uint32_t phase = 0; phase < 2; phase++) {
        if (actor() == 0) {
            dw_mbarrier_arrive_expect_tx(&s->bar, 4);
            wait_for_peers(&s->bar, phase);
            if (phase == 0) {
                arrive_at_peer(&s->other, 1);
            }
            continue;
        }
        if (phase == 1) {
            args->faulty ? dw_nanosleep(1000) : wait_for_peers(&s->other, 0);
        }
        const uint32_t bar = dw_mapa_shared(&s->bar, 0);
        dw_st_async(dw_mapa_shared(&s->data[phase], 0), 1U, bar); /* @send */
    }
    dw_cluster_sync();
}

/* Bytes may be announced by another thread, but only while an arrival holds the phase open. */
DW_KERNEL_WITH_SHARED(announcement_for_either_phase, pair_args, args, scratch, s)
{
    set_up(s, 1);
    if (actor() == 0) {
        dw_mbarrier_expect_tx(&s->bar, 4);   /* @bytes */
        dw_mbarrier_complete_tx(&s->bar, 4); /* @bytes */
        dw_mbarrier_arrive(&s->other);
    } else {
        args->faulty ? dw_nanosleep(1000) : dw_mbarrier_wait_parity(&s->other, 0);
        dw_mbarrier_arrive_and_wait(&s->bar);
    }
}

/* Only a sleep keeps the noComplete arrival from being the last. */
DW_KERNEL_WITH_SHARED(no_complete_can_be_last, pair_args, args, scratch, s)
{
    set_up(s, 2);
    if (actor() == 0) {
        dw_mbarrier_arrive_no_complete(&s->bar, 1); /* @arrive */
    }
    args->faulty ? come_last_if(actor() == 1) : dw_syncthreads();
    if (actor() == 1) {
        dw_mbarrier_arrive_and_wait(&s->bar);
    }
}

/* Three arrive where a phase takes two, so which one is left for the next depends on timing. */
DW_KERNEL_WITH_SHARED(arrival_for_either_phase, pair_args, args, scratch, s)
{
    set_up(s, args->faulty ? 2 : 3);
    if (actor() < 3) {
        come_last_if(actor() == 2);
        dw_mbarrier_arrive(&s->bar); /* @arrive */
    } else {
        dw_mbarrier_wait_parity(&s->bar, 0);
    }
}

/* A token is good for one more phase, and actor 1 drops out of those. */
DW_KERNEL_WITH_SHARED(token_can_go_stale, pair_args, args, scratch, s)
{
    set_up(s, 2);
    if (actor() == 0) {
        dw_mbarrier_arrive_and_wait(&s->bar);
    } else {
        dw_mbarrier_wait(&s->bar, dw_mbarrier_arrive_drop(&s->bar)); /* @wait */
    }
    args->faulty ? come_last_if(actor() == 0) : dw_syncthreads();
    if (actor() == 0) {
        dw_mbarrier_arrive_and_wait(&s->bar);
    }
}

/* clang-format off */
static const pair pairs[] = {
    {&arrival_releases, ARRIVE, LANES(2), RACES},
    {&arrival_releases, ARRIVE, WARPS(2), RACES},
    {&arrival_releases, ARRIVE_DROP, LANES(2), RACES},
    {&arrival_releases, ARRIVE_EXPECT_TX, LANES(2), RACES},
    {&arrival_releases, FENCE_THEN_RELAXED, WARPS(2), RACES},
    {&no_complete_releases, LANES(2), RACES},
    {&wait_acquires, BLOCKING, WARPS(2), RACES},
    {&wait_acquires, TEST_LOOP, LANES(2), RACES},
    {&wait_acquires, TRY_LOOP, LANES(2), RACES},
    {&wait_acquires, RELAXED_THEN_FENCE, LANES(2), RACES},
    {&phase_not_seen, ONLY_ARRIVES, LANES(2), RACES},
    {&phase_not_seen, TEST_FAILS, LANES(2), RACES},
    {&phase_not_seen, PARITY_1_PASSES, LANES(2), RACES},
    {&wait_acquires_one_phase, LANES(2), RACES},
    {&complete_tx_is_relaxed, LANES(2), RACES},
    {&waiter_can_be_lapped, LANES(2), .findings = "mbarrier-lapped @wait @lap"},
    {&waiter_can_be_lapped, WARPS(2), .findings = "mbarrier-lapped @wait @lap"},
    {&arrival_can_overrun, LANES(2), .findings = "mbarrier-overrun @arrive; ?mbarrier-lapped"},
    {&wait_can_pass_early, WARPS(2), .findings = "mbarrier-phase @wait"},
    {&wait_follows_the_arrivals, WARPS(2), .findings = "mbarrier-phase @wait"},
    {&bytes_for_either_phase, CTAS(2), .findings = "mbarrier-phase @send; ?deadlock"},
    {&announcement_for_either_phase, LANES(2), .findings = "mbarrier-phase @bytes"},
    {&no_complete_can_be_last, LANES(2), .findings = "mbarrier-no-complete @arrive"},
    {&arrival_for_either_phase, LANES(4), .findings = "mbarrier-overrun @arrive"},
    {&token_can_go_stale, LANES(2), .findings = "mbarrier-lapped @wait"},
};
/* clang-format on */

ADD_PAIRS("mbarriers", pairs)

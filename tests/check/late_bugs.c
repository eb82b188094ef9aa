#include "late_bugs.h"

#include "litmus.h"

/* Threads beyond the two actors only add choices that do not matter. */
DW_KERNEL_WITH_SHARED(wait_tried_once, pair_args, args, scratch, s)
{
    set_up(s, 1);
    if (actor() == 0) {
        write_message(s->data);
        dw_mbarrier_arrive(&s->bar);
    } else if (actor() == 1) {
        come_last_if(true);
        while (!dw_mbarrier_test_wait_parity(&s->bar, 0) && !args->faulty) {
        }
        read_message(args, s->data);
    }
}

/* The faulty form counts on being the later of two exchanges. */
DW_KERNEL(atomics_in_assumed_order, pair_args, args)
{
    uint32_t *word = &global_board(args)->flag;
    dw_cluster_sync();
    if (actor() == 0) {
        dw_atom_exch(word, MESSAGE);
    } else if (actor() == 1) {
        args->faulty ? dw_nanosleep(1000) : await_relaxed(word, 1);
        const uint32_t old = dw_atom_exch(word, 1U);
        dw_assert(old == MESSAGE); /* @assert */
        tally(args, old);
    }
}

/* A late reset wipes out the others' counts. */
DW_KERNEL(reset_can_lose_counts, pair_args, args)
{
    dw_cluster_sync();
    if (actor() == 0) {
        dw_st_relaxed(args->out, 0U, DW_SCOPE_GPU);
    }
    args->faulty ? come_last_if(actor() != 0) : dw_cluster_sync();
    tally(args, 1);
    dw_cluster_sync();
    dw_assert(args->out[0] == dw_ntid().x * dw_nctaid().x); /* @assert */
}

DW_KERNEL(activemask_taken_for_the_warp, pair_args, args)
{
    const uint32_t lanes = dw_redux_sync_add(args->faulty ? dw_activemask() : DW_FULL_MASK, 1U);
    dw_assert(lanes == 32); /* @assert */
    tally(args, 1);
}

/* Whoever draws the first ticket writes, and the faulty form takes that to be actor 0. */
DW_KERNEL(race_behind_a_ticket, pair_args, args)
{
    board *b = global_board(args);
    come_last_if(actor() != 0);
    const bool first = dw_atom_add(&b->flag, 1U) == 0;
    if (first) {
        write_message(b->data);
    }
    if (args->faulty ? actor() == 0 : first) {
        read_message(args, b->data);
    }
}

/* Whoever draws the last ticket signals, and the faulty form forgets it if that is actor 0. */
DW_KERNEL_WITH_SHARED(hang_behind_a_ticket, pair_args, args, scratch, s)
{
    set_up(s, 1);
    come_last_if(actor() != 0);
    if (dw_atom_add(args->out, 1U) == 2 && (!args->faulty || actor() != 0)) {
        dw_mbarrier_arrive(&s->bar);
    }
    dw_mbarrier_wait_parity(&s->bar, 0); /* @wait */
}

DW_KERNEL(leader_taken_for_lane_0, pair_args, args)
{
    uint32_t *word = global_board(args)->data;
    if (dw_elect_sync(DW_FULL_MASK)) {
        write_message(word);
    }
    if (args->faulty ? dw_laneid() == 0 : dw_elect_sync(DW_FULL_MASK)) {
        read_message(args, word);
    }
}

/* The loop gives up after a few tries, and goes on regardless. */
DW_KERNEL_WITH_SHARED(wait_gives_up, pair_args, args, scratch, s)
{
    set_up(s, 1);
    if (actor() == 0) {
        write_message(s->data);
        dw_mbarrier_arrive(&s->bar);
        return;
    }
    come_last_if(true);
    for (uint32_t tries = 0; tries < 3 || !args->faulty; tries++) {
        if (dw_mbarrier_try_wait_parity(&s->bar, 0)) {
            break;
        }
    }
    read_message(args, s->data);
}

/* A token's pending count tells who arrived first. */
DW_KERNEL_WITH_SHARED(arrivals_in_assumed_order, pair_args, args, scratch, s)
{
    set_up(s, 3);
    come_last_if(actor() == 1);
    const uint32_t pending = dw_mbarrier_pending_count(dw_mbarrier_arrive_no_complete(&s->bar, 1));
    dw_assert(!args->faulty || pending == 3 - actor()); /* @assert */
    tally(args, pending);
}

#define ASSERTS(result) .results = {result}, .findings = "assert @assert"

/* clang-format off */
const pair late_bugs[] = {
    {&wait_tried_once, WARPS(8), RACES},
    {&wait_tried_once, LANES(2), RACES},
    {&atomics_in_assumed_order, LANES(2), ASSERTS(MESSAGE)},
    {&atomics_in_assumed_order, CTAS(2), ASSERTS(MESSAGE)},
    {&reset_can_lose_counts, LANES(32), ASSERTS(32)},
    {&reset_can_lose_counts, CTAS(3), ASSERTS(3)},
    {&activemask_taken_for_the_warp, LANES(32), ASSERTS(32)},
    {&race_behind_a_ticket, LANES(3), .results = {MESSAGE}, .findings = "race @write @read"},
    {&hang_behind_a_ticket, LANES(3), .results = {3}, .findings = "deadlock @wait"},
    {&leader_taken_for_lane_0, LANES(32), .options.schedules = 20, RACES},
    {&wait_gives_up, LANES(2), RACES},
    {&arrivals_in_assumed_order, LANES(2), ASSERTS(3 + 2)},
    {0},
};
/* clang-format on */

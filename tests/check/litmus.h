/* What the litmus tests share. A test has a few actors, numbered from 0, and the launch's shape
 * decides how far apart they are. */
#ifndef TESTS_CHECK_LITMUS_H
#define TESTS_CHECK_LITMUS_H

#include "pairs/scratch.h"

/* Shapes. In a CTA of more than one warp, only each warp's first lane acts. */
#define LANES(actors) .threads = (actors)
#define WARPS(actors) .threads = (32 * (actors))
#define CTAS(actors) .ctas = (actors), .cluster = (actors)
#define CLUSTERS(actors) .ctas = (actors)

#define NO_ACTOR UINT32_MAX

/* The value that actors pass on. */
enum { MESSAGE = 7 };

/* The usual outcomes, and the twin's result when one actor has read the message. */
#define RACES .results = {MESSAGE}, .findings = "race @write @read"
#define IS_ORDERED .results = {MESSAGE}

DW_DEVICE uint32_t actor(void)
{
    const uint32_t threads = dw_ntid().x;
    if (threads <= 32) {
        return dw_ctaid().x * threads + dw_linear_tid();
    }
    return dw_laneid() == 0 ? dw_ctaid().x * (threads / 32) + dw_warpid() : NO_ACTOR;
}

/* Zeroed global memory that is not part of the results. */
typedef struct board {
    alignas(16) uint32_t data[SCRATCH_WORDS];
    uint32_t flag, second_flag, turn;
} board;

DW_DEVICE board *global_board(const pair_args *args)
{
    return (board *)(void *)&args->out[PAIR_RESULTS];
}

DW_DEVICE void write_message(uint32_t *place)
{
    *place = MESSAGE; /* @write */
}

DW_DEVICE void read_message(const pair_args *args, const uint32_t *place)
{
    tally(args, *place); /* @read */
}

/* Turns fix the order in which actors run, and order no memory. So the values come out right, and
 * only happens-before can tell a faulty form from its twin. */
DW_DEVICE void give_turn(const pair_args *args, uint32_t turn)
{
    dw_st_relaxed(&global_board(args)->turn, turn, DW_SCOPE_GPU);
}

DW_DEVICE void await_relaxed(const uint32_t *flag, uint32_t least)
{
    while (dw_ld_relaxed(flag, DW_SCOPE_GPU) < least) {
    }
}

DW_DEVICE void await_turn(const pair_args *args, uint32_t turn)
{
    await_relaxed(&global_board(args)->turn, turn);
}

DW_DEVICE void release_flag(uint32_t *flag, uint32_t value)
{
    dw_st_release(flag, value, DW_SCOPE_GPU);
}

DW_DEVICE void acquire_flag(const uint32_t *flag, uint32_t least)
{
    while (dw_ld_acquire(flag, DW_SCOPE_GPU) < least) { /* @acquire */
    }
}

/* Sets the board's flag and waits for it: in the twin with release and acquire, and in the faulty
 * form without. */
DW_DEVICE void hand_over(const pair_args *args)
{
    args->faulty ? give_turn(args, 1) : release_flag(&global_board(args)->flag, 1);
}

DW_DEVICE void take_over(const pair_args *args)
{
    args->faulty ? await_turn(args, 1) : acquire_flag(&global_board(args)->flag, 1);
}

DW_DEVICE void arrive_at_peer(dw_mbarrier *bar, uint32_t rank)
{
    dw_mbarrier_arrive_remote_explicit(dw_mapa_shared(bar, rank), 1, DW_RELEASE, DW_SCOPE_CLUSTER);
}

DW_DEVICE void wait_for_peers(dw_mbarrier *bar, uint32_t parity)
{
    dw_mbarrier_wait_parity_explicit(bar, parity, DW_ACQUIRE, DW_SCOPE_CLUSTER);
}

#endif

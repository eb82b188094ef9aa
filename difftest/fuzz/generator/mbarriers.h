/* mbarriers whose phases are the same in every schedule.
 *
 * A phase gathers signals from any warps, in any order, until somebody needs it to end. The arrival
 * that closes it then takes all the pending count, and balances the bytes. A warp that announces
 * bytes, or raises the count, arrives afterwards, so the phase cannot end early. */
#ifndef FUZZ_GENERATOR_MBARRIERS_H
#define FUZZ_GENERATOR_MBARRIERS_H

#include "builder.h"

mbarrier *mbarrier_of(builder *b, uint32_t cta, uint32_t index);

/* Not 0, which is for hand-overs. */
uint32_t any_mbarrier_index(dice *d);

uint32_t place_of_mbarrier(const mbarrier *bar);
uint32_t actor_of(const mbarrier *bar);

/* Lets the warp signal in the open phase. The next four need that. */
void open_for(builder *b, mbarrier *bar, uint32_t warp);

enum {
    PUBLISHES = 1, /* it is not relaxed */
    CLOSES = 2,
    OBSERVES = 4 /* its token is a result; see order_for_token */
};
void arrive(builder *b, mbarrier *bar, uint32_t warp, uint32_t how);

/* Puts the warp after all signals so far. False if that cannot make the state certain. */
bool order_for_token(builder *b, mbarrier *bar, uint32_t warp);

/* Counts the async signal that the warp has just issued. */
void count_async_signal(builder *b, mbarrier *bar, uint32_t warp, uint32_t bytes);
void complete_bytes(builder *b, mbarrier *bar, uint32_t warp, uint32_t bytes);

/* Ends the open phase, with a wait by a warp of the barrier's CTA. */
void await(builder *b, mbarrier *bar, uint32_t warp);

/* A further wait for the phase that ended last, if the warp can make one. */
bool await_last_phase(builder *b, mbarrier *bar, uint32_t warp);

/* One test, with a certain outcome. */
void test_once(builder *b, mbarrier *bar, uint32_t warp);

/* Invalidates the barrier, and reads its bytes. */
void retire(builder *b, mbarrier *bar, uint32_t warp);

#endif

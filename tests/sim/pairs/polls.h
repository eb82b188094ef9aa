/* One round of a hand-written polling loop, in every style. A pair's variant joins the way that
 * the loop reads with what else it does. */
#ifndef TESTS_SIM_POLLS_H
#define TESTS_SIM_POLLS_H

#include "pairs/scratch.h"

enum {
    TEST_WAIT,
    TRY_WAIT,
    TRY_WAIT_HINT,
    VOLATILE,
    ACQUIRE,
    CAS,
    ADD_ZERO,
    PLAIN,
    LD_SHARED,
    READ_MASK = 0xF,

    GLOBAL = 1 << 4, /* the flag is not in shared memory */
    SLEEPS = 1 << 5,
    VOTES = 1 << 6,
    SYNCS = 1 << 7,
    COUNTS_IN_MEMORY = 1 << 8,
    COUNTS_TOGETHER = 1 << 9,
    STYLE_BITS = 10
};

DW_DEVICE uint32_t *flag_of(const pair_args *args, scratch *s)
{
    return (args->variant & GLOBAL) != 0 ? &args->out[PAIR_RESULTS] : s->data;
}

DW_DEVICE bool is_raised(uint32_t style, dw_mbarrier *bar, uint32_t *flag)
{
    switch (style & READ_MASK) {
    case TEST_WAIT: return dw_mbarrier_test_wait_parity(bar, 0);                  /* @test */
    case TRY_WAIT: return dw_mbarrier_try_wait_parity(bar, 0);                    /* @try */
    case TRY_WAIT_HINT: return dw_mbarrier_try_wait_parity_hint(bar, 0, 1000000); /* @hint */
    case VOLATILE: return *(volatile uint32_t *)flag != 0;                        /* @volatile */
    case ACQUIRE: return dw_ld_acquire(flag, DW_SCOPE_GPU) != 0;                  /* @acquire */
    case CAS: return dw_atom_cas(flag, 1U, 1U) != 0;                              /* @cas */
    case ADD_ZERO: return dw_atom_add(flag, 0U) != 0;                             /* @add */
    case PLAIN: return *flag != 0;                                                /* @plain */
    default: return dw_ld_shared_u32(flag) != 0;                                  /* @ld_shared */
    }
}

/* `counter` is the thread's own. */
DW_DEVICE bool poll_once(uint32_t style, scratch *s, uint32_t *flag, uint32_t *counter)
{
    bool raised = is_raised(style, &s->bar, flag);
    if ((style & VOTES) != 0) {
        raised = dw_vote_sync_any(DW_FULL_MASK, raised);
    }
    if ((style & SYNCS) != 0) {
        raised = dw_syncthreads_or(raised);
    }
    if ((style & COUNTS_IN_MEMORY) != 0) {
        *counter += 1;
    }
    if ((style & COUNTS_TOGETHER) != 0) {
        dw_red(DW_ADD, &s->data[1], 1U);
    }
    if ((style & SLEEPS) != 0 && !raised) {
        dw_nanosleep(100);
    }
    return raised;
}

/* Only for CTAs of at most 64 threads. */
DW_DEVICE uint32_t *counter_of(scratch *s)
{
    return &s->data[64 + dw_linear_tid() % 64];
}

#endif

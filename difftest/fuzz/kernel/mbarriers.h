/* mbarriers. a: the barrier. b: a count or a parity. c: bytes. d: no schedule can change the state
 * that the token shows, so that is a result. */
#ifndef FUZZ_MBARRIERS_H
#define FUZZ_MBARRIERS_H

#include "cases/bounded.h"
#include "thread.h"

/* The explicit form of an arrival, with the order and scope that `form` stands for. */
#define QUALIFIED(form, arrive, ...)                                                               \
    ((form) == FUZZ_RELEASE_CTA       ? arrive(__VA_ARGS__, DW_RELEASE, DW_SCOPE_CTA)              \
     : (form) == FUZZ_RELEASE_CLUSTER ? arrive(__VA_ARGS__, DW_RELEASE, DW_SCOPE_CLUSTER)          \
                                      : arrive(__VA_ARGS__, DW_RELAXED, DW_SCOPE_CLUSTER))

DW_DEVICE dw_token arrive_locally(const fuzz_instruction *in, uint32_t bar)
{
    switch (in->op) {
    case FUZZ_ARRIVE: return QUALIFIED(in->form, dw_mbarrier_arrive_explicit, bar, in->b);
    case FUZZ_ARRIVE_DROP: return QUALIFIED(in->form, dw_mbarrier_arrive_drop_explicit, bar, in->b);
    case FUZZ_ARRIVE_EXPECT:
        return QUALIFIED(in->form, dw_mbarrier_arrive_expect_tx_explicit, bar, in->c, in->b);
    default:
        return in->form == 0 ? dw_mbarrier_arrive_no_complete(bar, in->b)
                             : dw_mbarrier_arrive_drop_no_complete(bar, in->b);
    }
}

DW_DEVICE void take_token(thread *self, const fuzz_instruction *in, uint32_t bar)
{
    const dw_token token = arrive_locally(in, bar);
    self->tokens[offset_of(in->a)] = token;
    if (in->d != 0) {
        absorb(self, (uint32_t)(token >> 32));
    }
    if (in->op == FUZZ_NO_COMPLETE) {
        absorb(self, dw_mbarrier_pending_count(token));
    }
}

DW_DEVICE void signal_anywhere(const fuzz_instruction *in, uint32_t bar)
{
    switch (in->op) {
    case FUZZ_REMOTE_ARRIVE:
        QUALIFIED(in->form, dw_mbarrier_arrive_remote_explicit, bar, in->b);
        break;
    case FUZZ_REMOTE_DROP:
        QUALIFIED(in->form, dw_mbarrier_arrive_drop_remote_explicit, bar, in->b);
        break;
    case FUZZ_REMOTE_EXPECT:
        QUALIFIED(in->form, dw_mbarrier_arrive_expect_tx_remote_explicit, bar, in->c, in->b);
        break;
    case FUZZ_EXPECT_TX: dw_mbarrier_expect_tx_explicit(bar, in->c, DW_SCOPE_CLUSTER); break;
    default: dw_mbarrier_complete_tx_explicit(bar, in->c, DW_SCOPE_CLUSTER); break;
    }
}

/* The explicit form of a wait. Odd forms have cluster scope. */
#define SCOPED(form, wait, ...)                                                                    \
    ((form) % 2 == 0 ? wait(__VA_ARGS__, DW_ACQUIRE, DW_SCOPE_CTA)                                 \
                     : wait(__VA_ARGS__, DW_ACQUIRE, DW_SCOPE_CLUSTER))

DW_DEVICE bool parity_passes(uint32_t form, uint32_t bar, uint32_t parity)
{
    switch (form / 2) {
    case 0: return SCOPED(form, dw_mbarrier_test_wait_parity_explicit, bar, parity);
    case 1: return SCOPED(form, dw_mbarrier_try_wait_parity_explicit, bar, parity);
    default: return SCOPED(form, dw_mbarrier_try_wait_parity_hint_explicit, bar, parity, 200);
    }
}

DW_DEVICE bool token_passes(uint32_t form, uint32_t bar, dw_token token)
{
    switch (form / 2) {
    case 0: return SCOPED(form, dw_mbarrier_test_wait_explicit, bar, token);
    case 1: return SCOPED(form, dw_mbarrier_try_wait_explicit, bar, token);
    default: return SCOPED(form, dw_mbarrier_try_wait_hint_explicit, bar, token, 200);
    }
}

/* Only a wait that blocks can be proved, and only one that polls can be bounded. */
DW_DEVICE void wait_for_phase(const thread *self, const fuzz_instruction *in, uint32_t bar)
{
    const bool by_token = in->op == FUZZ_WAIT_TOKEN;
    const dw_token token = self->tokens[offset_of(in->a)];
    if (self->polls) {
        POLL_UNTIL(by_token ? token_passes(in->form, bar, token)
                            : parity_passes(in->form, bar, in->b));
    } else if (by_token) {
        SCOPED(in->form, dw_mbarrier_wait_explicit, bar, token);
    } else {
        SCOPED(in->form, dw_mbarrier_wait_parity_explicit, bar, in->b);
    }
}

DW_DEVICE void run_mbarrier(thread *self, const fuzz_instruction *in)
{
    const uint32_t bar = mbarrier_at(self, in->a);
    if (in->op == FUZZ_INIT) {
        dw_mbarrier_init(bar, in->b);
        if (in->form != 0) {
            dw_fence_mbarrier_init();
        }
    } else if (in->op == FUZZ_INVAL) {
        dw_mbarrier_inval(bar);
        absorb_wide(self, self->shared->mbarriers[offset_of(in->a)].opaque);
    } else if (in->op <= FUZZ_NO_COMPLETE) {
        take_token(self, in, bar);
    } else if (in->op <= FUZZ_COMPLETE_TX) {
        signal_anywhere(in, bar);
    } else if (in->op == FUZZ_TEST_PARITY) {
        absorb(self, parity_passes(in->form, bar, in->b));
    } else {
        wait_for_phase(self, in, bar);
    }
}

#endif

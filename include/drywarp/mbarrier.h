/* mbarriers (sm_80). PTX ISA: mbarrier.
 *
 * A phase completes when its pending arrivals and its tx-count are both zero. Some thread must
 * see a phase complete before anyone arrives in the next. `bar` is a dw_mbarrier pointer or a
 * 32-bit shared address; it must be in the caller's CTA unless a function says otherwise.
 * Relaxed order, cluster scope, remote barriers and tx-counts need sm_90. */
#ifndef DRYWARP_MBARRIER_H
#define DRYWARP_MBARRIER_H

#include <drywarp/detail/backend.h>

/* Starts phase 0, expecting `count` arrivals (1 to 2^20-1) in each phase. Other threads need a
 * barrier before they use it. */
#define dw_mbarrier_init(bar, count) DW_OP(mbarrier_init, DW_ADDRESS(bar), count)

/* Ends the barrier's life, so that its memory can be reused. */
#define dw_mbarrier_inval(bar) DW_OP(mbarrier_inval, DW_ADDRESS(bar))

/* Arrives once, or `count` times, and returns the dw_token of the phase arrived in. Short forms
 * are release.cta. `order` is DW_RELEASE or DW_RELAXED; `scope` is CTA or cluster. On sm_8x a
 * count above 1 is a noComplete arrival followed by a single one. */
#define dw_mbarrier_arrive(bar) dw_mbarrier_arrive_count(bar, 1)
#define dw_mbarrier_arrive_count(bar, count)                                                       \
    dw_mbarrier_arrive_explicit(bar, count, DW_RELEASE, DW_SCOPE_CTA)
#define dw_mbarrier_arrive_explicit(bar, count, order, scope)                                      \
    DW_ARRIVE(DW_ARRIVE_PLAIN, order, scope, bar, count, 0)

/* Arrives `count` times; that must not complete the phase. Returns a token. */
#define dw_mbarrier_arrive_no_complete(bar, count)                                                 \
    DW_ARRIVE(DW_ARRIVE_NO_COMPLETE, DW_RELEASE, DW_SCOPE_CTA, bar, count, 0)

/* The pending count just before the noComplete arrival that returned `token`. */
#define dw_mbarrier_pending_count(token) DW_OP(mbarrier_pending_count, token)

/* Arrives, and lowers the count that all later phases expect. Returns a token. */
#define dw_mbarrier_arrive_drop(bar)                                                               \
    dw_mbarrier_arrive_drop_explicit(bar, 1, DW_RELEASE, DW_SCOPE_CTA)
#define dw_mbarrier_arrive_drop_explicit(bar, count, order, scope)                                 \
    DW_ARRIVE(DW_ARRIVE_DROP, order, scope, bar, count, 0)
#define dw_mbarrier_arrive_drop_no_complete(bar, count)                                            \
    DW_ARRIVE(DW_ARRIVE_DROP | DW_ARRIVE_NO_COMPLETE, DW_RELEASE, DW_SCOPE_CTA, bar, count, 0)

/* Adds `bytes` to the tx-count, then arrives. Returns a token. */
#define dw_mbarrier_arrive_expect_tx(bar, bytes)                                                   \
    dw_mbarrier_arrive_expect_tx_explicit(bar, bytes, 1, DW_RELEASE, DW_SCOPE_CTA)
#define dw_mbarrier_arrive_expect_tx_explicit(bar, bytes, count, order, scope)                     \
    DW_ARRIVE(DW_ARRIVE_EXPECT_TX, order, scope, bar, count, bytes)
#define dw_mbarrier_arrive_drop_expect_tx(bar, bytes)                                              \
    DW_ARRIVE(DW_ARRIVE_DROP | DW_ARRIVE_EXPECT_TX, DW_RELEASE, DW_SCOPE_CTA, bar, 1, bytes)

/* Arrivals on a barrier in any CTA of the cluster. They return nothing. As in PTX the short
 * forms are release.cta: give DW_SCOPE_CLUSTER to publish data to another CTA. */
#define dw_mbarrier_arrive_remote(bar)                                                             \
    dw_mbarrier_arrive_remote_explicit(bar, 1, DW_RELEASE, DW_SCOPE_CTA)
#define dw_mbarrier_arrive_remote_explicit(bar, count, order, scope)                               \
    ((void)DW_ARRIVE(DW_ARRIVE_REMOTE, order, scope, bar, count, 0))
#define dw_mbarrier_arrive_drop_remote(bar)                                                        \
    dw_mbarrier_arrive_drop_remote_explicit(bar, 1, DW_RELEASE, DW_SCOPE_CTA)
#define dw_mbarrier_arrive_drop_remote_explicit(bar, count, order, scope)                          \
    ((void)DW_ARRIVE(DW_ARRIVE_REMOTE | DW_ARRIVE_DROP, order, scope, bar, count, 0))
#define dw_mbarrier_arrive_expect_tx_remote(bar, bytes)                                            \
    dw_mbarrier_arrive_expect_tx_remote_explicit(bar, bytes, 1, DW_RELEASE, DW_SCOPE_CTA)
#define dw_mbarrier_arrive_expect_tx_remote_explicit(bar, bytes, count, order, scope)              \
    ((void)DW_ARRIVE(DW_ARRIVE_REMOTE | DW_ARRIVE_EXPECT_TX, order, scope, bar, count, bytes))

/* Add `bytes` to, or take them from, the tx-count of a barrier in any CTA of the cluster. The
 * count may go negative. Both are relaxed. */
#define dw_mbarrier_expect_tx(bar, bytes) dw_mbarrier_expect_tx_explicit(bar, bytes, DW_SCOPE_CTA)
#define dw_mbarrier_expect_tx_explicit(bar, bytes, scope)                                          \
    (DW_REQUIRE_MBARRIER_SCOPE(scope), DW_OPQ(mbarrier_expect_tx, (scope), DW_ADDRESS(bar), bytes))
#define dw_mbarrier_complete_tx(bar, bytes)                                                        \
    dw_mbarrier_complete_tx_explicit(bar, bytes, DW_SCOPE_CTA)
#define dw_mbarrier_complete_tx_explicit(bar, bytes, scope)                                        \
    (DW_REQUIRE_MBARRIER_SCOPE(scope),                                                             \
     DW_OPQ(mbarrier_complete_tx, (scope), DW_ADDRESS(bar), bytes))

/* Whether a phase has completed; never blocks. A token must be of the current or the previous
 * phase. Parity p (0 or 1) passes while the current phase's parity is not p, so 1 passes on a
 * fresh barrier. Short forms are acquire.cta; `order` is DW_ACQUIRE or DW_RELAXED. */
#define dw_mbarrier_test_wait(bar, token)                                                          \
    dw_mbarrier_test_wait_explicit(bar, token, DW_ACQUIRE, DW_SCOPE_CTA)
#define dw_mbarrier_test_wait_explicit(bar, token, order, scope)                                   \
    DW_WAIT(DW_WAIT_TEST, DW_BY_TOKEN, order, scope, bar, token, 0)
#define dw_mbarrier_test_wait_parity(bar, parity)                                                  \
    dw_mbarrier_test_wait_parity_explicit(bar, parity, DW_ACQUIRE, DW_SCOPE_CTA)
#define dw_mbarrier_test_wait_parity_explicit(bar, parity, order, scope)                           \
    DW_WAIT(DW_WAIT_TEST, DW_BY_PARITY, order, scope, bar, (uint32_t)(parity), 0)

/* As test_wait, but may sleep for a while before it returns false (sm_90). */
#define dw_mbarrier_try_wait(bar, token)                                                           \
    dw_mbarrier_try_wait_explicit(bar, token, DW_ACQUIRE, DW_SCOPE_CTA)
#define dw_mbarrier_try_wait_explicit(bar, token, order, scope)                                    \
    DW_WAIT(DW_WAIT_TRY, DW_BY_TOKEN, order, scope, bar, token, 0)
#define dw_mbarrier_try_wait_parity(bar, parity)                                                   \
    dw_mbarrier_try_wait_parity_explicit(bar, parity, DW_ACQUIRE, DW_SCOPE_CTA)
#define dw_mbarrier_try_wait_parity_explicit(bar, parity, order, scope)                            \
    DW_WAIT(DW_WAIT_TRY, DW_BY_PARITY, order, scope, bar, (uint32_t)(parity), 0)

/* As try_wait, with a hint of how many nanoseconds to sleep. */
#define dw_mbarrier_try_wait_hint(bar, token, ns)                                                  \
    dw_mbarrier_try_wait_hint_explicit(bar, token, ns, DW_ACQUIRE, DW_SCOPE_CTA)
#define dw_mbarrier_try_wait_hint_explicit(bar, token, ns, order, scope)                           \
    DW_WAIT(DW_WAIT_TRY_HINT, DW_BY_TOKEN, order, scope, bar, token, ns)
#define dw_mbarrier_try_wait_parity_hint(bar, parity, ns)                                          \
    dw_mbarrier_try_wait_parity_hint_explicit(bar, parity, ns, DW_ACQUIRE, DW_SCOPE_CTA)
#define dw_mbarrier_try_wait_parity_hint_explicit(bar, parity, ns, order, scope)                   \
    DW_WAIT(DW_WAIT_TRY_HINT, DW_BY_PARITY, order, scope, bar, (uint32_t)(parity), ns)

/* Block until the phase completes: a try_wait loop on sm_90, and on sm_8x a test_wait loop that
 * backs off with nanosleep. */
#define dw_mbarrier_wait(bar, token) dw_mbarrier_wait_explicit(bar, token, DW_ACQUIRE, DW_SCOPE_CTA)
#define dw_mbarrier_wait_explicit(bar, token, order, scope)                                        \
    ((void)DW_WAIT(DW_WAIT_BLOCK, DW_BY_TOKEN, order, scope, bar, token, 0))
#define dw_mbarrier_wait_parity(bar, parity)                                                       \
    dw_mbarrier_wait_parity_explicit(bar, parity, DW_ACQUIRE, DW_SCOPE_CTA)
#define dw_mbarrier_wait_parity_explicit(bar, parity, order, scope)                                \
    ((void)DW_WAIT(DW_WAIT_BLOCK, DW_BY_PARITY, order, scope, bar, (uint32_t)(parity), 0))

/* Arrives with release, then waits for that phase with acquire. */
#define dw_mbarrier_arrive_and_wait(bar) dw_mbarrier_arrive_and_wait_explicit(bar, 1, DW_SCOPE_CTA)
#define dw_mbarrier_arrive_and_wait_explicit(bar, count, scope)                                    \
    DW_ARRIVE_AND_WAIT(DW_UNIQUE, bar, count, scope)

/* The parity that step `step` waits for in a ring of `stages` barriers, where it uses barrier
 * `step % stages`. */
#define dw_mbarrier_ring_parity(step, stages) ((uint32_t)(step) / (uint32_t)(stages) % 2U)

/* Whether `bar` is in the caller's CTA. */
#define dw_mbarrier_is_local(bar) DW_OP(mbarrier_is_local, DW_ADDRESS(bar))

/* The rest of this file is not for direct use. */

#define DW_REQUIRE_MBARRIER_SCOPE(scope)                                                           \
    DW_REQUIRE(DW_IS_BETWEEN(scope, DW_SCOPE_CTA, DW_SCOPE_CLUSTER),                               \
               "an mbarrier's scope is DW_SCOPE_CTA or DW_SCOPE_CLUSTER")

#define DW_ARRIVE(form, order, scope, bar, count, bytes)                                           \
    (DW_REQUIRE(DW_IS(order, DW_RELEASE) || DW_IS(order, DW_RELAXED),                              \
                "an arrival's order is DW_RELEASE or DW_RELAXED"),                                 \
     DW_REQUIRE_MBARRIER_SCOPE(scope),                                                             \
     DW_OPQ(mbarrier_arrive, (form, order, scope), DW_ADDRESS(bar), count, bytes))

#define DW_WAIT(form, by, order, scope, bar, operand, ns)                                          \
    (DW_REQUIRE(DW_IS(order, DW_ACQUIRE) || DW_IS(order, DW_RELAXED),                              \
                "a wait's order is DW_ACQUIRE or DW_RELAXED"),                                     \
     DW_REQUIRE_MBARRIER_SCOPE(scope),                                                             \
     DW_OPQ(mbarrier_wait, (form, by, order, scope), DW_ADDRESS(bar), operand, ns))

#define DW_ARRIVE_AND_WAIT(at, bar, count, scope)                                                  \
    __extension__({                                                                                \
        const DW_AUTO at = (bar);                                                                  \
        dw_mbarrier_wait_explicit(at, dw_mbarrier_arrive_explicit(at, count, DW_RELEASE, scope),   \
                                  DW_ACQUIRE, scope);                                              \
    })

#endif

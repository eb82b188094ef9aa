/* The sixteen barriers of a CTA. PTX ISA: bar, barrier.
 *
 * A thread first waits for the live lanes of its warp; the warp then counts as 32 arrivals.
 * `id` is 0 to 15. `threads` is a multiple of 32, or DW_WHOLE_CTA for all that have not exited.
 * dw_syncthreads and dw_bar_ are aligned: the lanes of a warp must reach the same call, and for
 * DW_WHOLE_CTA so must all warps. dw_barrier_ forms may be reached through different calls. */
#ifndef DRYWARP_BARRIER_H
#define DRYWARP_BARRIER_H

#include <drywarp/detail/backend.h>

#define DW_WHOLE_CTA 0U

/* Barrier 0 over the whole CTA. The other three also return how many threads' predicates are
 * true, whether all are, and whether any is. */
#define dw_syncthreads() dw_bar_sync(0, DW_WHOLE_CTA)
#define dw_syncthreads_count(predicate) dw_bar_red_popc(0, DW_WHOLE_CTA, predicate)
#define dw_syncthreads_and(predicate) dw_bar_red_and(0, DW_WHOLE_CTA, predicate)
#define dw_syncthreads_or(predicate) dw_bar_red_or(0, DW_WHOLE_CTA, predicate)

/* Arrives, and waits until `threads` have. */
#define dw_bar_sync(id, threads)                                                                   \
    ((void)DW_OPQ(barrier, (DW_BARRIER_SYNC, DW_ALIGNED), id, threads, false))
#define dw_barrier_sync(id, threads)                                                               \
    ((void)DW_OPQ(barrier, (DW_BARRIER_SYNC, DW_UNALIGNED), id, threads, false))

/* Arrives without waiting. It needs a count, and the warp must not use `id` again until the
 * barrier has completed. */
#define dw_bar_arrive(id, threads)                                                                 \
    ((void)DW_OPQ(barrier, (DW_BARRIER_ARRIVE, DW_ALIGNED), id, threads, false))
#define dw_barrier_arrive(id, threads)                                                             \
    ((void)DW_OPQ(barrier, (DW_BARRIER_ARRIVE, DW_UNALIGNED), id, threads, false))

/* Sync with a reduction of the predicates. All participants must use the same reduction. */
#define dw_bar_red_popc(id, threads, predicate)                                                    \
    DW_OPQ(barrier, (DW_BARRIER_POPC, DW_ALIGNED), id, threads, predicate)
#define dw_bar_red_and(id, threads, predicate)                                                     \
    DW_OPQ(barrier, (DW_BARRIER_AND, DW_ALIGNED), id, threads, predicate)
#define dw_bar_red_or(id, threads, predicate)                                                      \
    DW_OPQ(barrier, (DW_BARRIER_OR, DW_ALIGNED), id, threads, predicate)
#define dw_barrier_red_popc(id, threads, predicate)                                                \
    DW_OPQ(barrier, (DW_BARRIER_POPC, DW_UNALIGNED), id, threads, predicate)
#define dw_barrier_red_and(id, threads, predicate)                                                 \
    DW_OPQ(barrier, (DW_BARRIER_AND, DW_UNALIGNED), id, threads, predicate)
#define dw_barrier_red_or(id, threads, predicate)                                                  \
    DW_OPQ(barrier, (DW_BARRIER_OR, DW_UNALIGNED), id, threads, predicate)

#endif

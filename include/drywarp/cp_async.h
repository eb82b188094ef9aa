/* Asynchronous copies from global memory to the CTA's shared memory (sm_80). PTX ISA: cp.async.
 *
 * Until a copy is complete nobody may touch its destination or change its source. Barriers and
 * fences do not complete it: only the waits and mbarrier arrivals below do. */
#ifndef DRYWARP_CP_ASYNC_H
#define DRYWARP_CP_ASYNC_H

#include <drywarp/detail/backend.h>

/* Copies `bytes`, a constant 4, 8 or 16, to the address `to`; cg always copies 16. Both ends are
 * aligned to that size. The zfill forms read only `source_bytes` and store zeros for the rest. */
#define dw_cp_async_ca(to, from, bytes) dw_cp_async_ca_zfill(to, from, bytes, bytes)
#define dw_cp_async_cg(to, from) dw_cp_async_cg_zfill(to, from, 16)
#define dw_cp_async_ca_zfill(to, from, bytes, source_bytes)                                        \
    (DW_REQUIRE((bytes) == 4 || (bytes) == 8 || (bytes) == 16,                                     \
                "cp.async.ca copies a constant 4, 8 or 16 bytes"),                                 \
     DW_OPQ(cp_async, (DW_CACHE_ALL, bytes), DW_ADDRESS(to), from, source_bytes))
#define dw_cp_async_cg_zfill(to, from, source_bytes)                                               \
    DW_OPQ(cp_async, (DW_CACHE_GLOBAL, 16), DW_ADDRESS(to), from, source_bytes)

/* Closes a group, possibly empty, of the caller's uncommitted copies. */
#define dw_cp_async_commit_group() DW_OP0(cp_async_commit_group)

/* Completes the caller's groups but for the `newest` last ones, a constant. Other threads need a
 * barrier after the wait. */
#define dw_cp_async_wait_group(newest)                                                             \
    (DW_REQUIRE((int)(newest) >= 0, "cp.async.wait_group takes a constant of 0 or more"),          \
     DW_OPQ0(cp_async_wait_group, (newest)))

/* Commits, then completes all the caller's copies. */
#define dw_cp_async_wait_all() DW_OP0(cp_async_wait_all)

/* Arrives on `bar` once the caller's earlier copies are complete. The first form raises the
 * pending count at once, so it counts for nothing; noinc spends one of the expected arrivals. */
#define dw_cp_async_mbarrier_arrive(bar) DW_OPQ(cp_async_mbarrier_arrive, (false), DW_ADDRESS(bar))
#define dw_cp_async_mbarrier_arrive_noinc(bar)                                                     \
    DW_OPQ(cp_async_mbarrier_arrive, (true), DW_ADDRESS(bar))

#endif

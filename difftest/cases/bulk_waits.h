/* Steps that the kernels of bulk and tensor cases share. */
#ifndef DIFFTEST_BULK_WAITS_H
#define DIFFTEST_BULK_WAITS_H

#include "bounded.h"

/* Passes only if just that many bytes come. The caller is the barrier's one arrival. */
DW_DEVICE void await_bytes(dw_mbarrier *bar, uint32_t parity, uint32_t bytes)
{
    dw_mbarrier_arrive_expect_tx(bar, bytes);
    POLL_UNTIL(dw_mbarrier_try_wait_parity_explicit(bar, parity, DW_ACQUIRE, DW_SCOPE_CLUSTER));
}

/* Initializes the barrier, and spends its phase 0 on a copy. */
DW_DEVICE void begin_with_load(void *to, const void *from, uint32_t bytes, dw_mbarrier *bar)
{
    dw_mbarrier_init(bar, 1);
    dw_cp_async_bulk_to_shared(to, from, bytes, bar);
    await_bytes(bar, 0, bytes);
}

DW_DEVICE void finish_stores(void)
{
    dw_cp_async_bulk_commit_group();
    dw_cp_async_bulk_wait_group(0);
}

#endif

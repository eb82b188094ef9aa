/* What the litmus tests of the async proxy share. */
#ifndef TESTS_CHECK_BULK_LITMUS_H
#define TESTS_CHECK_BULK_LITMUS_H

#include "litmus.h"

enum { CHUNK_BYTES = 16, CHUNK_WORDS = 4 };

/* The word of `in` that holds the message, and the start of its chunk. */
enum { MESSAGE_WORD = 2, MESSAGE_CHUNK = 4 };

/* Readies the barriers and the zeroed data for the async proxy too. */
DW_DEVICE void set_up_proxies(scratch *s, uint32_t arrivals)
{
    set_up(s, arrivals);
    dw_fence_proxy_async();
    dw_cluster_sync();
}

DW_DEVICE void start_load(dw_mbarrier *bar, uint32_t *to, const uint32_t *from)
{
    dw_mbarrier_arrive_expect_tx(bar, CHUNK_BYTES);         /* @announce */
    dw_cp_async_bulk_to_shared(to, from, CHUNK_BYTES, bar); /* @load */
}

DW_DEVICE void load_chunk(dw_mbarrier *bar, uint32_t *to, const uint32_t *from)
{
    start_load(bar, to, from);
    dw_mbarrier_wait_parity(bar, 0);
}

DW_DEVICE void start_store(uint32_t *to, const uint32_t *from)
{
    dw_cp_async_bulk_to_global(to, from, CHUNK_BYTES); /* @store */
    dw_cp_async_bulk_commit_group();
}

DW_DEVICE void store_chunk(uint32_t *to, const uint32_t *from)
{
    start_store(to, from);
    dw_cp_async_bulk_wait_group(0);
}

#endif

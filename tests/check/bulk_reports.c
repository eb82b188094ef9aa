/* The whole text of the reports on bulk copies' fences and byte counts. */
#include "bulk_litmus.h"

DW_KERNEL_WITH_SHARED(tile_not_fenced, pair_args, args, scratch, s)
{
    write_message(&s->data[dw_laneid()]);
    if (!args->faulty) {
        dw_fence_proxy_async();
    }
    dw_syncthreads(); /* @barrier */
    if (dw_laneid() == 7) {
        store_chunk(args->out, s->data);
    }
}

DW_KERNEL_WITH_SHARED(tile_reused_too_soon, pair_args, args, scratch, s)
{
    set_up_proxies(s, 1);
    start_store(args->out, s->data);
    if (!args->faulty) {
        dw_cp_async_bulk_wait_group_read(0);
    }
    write_message(&s->data[1]);
    dw_cp_async_bulk_wait_group(0);
}

/* The faulty form announces `variant` bytes, of 48. */
DW_KERNEL_WITH_SHARED(bytes_miscounted, pair_args, args, scratch, s)
{
    set_up_proxies(s, 1);
    dw_mbarrier_expect_tx(&s->bar, args->faulty ? args->variant : 48); /* @expect */
    dw_cp_async_bulk_to_shared(s->data, args->in, 32, &s->bar);        /* @first */
    dw_cp_async_bulk_to_shared(&s->data[8], args->in, 16, &s->bar);    /* @second */
    dw_mbarrier_arrive(&s->bar);                                       /* @arrive */
    dw_mbarrier_wait_parity(&s->bar, 0);                               /* @wait */
}

/* A ring of one stage, whose producer comes first, as it does in most kernels. */
DW_KERNEL_WITH_SHARED(ring_short_of_bytes, pair_args, args, scratch, s)
{
    set_up_proxies(s, 1);
    if (dw_linear_tid() == 0) {
        dw_mbarrier_arrive_expect_tx(&s->bar, args->faulty ? 32 : 16); /* @expect */
        dw_cp_async_bulk_to_shared(s->data, args->in, 16, &s->bar);    /* @copy */
        dw_mbarrier_wait_parity(&s->other, 0);                         /* @empty */
    } else if (dw_linear_tid() == DW_WARP_SIZE) {
        dw_mbarrier_wait_parity(&s->bar, 0); /* @full */
        dw_mbarrier_arrive(&s->other);
    }
}

#define OVERSHOT(excess, announced)                                                                \
    "@first: error[tx-mismatch]: phase 0 of `s.bar` gets " excess                                  \
    " bytes more than were announced\n"                                                            \
    "  kernel `bytes_miscounted`, block (0,0,0), thread 0\n"                                       \
    "  arrivals: 1 of 1; bytes: 48 of " announced "\n"                                             \
    "@init: note: thread 0 initialized it here\n"
#define ARRIVAL_AND_COPIES                                                                         \
    "@arrive: note: thread 0 made 1 arrival here\n"                                                \
    "@first: note: thread 0 delivered 32 bytes here\n"                                             \
    "@second: note: thread 0 delivered 16 bytes here\n"
#define ANNOUNCED(bytes) "@expect: note: thread 0 announced " bytes " bytes here\n"
#define HELP "  help: announce exactly the bytes that the copies deliver\n"

/* clang-format off */
static const pair pairs[] = {
    {&tile_not_fenced, LANES(32), .skip = NEEDS_HOOKS,
     .results = {MESSAGE, MESSAGE, MESSAGE, MESSAGE}, .report =
     "@store: error[proxy-fence]: a bulk copy's read at `s.data[0]` has no proxy fence between it "
     "and a store\n"
     "  kernel `tile_not_fenced`, block (0,0,0): thread 7 issues it here, 16 bytes at a time\n"
     "@write: note: threads 0-3 write here\n"
     "@barrier: note: their last synchronization is here, too early to order them\n"
     "  note: this happened 4 times\n"
     "  help: let each thread call dw_fence_proxy_async, for shared memory, after its access and "
     "before it signals\n"},
    {&tile_reused_too_soon, .skip = NEEDS_HOOKS, .report =
     "@write: error[async-race]: a store at `s.data[1]` races with a bulk copy's read\n"
     "  kernel `tile_reused_too_soon`, block (0,0,0): thread 0 writes here, 4 bytes at a time\n"
     "@store: note: thread 0 issues it here\n"
     "  help: commit the copy and wait for its group first; the .read form is enough\n"},
    {&bytes_miscounted, 0, .report = OVERSHOT("48", "0") ARRIVAL_AND_COPIES HELP},
    {&bytes_miscounted, 16, .report = OVERSHOT("32", "16") ANNOUNCED("16") ARRIVAL_AND_COPIES HELP},
    {&bytes_miscounted, 32,
     .report = OVERSHOT("16", "32") ANNOUNCED("32") ARRIVAL_AND_COPIES HELP},
    {&bytes_miscounted, 64, .findings = "deadlock @wait @expect @first @second"},
    {&ring_short_of_bytes, WARPS(2), .report =
     "@full: error[deadlock]: `s.bar` cannot complete phase 0\n"
     "  kernel `ring_short_of_bytes`, block (0,0,0): thread 32 waits here\n"
     "  arrivals: 1 of 1; bytes: 16 of 32; waiting for parity 0\n"
     "@init: note: thread 0 initialized it here\n"
     "@expect: note: thread 0 announced 32 bytes here\n"
     "@expect: note: thread 0 made 1 arrival here\n"
     "@copy: note: thread 0 delivered 16 bytes here\n"
     "@empty: note: thread 0 waits here: `s.other` cannot complete phase 0\n"
     "  arrivals: 0 of 1; bytes: 0 of 0; waiting for parity 0\n"
     "  note: threads 1-31, 33-63 have exited\n"
     "  note: no copies are pending\n"
     "  help: announce exactly the bytes that are delivered\n"},
};
/* clang-format on */

ADD_PAIRS("bulk_reports", pairs)

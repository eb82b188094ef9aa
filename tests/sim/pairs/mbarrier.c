/* PTX ISA: mbarrier. */
#include "pairs/scratch.h"

DW_KERNEL_WITH_SHARED(init_count, pair_args, args, scratch, s)
{
    dw_mbarrier_init(&s->bar, args->faulty ? args->variant : MOST_COUNT); /* @fault */
    tally(args, dw_mbarrier_test_wait(&s->bar, dw_mbarrier_arrive_count(&s->bar, MOST_COUNT)));
}

DW_KERNEL_WITH_SHARED(arrival_count, pair_args, args, scratch, s)
{
    set_up(s, 3);
    dw_mbarrier_arrive(&s->bar);                                         /* @first */
    dw_mbarrier_arrive_count(&s->bar, args->faulty ? args->variant : 2); /* @fault */
    tally(args, dw_mbarrier_test_wait_parity(&s->bar, 0));
}

DW_KERNEL_WITH_SHARED(arrive_with_bytes_due, pair_args, args, scratch, s)
{
    set_up(s, args->faulty ? 1 : 2);
    dw_mbarrier_arrive_expect_tx(&s->bar, 16);
    dw_mbarrier_arrive(&s->bar); /* @fault */
    dw_mbarrier_complete_tx(&s->bar, 16);
    tally(args, dw_mbarrier_test_wait_parity(&s->bar, 0));
}

DW_KERNEL_WITH_SHARED(drop_count, pair_args, args, scratch, s)
{
    set_up(s, 3);
    const uint32_t drops = args->faulty ? args->variant : 2;
    dw_mbarrier_arrive_drop_explicit(&s->bar, drops, DW_RELEASE, DW_SCOPE_CTA); /* @drop */
    dw_mbarrier_arrive_and_wait(&s->bar);                                       /* @next */
    tally(args, dw_mbarrier_test_wait(&s->bar, dw_mbarrier_arrive(&s->bar)));
}

enum { ARRIVE, WAIT, COPY_ARRIVE, INVAL, EXPECT_TX, COMPLETE_TX, INIT };

/* One use of a fresh barrier that expects one arrival. Returns 1. */
DW_DEVICE uint32_t use(dw_mbarrier *bar, uint32_t how)
{
    switch (how) {
    case ARRIVE: dw_mbarrier_arrive(bar); break;                     /* @arrive */
    case WAIT: return dw_mbarrier_try_wait_parity(bar, 1);           /* @wait */
    case COPY_ARRIVE: dw_cp_async_mbarrier_arrive_noinc(bar); break; /* @copy_arrive */
    case INVAL: dw_mbarrier_inval(bar); return 1;                    /* @inval */
    case EXPECT_TX: dw_mbarrier_expect_tx(bar, 4); return 1;         /* @expect_tx */
    case COMPLETE_TX: dw_mbarrier_complete_tx(bar, 4); return 1;     /* @complete_tx */
    default: dw_mbarrier_init(bar + 1, 1); return 1;                 /* @init_next */
    }
    dw_mbarrier_wait_parity(bar, 0);
    return 1;
}

DW_KERNEL_WITH_SHARED(never_initialized, pair_args, args, scratch, s)
{
    dw_mbarrier_init(args->faulty ? &s->other : &s->bar, 1);
    tally(args, use(&s->bar, args->variant));
}

DW_KERNEL_WITH_SHARED(invalidated, pair_args, args, scratch, s)
{
    set_up(s, 1);
    dw_mbarrier_inval(args->faulty ? &s->bar : &s->other); /* @end */
    tally(args, use(&s->bar, args->variant));
}

DW_KERNEL_WITH_SHARED(invalidated_under_a_waiter, pair_args, args, scratch, s)
{
    set_up(s, 1);
    if (dw_linear_tid() == 1) {
        dw_mbarrier_wait_parity(&s->bar, 0); /* @fault */
        tally(args, 1);
        return;
    }
    dw_nanosleep(1000);
    dw_mbarrier_inval(args->faulty ? &s->bar : &s->other);
    if (!args->faulty) {
        dw_mbarrier_arrive(&s->bar);
    }
}

DW_KERNEL_WITH_SHARED(in_a_peer, pair_args, args, scratch, s)
{
    dw_mbarrier_init(&s->bar, 1);
    dw_cluster_sync();
    if (dw_cluster_ctarank() == 0) {
        tally(args, use(dw_mapa(&s->bar, args->faulty ? 1 : 0), args->variant));
    }
    dw_cluster_sync();
}

DW_KERNEL_WITH_SHARED(initialized_twice, pair_args, args, scratch, s)
{
    set_up(s, 1);
    dw_mbarrier_inval(args->faulty ? &s->other : &s->bar);
    dw_mbarrier_init(&s->bar, 2); /* @fault */
    tally(args, dw_mbarrier_pending_count(dw_mbarrier_arrive_no_complete(&s->bar, 1)));
}

enum { STORE, PLAIN_STORE, ATOMIC, COPY };

DW_KERNEL_WITH_SHARED(reused_as_data, pair_args, args, scratch, s)
{
    set_up(s, 1);
    dw_mbarrier_inval(args->faulty ? &s->other : &s->bar);
    uint32_t *half = (uint32_t *)&s->bar + 1;
    switch (args->variant) {
    case STORE: dw_st_shared_u32(half, 1); break;      /* @store */
    case PLAIN_STORE: *half = 1; break;                /* @plain */
    case ATOMIC: dw_atom_exch(half, 1U); break;        /* @atomic */
    default: dw_cp_async_ca(half, args->in, 4); break; /* @copy */
    }
    dw_cp_async_wait_all();
    tally(args, *half);
}

DW_KERNEL_WITH_SHARED(read_as_data, pair_args, args, scratch, s)
{
    set_up(s, 1);
    const void *word = args->faulty ? (void *)&s->other : s->data;
    tally(args, 1 + dw_ld_shared_u32(word)); /* @fault */
}

DW_KERNEL_WITH_SHARED(too_many_bytes_expected, pair_args, args, scratch, s)
{
    set_up(s, 1);
    dw_mbarrier_expect_tx(&s->bar, MOST_COUNT - 1);
    dw_mbarrier_arrive_expect_tx(&s->bar, args->faulty ? 2 : 1); /* @fault */
    dw_mbarrier_complete_tx(&s->bar, MOST_COUNT);
    tally(args, dw_mbarrier_test_wait_parity(&s->bar, 0));
}

DW_KERNEL_WITH_SHARED(too_many_bytes_completed, pair_args, args, scratch, s)
{
    set_up(s, 1);
    dw_mbarrier_complete_tx(&s->bar, args->faulty ? MOST_COUNT + 1 : MOST_COUNT); /* @fault */
    tally(args, dw_mbarrier_test_wait(&s->bar, dw_mbarrier_arrive_expect_tx(&s->bar, MOST_COUNT)));
}

DW_KERNEL_WITH_SHARED(misplaced, pair_args, args, scratch, s)
{
    void *const places[] = {&s->data[1], args->in, &s->data[SCRATCH_WORDS]};
    dw_mbarrier *bar = args->faulty ? places[args->variant] : &s->bar;
    dw_mbarrier_init(bar, 1); /* @fault */
    tally(args, use(bar, ARRIVE));
}

#define UNINITIALIZED ": error[mbarrier-uninitialized]: "
#define REMOTE(label, what)                                                                        \
    label ": error[mbarrier-remote]: " what                                                        \
          " needs a barrier of the caller's own CTA, not `s.bar` of block (1,0,0)"
#define OVERLAP(label, what)                                                                       \
    label ": error[mbarrier-access]: " what " overlaps the live mbarrier `s.bar`"

/* clang-format off */
static const pair pairs[] = {
    {&init_count, .variant = 0, .results = {1}, .report =
     "@fault: error[mbarrier-count]: `mbarrier.init` takes a count of 1 to 1048575, not 0"},
    {&init_count, .variant = MOST_COUNT + 1, .results = {1}, .report =
     "@fault: error[mbarrier-count]: `mbarrier.init` takes a count of 1 to 1048575, not 1048576"},
    {&arrival_count, .variant = 0, .results = {1}, .report =
     "@fault: error[mbarrier-count]: `mbarrier.arrive` takes a count of 1 to 1048575, not 0"},
    {&arrival_count, .variant = 3, .results = {1}, .report =
     "@fault: error[mbarrier-count]: `s.bar` gets 3 arrivals in phase 0, with 2 pending\n"
     "  kernel `arrival_count`, block (0,0,0), thread 0\n"
     "  arrivals: 1 of 3; bytes: 0 of 0\n"
     "@init: note: thread 0 initialized it here\n"
     "@first: note: thread 0 made 1 arrival here\n"},
    {&arrive_with_bytes_due, .results = {1}, .report =
     "@fault: error[mbarrier-count]: `s.bar` gets 1 arrival in phase 0, with 0 pending"},
    {&drop_count, .variant = 4, .results = {1}, .report =
     "@drop: error[mbarrier-count]: 4 arrivals are dropped from `s.bar`, which expects 3"},
    {&drop_count, .variant = 3, .results = {1}, .report =
     "@next: error[mbarrier-count]: `s.bar` gets 1 arrival in phase 1, with 0 pending"},

    {&never_initialized, .variant = ARRIVE, .results = {1}, .report =
     "@arrive" UNINITIALIZED "`mbarrier.arrive` uses `s.bar`, which is not initialized\n"
     "  kernel `never_initialized`, block (0,0,0), thread 0\n"
     "  help: initialize the mbarrier, then pass a CTA or cluster barrier before other threads "
     "use it\n"},
    {&never_initialized, .variant = WAIT, .results = {1}, .report =
     "@wait" UNINITIALIZED "a wait uses `s.bar`, which is not initialized"},
    {&never_initialized, .variant = COPY_ARRIVE, .results = {1}, .report =
     "@copy_arrive" UNINITIALIZED "`cp.async.mbarrier.arrive` uses `s.bar`, which is not "
     "initialized"},
    {&never_initialized, .variant = EXPECT_TX, .results = {1}, .report =
     "@expect_tx" UNINITIALIZED "`mbarrier.expect_tx` uses `s.bar`, which is not initialized"},
    {&invalidated, .variant = COMPLETE_TX, .results = {1}, .report =
     "@complete_tx" UNINITIALIZED "`mbarrier.complete_tx` uses `s.bar`, which was invalidated"},
    {&invalidated, .variant = INVAL, .results = {1}, .report =
     "@inval" UNINITIALIZED "`mbarrier.inval` uses `s.bar`, which was invalidated\n"
     "  kernel `invalidated`, block (0,0,0), thread 0\n"
     "@end: note: thread 0 invalidated it here\n"
     "  help: invalidate it only after every thread has finished with it\n"},
    {&invalidated_under_a_waiter, .threads = 2, .results = {1}, .report =
     "@fault" UNINITIALIZED "a wait uses `s.bar`, which was invalidated"},
    {&initialized_twice, .results = {2}, .report =
     "@fault: error[mbarrier-reinit]: `s.bar` is initialized while it is live\n"
     "  kernel `initialized_twice`, block (0,0,0), thread 0\n"
     "@init: note: thread 0 initialized it here\n"
     "  help: let one thread initialize it, and invalidate it before initializing it again\n"},

    {&in_a_peer, .variant = ARRIVE, TWO_CTAS, .results = {1},
     .report = REMOTE("@arrive", "`mbarrier.arrive`")},
    {&in_a_peer, .variant = WAIT, TWO_CTAS, .results = {1},
     .report = REMOTE("@wait", "a wait")},
    {&in_a_peer, .variant = COPY_ARRIVE, TWO_CTAS, .results = {1},
     .report = REMOTE("@copy_arrive", "`cp.async.mbarrier.arrive`")},
    {&in_a_peer, .variant = INVAL, TWO_CTAS, .results = {1},
     .report = REMOTE("@inval", "`mbarrier.inval`")},
    {&in_a_peer, .variant = INIT, TWO_CTAS, .results = {1}, .report =
     "@init_next: error[mbarrier-remote]: `mbarrier.init` needs a barrier of the caller's own "
     "CTA, not `s.other` of block (1,0,0)"},

    {&reused_as_data, .variant = STORE, .results = {1}, .report = OVERLAP("@store", "a store")},
    {&reused_as_data, .variant = PLAIN_STORE, .skip = NEEDS_HOOKS, .results = {1},
     .report = OVERLAP("@plain", "a store")},
    {&reused_as_data, .variant = ATOMIC, .results = {1}, .report = OVERLAP("@atomic", "an atomic")},
    {&reused_as_data, .variant = COPY, .results = {1},
     .report = OVERLAP("@copy", "a `cp.async` write")},
    {&read_as_data, .results = {1}, .report =
     "@fault: error[mbarrier-access]: a load overlaps the live mbarrier `s.other`\n"
     "  kernel `read_as_data`, block (0,0,0), thread 0\n"
     "@init_other: note: thread 0 initialized it here\n"
     "  help: invalidate an mbarrier before using its bytes for anything else\n"},

    {&too_many_bytes_expected, .results = {1}, .report =
     "@fault: error[mbarrier-tx]: the tx-count of `s.bar` would be 1048576"},
    {&too_many_bytes_completed, .results = {1}, .report =
     "@fault: error[mbarrier-tx]: the tx-count of `s.bar` would be -1048576"},

    {&misplaced, .variant = 0, .results = {1}, .report =
     "@fault: error[misaligned]: `mbarrier.init` of 8 bytes at `s.data[1]` is not aligned to 8 "
     "bytes"},
    {&misplaced, .variant = 1, .results = {1}, .report =
     "@fault: error[wrong-space]: `mbarrier.init` of 8 bytes at offset 0 of a global allocation "
     "must be in shared memory"},
    {&misplaced, .variant = 2, .results = {1}, .report =
     "@fault: error[out-of-bounds]: `mbarrier.init` of 8 bytes at shared offset 0x610 is out of "
     "bounds"},
};
/* clang-format on */

ADD_PAIRS("mbarrier", pairs)

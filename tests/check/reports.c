/* The whole text of one report for each of the checker's kinds. Every kernel runs in a fixed order,
 * so that the same access leads on each seed. */
#include "pairs/scratch.h"

DW_KERNEL_WITH_SHARED(barrier_missing, pair_args, args, scratch, s)
{
    set_up(s, 1);
    dw_syncthreads(); /* @last */
    if (dw_linear_tid() == 0) {
        s->data[5] = 1; /* @write */
    }
    args->faulty ? come_last_if(dw_warpid() > 0) : dw_syncthreads();
    if (dw_warpid() > 0) {
        tally(args, s->data[5]); /* @read */
    }
}

DW_KERNEL_WITH_SHARED(copy_not_published, pair_args, args, scratch, s)
{
    if (dw_linear_tid() == 0) {
        dw_cp_async_cg(&s->data[4], args->in); /* @copy */
        dw_cp_async_wait_all();
    }
    args->faulty ? come_last_if(dw_linear_tid() == 32) : dw_syncthreads();
    if (dw_linear_tid() == 32) {
        tally(args, s->data[6]); /* @read */
    }
}

DW_KERNEL_WITH_SHARED(signal_of_cta_scope, pair_args, args, scratch, s)
{
    set_up_cluster(s, 1);
    const uint32_t bar = dw_mapa_shared(&s->bar, 1);
    if (dw_cluster_ctarank() == 0) {
        *dw_mapa(&s->data[2], 1) = 1; /* @write */
        if (args->faulty) {
            dw_mbarrier_arrive_remote(bar); /* @arrive */
        } else {
            dw_mbarrier_arrive_remote_explicit(bar, 1, DW_RELEASE, DW_SCOPE_CLUSTER);
        }
    } else {
        dw_mbarrier_wait_parity_explicit(&s->bar, 0, DW_ACQUIRE, DW_SCOPE_CLUSTER);
        tally(args, s->data[2]); /* @read */
    }
    dw_cluster_sync();
}

DW_KERNEL_WITH_SHARED(half_written, pair_args, args, scratch, s)
{
    if (dw_laneid() < 16 || !args->faulty) {
        s->data[dw_laneid()] = 1;
    }
    dw_syncwarp(DW_FULL_MASK);
    if (dw_laneid() == 3) {
        tally(args, s->data[20]); /* @read */
    }
}

/* Thread 0 completes two phases. Thread 32 waits for phase `variant`, and only a sleep keeps it
 * from coming too late for the first or too early for the second. */
DW_KERNEL_WITH_SHARED(wait_out_of_step, pair_args, args, scratch, s)
{
    set_up(s, 1);
    if (dw_linear_tid() == 0) {
        dw_mbarrier_arrive_and_wait(&s->bar);
    } else if (dw_linear_tid() == 32 && args->variant == 0) {
        dw_mbarrier_wait_parity(&s->bar, 0); /* @wait */
    }
    args->faulty ? come_last_if(dw_warpid() == args->variant) : dw_syncthreads();
    if (dw_linear_tid() == 0) {
        dw_mbarrier_arrive(&s->bar); /* @arrive */
    } else if (dw_linear_tid() == 32 && args->variant == 1) {
        dw_mbarrier_wait_parity(&s->bar, 1); /* @wait */
    }
}

DW_KERNEL(four_warps_for_two_places, pair_args, args)
{
    come_last_if(dw_warpid() >= 2);
    dw_barrier_sync(args->faulty ? 1 : 1 + dw_warpid() / 2, 64); /* @barrier */
}

/* Thread 0 waits for the flag. In the faulty form it leaves the fence to the thread that reads. */
DW_KERNEL(fence_in_another_thread, pair_args, args)
{
    uint32_t *flag = &args->out[PAIR_RESULTS];
    if (dw_ctaid().x == 0 && dw_linear_tid() == 0) {
        args->in[0] = 1; /* @write */
        dw_st_release(flag, 1U, DW_SCOPE_GPU);
    }
    while (dw_linear_tid() == 0 && dw_ld_relaxed(flag, DW_SCOPE_GPU) == 0) {
    }
    if (!args->faulty) {
        dw_fence(DW_SCOPE_GPU);
    }
    dw_syncthreads();
    if (dw_ctaid().x == 1 && dw_linear_tid() == 1) {
        dw_fence(DW_SCOPE_GPU);
        tally(args, args->in[0]); /* @read */
    }
}

/* clang-format off */
static const pair pairs[] = {
    {&barrier_missing, .threads = 96, .skip = NEEDS_HOOKS, .results = {64}, .report =
     "@read: error[race]: a load at `s.data[5]` races with a store\n"
     "  kernel `barrier_missing`, block (0,0,0): warps 1-2 read here, 4 bytes at a time\n"
     "@write: note: thread 0 writes here\n"
     "@last: note: their last synchronization is here, too early to order them\n"
     "  note: this happened 64 times\n"
     "  help: put a CTA barrier, or an mbarrier arrival and wait, between them\n"},
    {&fence_in_another_thread, .ctas = 2, .threads = 2, .skip = NEEDS_HOOKS, .results = {1},
     .report =
     "@read: error[race]: a load at offset 0 of a global allocation races with a store\n"
     "  kernel `fence_in_another_thread`, block (1,0,0): thread 1 reads here, 4 bytes at a time\n"
     "@write: note: thread 0 of block (0,0,0) writes here\n"
     "@in: note: its 16384 bytes were allocated here\n"
     "  help: both blocks need a fence at gpu scope, in the very thread that accesses the flag: "
     "just before it signals, and just after it has seen the signal\n"},
    {&copy_not_published, .threads = 64, .skip = NEEDS_HOOKS, .results = {3}, .report =
     "@read: error[async-race]: a load at `s.data[6]` races with a `cp.async` write\n"
     "  kernel `copy_not_published`, block (0,0,0): thread 32 reads here, 4 bytes at a time\n"
     "@copy: note: thread 0 issues it here\n"
     "  help: the copy's own thread must wait for it and then pass a barrier, or have it arrive "
     "on an mbarrier; "
     "wait_group N leaves the newest N groups pending\n"},
    {&signal_of_cta_scope, TWO_CTAS, .skip = NEEDS_HOOKS, .results = {1}, .report =
     "@read: warning[narrow-scope]: a load at `s.data[2]` relies on an mbarrier at CTA scope to "
     "follow a store\n"
     "  kernel `signal_of_cta_scope`, block (1,0,0): thread 0 reads here, 4 bytes at a time\n"
     "@write: note: thread 0 of block (0,0,0) writes here\n"
     "@arrive: note: their last synchronization is here, too early to order them\n"
     "  help: give the arrival and the wait DW_SCOPE_CLUSTER\n"},
    {&half_written, .threads = 32, .skip = NEEDS_HOOKS, .results = {1}, .report =
     "@read: error[uninitialized-read]: a load uses `s.data[20]`, which nobody has written\n"
     "  kernel `half_written`, block (0,0,0), thread 3\n"
     "  help: shared memory starts with whatever the last CTA left in it\n"},
    {&wait_out_of_step, 0, .threads = 64, .skip = NEEDS_HOOKS, .report =
     "@wait: error[mbarrier-lapped]: `s.bar` can complete phase 1 before this wait has passed, "
     "which then misses its turn\n"
     "  kernel `wait_out_of_step`, block (0,0,0), thread 32\n"
     "@arrive: note: thread 0 completed that phase here; none of its signals is ordered after "
     "the wait\n"
     "  help: let the next phase complete only after every waiter has passed this wait\n"},
    {&wait_out_of_step, 1, .threads = 64, .skip = NEEDS_HOOKS, .report =
     "@wait: error[mbarrier-phase]: this wait for phase 1 of `s.bar` can begin during phase 0, "
     "where its parity passes at once\n"
     "  kernel `wait_out_of_step`, block (0,0,0), thread 32\n"
     "@init: note: it was initialized here\n"
     "  help: order it after a wait that has seen phase 0 complete\n"},
    {&four_warps_for_two_places, .threads = 128, .skip = NEEDS_HOOKS, .report =
     "@barrier: error[barrier-race]: which warps meet at barrier 1 depends on timing\n"
     "  kernel `four_warps_for_two_places`, block (0,0,0), thread #\n"
     "  its last use was by warps 0-1, and nothing keeps warp # from arriving during it\n"
     "@barrier: note: warp # arrived here, and could have come later\n"
     "  note: this happened 2 times\n"
     "  help: give each set of warps a barrier id of its own, with a count that covers them "
     "all\n"},
};
/* clang-format on */

ADD_PAIRS("reports", pairs)

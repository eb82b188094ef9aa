/* PTX ISA: bar, barrier. Where two warps take part, a sleep decides which comes second. */
#include "pairs/scratch.h"

DW_KERNEL(barrier_id, pair_args, args)
{
    dw_bar_sync(args->faulty ? 16 : 15, 32); /* @fault */
    tally(args, 1);
}

DW_KERNEL(barrier_count, pair_args, args)
{
    dw_barrier_sync(1, args->faulty ? args->variant : 64); /* @fault */
    tally(args, 1);
}

DW_KERNEL(arrive_without_count, pair_args, args)
{
    if (dw_warpid() == 0) {
        dw_bar_arrive(1, args->faulty ? DW_WHOLE_CTA : 64); /* @fault */
    } else {
        dw_bar_sync(1, 64);
    }
    tally(args, 1);
}

DW_KERNEL(counts_differ, pair_args, args)
{
    if (dw_warpid() == 0) {
        dw_bar_sync(1, 96); /* @first */
    } else {
        come_last_if(true);
        dw_bar_sync(1, args->faulty ? 64 : 96); /* @fault */
    }
    tally(args, 1);
}

DW_KERNEL(counts_differ_within_a_warp, pair_args, args)
{
    dw_barrier_sync(1, args->faulty && dw_laneid() == 7 ? 32 : 64); /* @fault */
    tally(args, 1);
}

DW_KERNEL(id_reused, pair_args, args)
{
    if (dw_warpid() == 0) {
        dw_bar_arrive(1, 64);                  /* @first */
        dw_bar_sync(args->faulty ? 1 : 2, 64); /* @fault */
    } else {
        come_last_if(true);
        dw_bar_sync(1, 64);
        dw_bar_sync(2, 64);
    }
    tally(args, 1);
}

DW_KERNEL(reduction_mixed, pair_args, args)
{
    come_last_if(dw_warpid() == 1);
    if (dw_warpid() == 0 || !args->faulty) {
        tally(args, dw_barrier_red_popc(1, 64, dw_laneid() < 2));
    } else if (args->variant == 0) {
        dw_barrier_sync(1, 64); /* @sync */
    } else if (args->variant == 1) {
        dw_barrier_arrive(1, 64); /* @arrive */
    } else {
        tally(args, dw_barrier_red_or(1, 64, true)); /* @or */
    }
}

/* `variant` threads take the first branch. */
DW_KERNEL(barrier_in_branches, pair_args, args)
{
    const bool first = dw_linear_tid() < args->variant;
    come_last_if(!first);
    if (!args->faulty) {
        first ? dw_barrier_sync(0, DW_WHOLE_CTA) : dw_barrier_sync(0, 64);
    } else if (first) {
        dw_syncthreads(); /* @first */
        tally(args, 0);
    } else {
        dw_syncthreads(); /* @fault */
    }
    tally(args, 1);
}

DW_KERNEL(ids_differ_within_a_warp, pair_args, args)
{
    come_last_if(dw_laneid() == 7);
    dw_bar_sync(args->faulty && dw_laneid() == 7 ? 2 : 1, 32); /* @fault */
    tally(args, 1);
}

DW_KERNEL(subsets_in_branches, pair_args, args)
{
    if (dw_warpid() == 0 || !args->faulty) {
        dw_bar_sync(1, 64); /* @first */
    } else {
        come_last_if(true);
        dw_bar_sync(1, 64); /* @fault */
    }
    tally(args, 1);
}

DW_DEVICE void meet_in_helper(void)
{
    dw_syncthreads();
}

/* Threads below `variant` take the first branch. */
DW_KERNEL(helper_in_branches, pair_args, args)
{
    if (args->faulty && dw_tid().x < args->variant) {
        meet_in_helper(); /* @fault */
        tally(args, 1);
        return;
    }
    meet_in_helper(); /* @fault */
    tally(args, 1);
}

/* clang-format off */
static const pair pairs[] = {
    {&barrier_id, .threads = 32, .results = {32}, .report =
     "@fault: error[barrier-id]: a CTA has barriers 0 to 15, and no barrier 16"},
    {&barrier_count, .variant = 40, .threads = 40, .results = {40}, .report =
     "@fault: error[barrier-count]: a barrier's thread count is a multiple of 32, not 40"},
    {&barrier_count, .variant = 96, .threads = 64, .results = {64}, .report =
     "@fault: error[barrier-count]: barrier 1 is given 96 threads, and the CTA's warps make only "
     "64"},
    {&arrive_without_count, .threads = 64, .results = {64}, .report =
     "@fault: error[barrier-count]: an arrival without a wait needs a thread count other than 0"},
    {&counts_differ, .threads = 96, .results = {96}, .report =
     "@fault: error[barrier-count]: barrier 1 is given 64 threads while it is gathering 96 "
     "threads\n"
     "  kernel `counts_differ`, block (0,0,0), thread #\n"
     "@first: note: thread 0 arrived here, with `sync` for 96 threads\n"},
    {&counts_differ_within_a_warp, .threads = 64, .results = {64}, .report =
     "@fault: error[barrier-count]: barrier 1 is given 32 threads while it is gathering 64 "
     "threads"},
    {&id_reused, .threads = 64, .results = {64}, .report =
     "@fault: error[barrier-reuse]: warp 0 uses barrier 1 again before it has completed\n"
     "  kernel `id_reused`, block (0,0,0), thread 0\n"
     "@first: note: it arrived here\n"
     "  help: use a second barrier to learn that this one has completed\n"},
    {&reduction_mixed, .variant = 0, .threads = 64, .results = {64 * 4}, .report =
     "@sync: error[barrier-mixed]: barrier 1 gets `sync` while it is gathering `red.popc`"},
    {&reduction_mixed, .variant = 1, .threads = 64, .results = {64 * 4}, .report =
     "@arrive: error[barrier-mixed]: barrier 1 gets `arrive` while it is gathering `red.popc`"},
    {&reduction_mixed, .variant = 2, .threads = 64, .results = {64 * 4}, .report =
     "@or: error[barrier-mixed]: barrier 1 gets `red.or` while it is gathering `red.popc`"},
    {&barrier_in_branches, .variant = 48, .threads = 64, .results = {64}, .report =
     "@fault: error[divergence]: the lanes of warp 1 do not execute this `barrier` together\n"
     "  kernel `barrier_in_branches`, block (0,0,0), thread #\n"
     "@first: note: lanes 0-15 wait in `barrier` here\n"
     "  help: move the call out of the branch\n"},
    {&barrier_in_branches, .variant = 32, .threads = 64, .results = {64}, .report =
     "@fault: error[divergence]: warps reach the aligned barrier 0 through different calls\n"
     "  kernel `barrier_in_branches`, block (0,0,0), thread 32\n"
     "@first: note: warp 0 waits here\n"
     "  help: move the barrier out of the branch, or use the unaligned dw_barrier_sync\n"},
    {&helper_in_branches, .variant = 16, .threads = 32, .skip = NEEDS_HOOKS, .results = {32},
     .report =
     "@fault: error[divergence]: the lanes of warp 0 do not execute this `barrier` together"},
    {&helper_in_branches, .variant = 32, .threads = 64, .skip = NEEDS_HOOKS, .results = {64},
     .report =
     "@fault: error[divergence]: warps reach the aligned barrier 0 through different calls"},
    {&ids_differ_within_a_warp, .threads = 32, .results = {32}, .report =
     "@fault: error[divergence]: the lanes of warp 0 do not execute this `barrier` together\n"
     "  kernel `ids_differ_within_a_warp`, block (0,0,0), thread 7\n"
     "@fault: note: lanes 0-6, 8-31 wait in `barrier` here, with other operands\n"
     "  help: move the call out of the branch\n"},
    {&subsets_in_branches, .threads = 64, .options.strict = 1, .results = {64}, .report =
     "@fault: warning[divergence]: warps reach the aligned barrier 1 through different calls"},
};
/* clang-format on */

ADD_PAIRS("barrier", pairs)

/* CTA barriers: misplaced, shared by mistake, miscounted and divergent. */
#include "field.h"

DW_KERNEL_WITH_SHARED(barrier_before_wait, pair_args, args, scratch, s)
{
    if (dw_warpid() == 0) {
        copy_chunk(s->data, args->in, dw_laneid());
    }
    args->faulty ? dw_syncthreads() : dw_cp_async_wait_all();
    args->faulty ? dw_cp_async_wait_all() : dw_syncthreads();
    tally(args, sum_of(&s->data[(size_t)4 * dw_laneid()], 4));
}

DW_KERNEL_WITH_SHARED(wait_then_syncwarp, pair_args, args, scratch, s)
{
    if (dw_laneid() < 8) {
        copy_chunk(s->data, args->in, dw_warpid() * 8 + dw_laneid());
    }
    dw_cp_async_commit_group();
    dw_cp_async_wait_group(0);
    args->faulty ? dw_syncwarp(DW_FULL_MASK) : dw_syncthreads();
    tally(args, sum_of(&s->data[(size_t)4 * dw_laneid()], 4));
}

/* Warp 0 hands a statistic to warp 1 on barrier 4, and warp 1 a partial sum to warp 2. `variant`
 * is the faulty form's id for the second meeting. */
DW_KERNEL_WITH_SHARED(two_meetings, pair_args, args, scratch, s)
{
    const uint32_t second = args->faulty ? args->variant : 1;
    uint32_t *statistic = &s->data[dw_laneid()];
    uint32_t *partial = &s->data[32 + dw_laneid()];
    if (dw_warpid() == 0) {
        *statistic = 3;
        dw_barrier_arrive(4, 64); /* @barrier */
    } else if (dw_warpid() == 1) {
        dw_barrier_sync(4, 64); /* @barrier */
        *partial = *statistic + 1;
        dw_barrier_sync(second, 64); /* @barrier */
    } else {
        dw_barrier_sync(second, 64); /* @barrier */
        tally(args, *partial);
    }
}

DW_KERNEL(count_ignores_loaders, pair_args, args)
{
    const uint32_t count = args->faulty ? 64 : 160;
    dw_warpid() < 4 ? dw_bar_arrive(1, count) : dw_bar_sync(1, count); /* @barrier */
    tally(args, 1);
}

DW_KERNEL_WITH_SHARED(barrier_in_one_branch, pair_args, args, scratch, s)
{
    const uint32_t thread = dw_linear_tid();
    const bool even = dw_warpid() % 2 == 0;
    for (uint32_t round = 0; round < 2; round++) {
        s->data[thread] = 1;
        dw_syncthreads();
        const uint32_t combined = even ? s->data[thread] + s->data[thread + 32] : 0;
        if (even || !args->faulty) {
            dw_syncthreads(); /* @added */
        }
        if (even) {
            s->data[thread] = combined;
        }
        dw_syncthreads(); /* @common */
        tally(args, s->data[thread]);
    }
}

DW_KERNEL(aligned_in_two_roles, pair_args, args)
{
    if (dw_linear_tid() < 64) {
        args->faulty ? dw_bar_sync(9, 320) : dw_barrier_sync(9, 320); /* @first */
        tally(args, 2);
    } else {
        args->faulty ? dw_bar_sync(9, 320) : dw_barrier_sync(9, 320); /* @second */
        tally(args, 1);
    }
}

/* Warps 4 to 11 each load 16 words, and warps 0 to 3 add them up. */
DW_KERNEL_WITH_SHARED(loaders_skip_barrier, pair_args, args, scratch, s)
{
    const bool loader = dw_warpid() >= 4;
    set_up_for_copies(s, 8);
    if (loader && dw_elect_sync(DW_FULL_MASK)) {
        const uint32_t first = (dw_warpid() - 4) * 16;
        load_bytes(&s->data[first], &args->in[first], 64, &s->bar);
    }
    if (!loader) {
        dw_mbarrier_wait_parity(&s->bar, 0);
        s->data[dw_linear_tid()] *= 2;
    }
    if (!loader || !args->faulty) {
        dw_syncthreads();
    }
    if (dw_warpid() == 0) {
        tally(args, sum_of(&s->data[(size_t)4 * dw_laneid()], 4));
    }
}

/* clang-format off */
const field_bug barrier_bugs[] = {
    {"barrier-before-wait", .pair = {&barrier_before_wait, .threads = 64,
     .results = {2 * SUM_TO(128)}, .findings = "async-race @copy @sum"}},
    {"wait-then-syncwarp", .pair = {&wait_then_syncwarp, .threads = 128,
     .results = {4 * SUM_TO(128)}, .findings = "async-race @copy @sum"}},
    {"shared-barrier-id", .pair = {&two_meetings, 4, .threads = 96, .results = {32 * 4},
     .findings = "barrier-race @barrier; ?race; ?uninitialized-read; ?deadlock"},
     .not_on_gpu = MAY_HANG},
    {"barrier-id-above-15", .pair = {&two_meetings, 16, .threads = 96, .results = {32 * 4},
     .findings = "barrier-id @barrier"}, .not_on_gpu = MAY_HANG},
    {"count-ignores-loaders", .pair = {&count_ignores_loaders, .threads = 160, .results = {160},
     .findings = "barrier-race @barrier; ?deadlock"}, .not_on_gpu = MAY_HANG},
    {"barrier-in-one-branch", .pair = {&barrier_in_one_branch, .threads = 128,
     .results = {2 * (64 * 2 + 64)}, .findings = "divergence @added @common"}},
    {"aligned-in-two-roles", .pair = {&aligned_in_two_roles, .threads = 320, .results = {384},
     .findings = ""}, .strict = "warning divergence @first @second"},
    /* Threads that have exited count as arrived. */
    {"loaders-skip-barrier", .pair = {&loaders_skip_barrier, .threads = 384,
     .results = {2 * SUM_TO(128)}, .findings = ""}},
    {0},
};
/* clang-format on */

/* wgmma in an optimised kernel, whose plain accesses the emulator does not see. */
#include "pairs/wgmma_tiles.h"

DW_KERNEL_WITH_SHARED(sum_overwritten, pair_args, args, tiles, s)
{
    const uint64_t ones = fill_tiles(s);
    float d[4] = {0};
    dw_wgmma_fence();
    dw_wgmma_ss(F16, 8, d, ones, ones, true); /* @issue */
    dw_wgmma_commit_group();
    if (args->faulty) {
        d[2] = 1;
    }
    dw_wgmma_wait_group(0); /* @fault */
    report(args, d[2]);
}

/* Nothing can report this early read, so at least it must not see the result. */
DW_KERNEL_WITH_SHARED(result_comes_late, pair_args, args, tiles, s)
{
    const uint64_t ones = fill_tiles(s);
    float d[4] = {5, 5, 5, 5};
    dw_wgmma_fence();
    dw_wgmma_ss(F16, 8, d, ones, ones, true);
    dw_wgmma_commit_group();
    dw_syncthreads();
    const float early = d[0];
    dw_wgmma_wait_group(0);
    report(args, early * 100 + d[0]);
}

/* clang-format off */
static const pair pairs[] = {
    {&sum_overwritten, .threads = GROUP, .results = {16}, .report =
     "@fault: error[wgmma-register]: the accumulators of a `wgmma` were overwritten, or left their "
     "scope, before this wait"},
    {&result_comes_late, .threads = GROUP, .results = {521}},
};
/* clang-format on */

ADD_PAIRS("wgmma_no_hooks", pairs)

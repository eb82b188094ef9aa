/* A checker that joined a vector clock for each thread at each barrier would pay 64 times as much
 * for a thread of the large cluster as for one of the small. */
#include "bench.h"
#include "checked_launch.h"
#include "measure.h"

#include <drywarp/drywarp.h>

enum { TRIALS = 5, CROSSINGS = 1 << 21, SMALL_CTA = 128, LARGE_CTA = 1024, LARGE_RANKS = 8 };

typedef struct board {
    uint32_t posted[LARGE_CTA];
} board;

/* In each round a thread posts a number, crosses the barrier, reads the number of its mirror image
 * in the cluster, and crosses again. It returns how many readings were wrong. */
DW_DEVICE uint32_t swap_in_cluster(board *shared, uint32_t rounds)
{
    const uint32_t thread = dw_tid().x;
    const uint32_t opposite = dw_ntid().x - 1 - thread;
    const board *peer = dw_mapa(shared, dw_cluster_nctarank() - 1 - dw_cluster_ctarank());
    uint32_t wrong = 0;
    for (uint32_t round = 0; round < rounds; round++) {
        shared->posted[thread] = round + thread;
        dw_cluster_sync();
        wrong += peer->posted[opposite] != round + opposite;
        dw_cluster_sync();
    }
    return wrong;
}

DW_DEVICE uint32_t crossings_each(void)
{
    return CROSSINGS / (dw_nctaid().x * dw_ntid().x);
}

DW_DEVICE void report(const checked_args *args, uint32_t wrong)
{
    const uint32_t thread = dw_ctaid().x * dw_ntid().x + dw_tid().x;
    args->out[thread] = thread + wrong;
}

DW_KERNEL_WITH_SHARED(bare_barriers, checked_args, args, board, shared)
{
    for (uint32_t left = crossings_each(); left > 2; left--)
        dw_cluster_sync();
    report(args, swap_in_cluster(shared, 1));
}

DW_KERNEL_WITH_SHARED(barriers_with_data, checked_args, args, board, shared)
{
    report(args, swap_in_cluster(shared, crossings_each() / 2));
}

static uint32_t none_wrong(uint32_t thread)
{
    return thread;
}

static bool time_crossing(const dw_kernel *kernel, bool checked, uint32_t ranks, uint32_t threads,
                          double *nanoseconds)
{
    checked_launch launch = {.kernel = kernel,
                             .config = dw_config(ranks, threads),
                             .words = ranks * threads,
                             .expected = none_wrong};
    launch.config.cluster.x = ranks;
    launch.config.no_check = !checked;
    double seconds = 0;
    const bool passed = time_checked(&launch, &seconds) && verdict_fits(&launch.config);
    *nanoseconds = seconds * 1e9 / CROSSINGS;
    return passed;
}

/* The nanoseconds of a crossing in either cluster. */
typedef struct costs {
    double small, large;
} costs;

static bool time_both_sizes(const dw_kernel *kernel, bool checked, costs *medians)
{
    double small[TRIALS];
    double large[TRIALS];
    for (size_t trial = 0; trial < TRIALS; trial++)
        if (!time_crossing(kernel, checked, 1, SMALL_CTA, &small[trial]) ||
            !time_crossing(kernel, checked, LARGE_RANKS, LARGE_CTA, &large[trial]))
            return false;
    *medians = (costs){median(small, TRIALS), median(large, TRIALS)};
    return true;
}

/* The unchecked ratio is the share of the caches, which the large cluster's stacks outgrow. */
static bool compare_sizes(const dw_kernel *kernel, const char *what)
{
    costs checked;
    costs unchecked;
    if (!time_both_sizes(kernel, true, &checked) || !time_both_sizes(kernel, false, &unchecked))
        return false;
    print_figure("a crossing in 1 CTA of 128", checked.small, "ns");
    print_figure("a crossing in 8 CTAs of 1,024", checked.large, "ns");
    const bool met = print_at_most(what, checked.large / checked.small, "times", 4);
    print_figure("the same ratio with --no-check", unchecked.large / unchecked.small, "times");
    return met;
}

bool bench_cluster_barrier(void)
{
    const bool bare = compare_sizes(&bare_barriers, "ratio, barriers alone");
    return compare_sizes(&barriers_with_data, "ratio, with an access between") && bare;
}

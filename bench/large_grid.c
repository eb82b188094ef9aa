/* Memory must follow the CTAs that are resident, not the grid. The barriers keep all threads of a
 * CTA alive at once, so that they cannot share one stack. */
#include "bench.h"
#include "checked_launch.h"
#include "measure.h"

#include <drywarp/drywarp.h>

enum { CTAS = 100000, THREADS = 256 };

typedef struct board {
    uint32_t posted[THREADS];
} board;

/* Every thread posts a number and reads another's. The CTA counts those that read right. */
DW_KERNEL_WITH_SHARED(swap_in_cta, checked_args, args, board, shared)
{
    const uint32_t cta = dw_ctaid().x;
    const uint32_t thread = dw_tid().x;
    const uint32_t opposite = THREADS - 1 - thread;
    shared->posted[thread] = cta + thread;
    dw_syncthreads();
    const uint32_t right = dw_syncthreads_count(shared->posted[opposite] == cta + opposite);
    if (thread == 0)
        args->out[cta] = cta + right;
}

static uint32_t all_threads_right(uint32_t cta)
{
    return cta + THREADS;
}

bool bench_large_grid(void)
{
    const checked_launch launch = {.kernel = &swap_in_cta,
                                   .config = dw_config(CTAS, THREADS),
                                   .words = CTAS,
                                   .expected = all_threads_right};
    return run_checked(&launch) && print_under("peak resident memory", peak_megabytes(), "MB", 500);
}

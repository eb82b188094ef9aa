/* A hand-written grid barrier completes only if all CTAs are resident at once. This grid fills an
 * H100: 132 multiprocessors with 2,048 threads each. */
#include "bench.h"
#include "checked_launch.h"
#include "measure.h"

#include <drywarp/drywarp.h>

enum { ALL_THREADS = 132 * 2048, THREADS = 256, CTAS = ALL_THREADS / THREADS };

typedef struct grid_board {
    uint32_t arrived;
    uint32_t posted[ALL_THREADS];
} grid_board;

/* Thread 0 stands for its CTA. The CTA barriers extend its release and acquire to the others. */
DW_DEVICE void grid_sync(grid_board *board)
{
    dw_syncthreads();
    if (dw_tid().x == 0) {
        dw_red_explicit(DW_ADD, &board->arrived, 1, DW_RELEASE, DW_SCOPE_GPU);
        while (dw_ld_acquire(&board->arrived, DW_SCOPE_GPU) < CTAS)
            dw_nanosleep(20);
    }
    dw_syncthreads();
}

/* Every thread posts its number, and then reads that of its mirror image in the grid. */
DW_KERNEL(swap_in_grid, checked_args, args)
{
    grid_board *board = (grid_board *)args->scratch;
    const uint32_t thread = dw_ctaid().x * THREADS + dw_tid().x;
    board->posted[thread] = thread + 1;
    grid_sync(board);
    args->out[thread] = board->posted[ALL_THREADS - 1 - thread];
}

static uint32_t number_of_mirror(uint32_t thread)
{
    return ALL_THREADS - thread;
}

bool bench_resident_grid(void)
{
    const checked_launch launch = {.kernel = &swap_in_grid,
                                   .config = dw_config(CTAS, THREADS),
                                   .scratch_bytes = sizeof(grid_board),
                                   .words = ALL_THREADS,
                                   .expected = number_of_mirror};
    if (!run_checked(&launch))
        return false;
    print_figure("peak resident memory", peak_megabytes(), "MB");
    return true;
}

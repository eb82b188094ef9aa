/* stmatrix to scattered rows, and movmatrix. */
#include "case.h"

enum { STORE_THREADS = 64, STORE_ROW_WORDS = 4, STORE_WAYS = 6 };

/* A thread's inputs: four registers, a shuffle of the rows (thread 0's counts), and a junk address.
 */
enum { SHUFFLE = STORE_ROW_WORDS, STORE_JUNK, STORE_INPUTS };

typedef struct store_tiles {
    alignas(16) uint32_t rows[STORE_WAYS][STORE_THREADS][STORE_ROW_WORDS];
} store_tiles;

/* Each way has a tile of its own. Lanes that give no row pass junk, except by pointer. */
DW_DEVICE void store_every_way(store_tiles *tiles, uint32_t row, const uint32_t *in)
{
    const uint32_t junk = in[STORE_JUNK];
    const uint32_t for_x1 = dw_cvta_to_shared(tiles->rows[3][row]);
    const uint32_t for_x2 = dw_cvta_to_shared(tiles->rows[4][row]);
    dw_stmatrix_x1(tiles->rows[0][row], in);
    dw_stmatrix_x2(tiles->rows[1][row], in);
    dw_stmatrix_x4(tiles->rows[2][row], in);
    dw_stmatrix_x1_trans(dw_laneid() < 8 ? for_x1 : junk, in);
    dw_stmatrix_x2_trans(dw_laneid() < 16 ? for_x2 : junk, in);
    dw_stmatrix_x4_trans(dw_cvta_to_shared(tiles->rows[5][row]), in);
}

DW_KERNEL_WITH_SHARED(stmatrix_kernel, case_args, args, store_tiles, tiles)
{
    if (dw_target_sm() < 90) {
        return;
    }
    const uint32_t self = dw_linear_tid();
    for (uint32_t i = 0; i < STORE_WAYS * STORE_ROW_WORDS; i++) {
        tiles->rows[i / STORE_ROW_WORDS][self][i % STORE_ROW_WORDS] = 0;
    }
    dw_syncthreads();
    const uint32_t shuffle = args->in[SHUFFLE];
    store_every_way(tiles, (self * (shuffle | 1) + (shuffle >> 8)) % STORE_THREADS, case_in(args));
    dw_syncthreads();
    uint32_t *out = case_out(args);
    for (uint32_t i = 0; i < STORE_WAYS * STORE_ROW_WORDS; i++) {
        out[i] = tiles->rows[i / STORE_ROW_WORDS][self][i % STORE_ROW_WORDS];
    }
}

CASE(stmatrix_scattered_rows)
{
    case_launch launch =
        case_shape(&stmatrix_kernel, 1, STORE_THREADS, STORE_INPUTS, STORE_WAYS * STORE_ROW_WORDS);
    launch.show_warp_inputs = true;
    case_run(test, "every count, plain and transposed", &launch);
}

DW_KERNEL(movmatrix_kernel, case_args, args)
{
    case_out(args)[0] = dw_movmatrix_trans(case_in(args)[0]);
}

CASE(movmatrix_transposes)
{
    case_launch launch = case_shape(&movmatrix_kernel, 1, STORE_THREADS, 1, 1);
    launch.show_warp_inputs = true;
    case_run(test, "two warps", &launch);
}

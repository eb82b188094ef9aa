/* ldmatrix: every count, plain and transposed, from scattered and repeated rows. */
#include "case.h"

enum { TILE_THREADS = 64, ROW_WORDS = 4, LDMATRIX_OUTPUTS = 2 * (1 + 2 + 4) };

/* A thread's inputs: a row of the tile, the row that it asks for, and a junk address. */
enum { WANTED_ROW = ROW_WORDS, JUNK, LDMATRIX_INPUTS };

typedef struct matrix_tile {
    alignas(16) uint32_t rows[TILE_THREADS][ROW_WORDS];
} matrix_tile;

/* Fills the tile, and returns the row that the thread asks for. */
DW_DEVICE const uint32_t *fill_tile(const case_args *args, matrix_tile *tile)
{
    const uint32_t *in = case_in(args);
    for (uint32_t i = 0; i < ROW_WORDS; i++) {
        tile->rows[dw_linear_tid()][i] = in[i];
    }
    dw_syncthreads();
    return tile->rows[in[WANTED_ROW] % TILE_THREADS];
}

/* The operands are pointers or addresses, so this cannot be a function. */
#define LOAD_EVERY_WAY(out, for_x1, for_x2, for_x4)                                                \
    do {                                                                                           \
        dw_ldmatrix_x1(&(out)[0], for_x1);                                                         \
        dw_ldmatrix_x2(&(out)[1], for_x2);                                                         \
        dw_ldmatrix_x4(&(out)[3], for_x4);                                                         \
        dw_ldmatrix_x1_trans(&(out)[7], for_x1);                                                   \
        dw_ldmatrix_x2_trans(&(out)[8], for_x2);                                                   \
        dw_ldmatrix_x4_trans(&(out)[10], for_x4);                                                  \
    } while (0)

DW_KERNEL_WITH_SHARED(ldmatrix_pointer_kernel, case_args, args, matrix_tile, tile)
{
    const uint32_t *row = fill_tile(args, tile);
    uint32_t *out = case_out(args);
    LOAD_EVERY_WAY(out, row, row, row);
}

/* In variant 1, the lanes that give no row pass junk, nearly always misaligned and out of range. */
DW_KERNEL_WITH_SHARED(ldmatrix_address_kernel, case_args, args, matrix_tile, tile)
{
    const uint32_t row = dw_cvta_to_shared(fill_tile(args, tile));
    const uint32_t unused = args->variant == 1 ? case_in(args)[JUNK] : row;
    const uint32_t for_x1 = dw_laneid() < 8 ? row : unused;
    const uint32_t for_x2 = dw_laneid() < 16 ? row : unused;
    uint32_t *out = case_out(args);
    LOAD_EVERY_WAY(out, for_x1, for_x2, row);
}

static void run_ldmatrix(case_context *test, const char *label, const dw_kernel *kernel,
                         uint32_t variant)
{
    case_launch launch = case_shape(kernel, 1, TILE_THREADS, LDMATRIX_INPUTS, LDMATRIX_OUTPUTS);
    launch.variant = variant;
    launch.show_warp_inputs = true;
    case_run(test, label, &launch);
}

CASE(ldmatrix_scattered_rows)
{
    run_ldmatrix(test, "by pointer", &ldmatrix_pointer_kernel, 0);
    run_ldmatrix(test, "by address", &ldmatrix_address_kernel, 0);
}

CASE(ldmatrix_ignores_unused_lanes)
{
    run_ldmatrix(test, "junk addresses", &ldmatrix_address_kernel, 1);
}

/* Tensor maps: boxes and swizzles. The tensor is the first 8 rows of 128 bytes of the inputs. */
#include "field.h"

enum { ROWS = 8, ROW_WORDS = 32, ROW_BYTES = 4 * ROW_WORDS, TILE_BYTES = ROWS * ROW_BYTES };

/* The sum of each row's first word. */
enum { FIRST_COLUMN = ROW_WORDS * SUM_TO(ROWS - 1) + ROWS };

typedef struct tiles {
    alignas(1024) uint32_t words[2 * ROWS * ROW_WORDS];
    dw_mbarrier full;
} tiles;

dw_status launch_with_map(const dw_kernel *kernel, dw_launch_config config, pair_args args,
                          dw_tensor_map_config tensor)
{
    dw_tensor_map map;
    const dw_status status = dw_tensor_map_encode_tiled(&map, &tensor); /* @encode */
    if (status != DW_OK) {
        return status;
    }
    const dw_status copied = dw_memcpy_to_device(map_of(&args), &map, sizeof map);
    return copied == DW_OK ? dw_launch(kernel, &config, &args) : copied;
}

static dw_tensor_map_config halves(pair_args args, uint32_t box_rows, dw_swizzle swizzle)
{
    dw_tensor_map_config tensor = dw_tensor_map_2d(DW_DATA_F16, args.in, 64, ROWS, 64, box_rows);
    tensor.swizzle = swizzle;
    return tensor;
}

static dw_status launch_tall_box(const dw_kernel *kernel, dw_launch_config config, pair_args args)
{
    const uint32_t box_rows = args.faulty ? 2 * ROWS : ROWS;
    return launch_with_map(kernel, config, args, halves(args, box_rows, DW_SWIZZLE_NONE));
}

static dw_status launch_swizzled(const dw_kernel *kernel, dw_launch_config config, pair_args args)
{
    return launch_with_map(kernel, config, args, halves(args, ROWS, DW_SWIZZLE_128));
}

static dw_status launch_too_narrow(const dw_kernel *kernel, dw_launch_config config, pair_args args)
{
    const dw_swizzle swizzle = args.faulty ? DW_SWIZZLE_64 : DW_SWIZZLE_128;
    return launch_with_map(kernel, config, args, halves(args, ROWS, swizzle));
}

DW_DEVICE void load_tile(const pair_args *args, uint32_t *tile, dw_mbarrier *full)
{
    if (dw_laneid() == 0) {
        dw_mbarrier_init(full, 1);
        dw_mbarrier_arrive_expect_tx(full, TILE_BYTES);                    /* @announce */
        dw_cp_async_bulk_tensor_to_shared(tile, map_of(args), full, 0, 0); /* @load */
    }
    dw_syncthreads();
    dw_mbarrier_wait_parity(full, 0);
}

DW_KERNEL_WITH_SHARED(read_first_column, pair_args, args, tiles, t)
{
    load_tile(args, t->words, &t->full);
    tally(args, t->words[(size_t)dw_laneid() * ROW_WORDS]);
}

/* How a reader undoes the swizzle. */
enum { BY_OFFSET, BY_ADDRESS };

DW_KERNEL_WITH_SHARED(read_swizzled_column, pair_args, args, tiles, t)
{
    uint32_t *tile = &t->words[(args->faulty ? 128U : 1024U) / 4];
    load_tile(args, tile, &t->full);
    const uint32_t *row = &tile[(size_t)dw_laneid() * ROW_WORDS];
    const size_t line = args->variant == BY_OFFSET ? dw_laneid() : dw_cvta_to_shared(row) / 128;
    tally(args, row[line % 8 * 4]);
}

/* clang-format off */
const field_bug tensor_bugs[] = {
    {"box-exceeds-announcement", .pair = {&read_first_column, .threads = ROWS,
     .launch = launch_tall_box, .results = {FIRST_COLUMN},
     .findings = "tx-mismatch @announce @load; ?deadlock"}},
    /* Row r lies in line r + 1, so the reader gets its chunk r ^ (r + 1) % 8, of four words. */
    {"swizzled-tile-misaligned", .pair = {&read_swizzled_column, BY_OFFSET, .threads = ROWS,
     .launch = launch_swizzled, .results = {FIRST_COLUMN},
     .findings = "warning swizzle-alignment @load"},
     .wrong = {FIRST_COLUMN + 4 * (1 + 3 + 1 + 7 + 1 + 3 + 1 + 7)}},
    {"swizzle-undone-by-address", .pair = {&read_swizzled_column, BY_ADDRESS, .threads = ROWS,
     .launch = launch_swizzled, .results = {FIRST_COLUMN},
     .findings = "warning swizzle-alignment @load"}},
    {"swizzle-narrower-than-row", .pair = {&read_swizzled_column, BY_OFFSET, .threads = ROWS,
     .launch = launch_too_narrow, .status = DW_ERROR_INVALID_ARGUMENT, .on_host = true,
     .results = {FIRST_COLUMN}, .findings = "invalid-argument @encode"}},
    {0},
};
/* clang-format on */

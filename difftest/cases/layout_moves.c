/* The layouts of ldmatrix, stmatrix, movmatrix and the swizzles. Each element is its own number,
 * so where it ends up shows the layout outright, and dw_layout_open's must be the same. */
#include "bulk_inputs.h"
#include "bulk_waits.h"
#include "layout_probe.h"

enum { SIDE = 8, ROW_WORDS = 4, LDMATRIX = 0, STMATRIX = 6, MOVMATRIX = 12 };

/* In the order of the kernel's variants. */
static const char *const moves[] = {"ldmatrix.x1",       "ldmatrix.x2",       "ldmatrix.x4",
                                    "ldmatrix.x1.trans", "ldmatrix.x2.trans", "ldmatrix.x4.trans",
                                    "stmatrix.x1",       "stmatrix.x2",       "stmatrix.x4",
                                    "stmatrix.x1.trans", "stmatrix.x2.trans", "stmatrix.x4.trans",
                                    "movmatrix"};

typedef struct numbered_rows {
    alignas(16) uint32_t rows[DW_WARP_SIZE][ROW_WORDS];
} numbered_rows;

DW_DEVICE void move(uint32_t variant, uint32_t *registers, uint32_t *row)
{
    switch (variant) {
    case LDMATRIX: dw_ldmatrix_x1(registers, row); break;
    case LDMATRIX + 1: dw_ldmatrix_x2(registers, row); break;
    case LDMATRIX + 2: dw_ldmatrix_x4(registers, row); break;
    case LDMATRIX + 3: dw_ldmatrix_x1_trans(registers, row); break;
    case LDMATRIX + 4: dw_ldmatrix_x2_trans(registers, row); break;
    case LDMATRIX + 5: dw_ldmatrix_x4_trans(registers, row); break;
    case STMATRIX: dw_stmatrix_x1(row, registers); break;
    case STMATRIX + 1: dw_stmatrix_x2(row, registers); break;
    case STMATRIX + 2: dw_stmatrix_x4(row, registers); break;
    case STMATRIX + 3: dw_stmatrix_x1_trans(row, registers); break;
    case STMATRIX + 4: dw_stmatrix_x2_trans(row, registers); break;
    case STMATRIX + 5: dw_stmatrix_x4_trans(row, registers); break;
    default: registers[0] = dw_movmatrix_trans(registers[0]); break;
    }
}

/* Half i of a lane's registers, and of its row, starts as 8 * lane + i. The outputs are whichever
 * of the two the instruction writes. */
DW_KERNEL_WITH_SHARED(move_numbers, case_args, args, numbered_rows, tile)
{
    if (dw_target_sm() < 90) {
        return;
    }
    uint32_t registers[ROW_WORDS];
    uint32_t *row = tile->rows[dw_laneid()];
    for (uint32_t i = 0; i < ROW_WORDS; i++) {
        registers[i] = (dw_laneid() * SIDE + 2 * i) * 0x10001U + 0x10000U;
        row[i] = registers[i];
    }
    dw_syncthreads();
    move(args->variant, registers, row);
    dw_syncthreads();
    const bool stores = args->variant >= STMATRIX && args->variant < MOVMATRIX;
    for (uint32_t i = 0; i < ROW_WORDS; i++) {
        case_out(args)[i] = stores ? row[i] : registers[i];
    }
}

static uint32_t half_at(const uint32_t *words, uint32_t index)
{
    return words[index / 2] >> index % 2 * 16 & UINT16_MAX;
}

/* `source` is movmatrix's A. */
static bool moved_as_claimed(const dw_layout *layout, const dw_layout *source,
                             const dw_layout_entry *at, const uint32_t *outputs)
{
    const uint32_t slot = at->lane * SIDE + at->element;
    const uint32_t cell = at->row * SIDE + at->col;
    const dw_layout_entry *from = dw_layout_holder(source, 0, at->row, at->col);
    switch (layout->family) {
    case DW_LAYOUT_LDMATRIX: return half_at(outputs, slot) == cell;
    case DW_LAYOUT_STMATRIX: return half_at(outputs, cell) == slot;
    default: return half_at(outputs, slot) == from->lane * SIDE + from->element;
    }
}

CASE(layout_moves)
{
    for (uint32_t variant = 0; variant < CASE_LENGTH(moves); variant++) {
        case_launch launch = case_shape(&move_numbers, 1, DW_WARP_SIZE, 0, ROW_WORDS);
        launch.variant = variant;
        const case_table table = case_compute_ptx(test, moves[variant], NULL, &launch);
        case_report(test, &table);
        const dw_layout *layout = probe_open(test, moves[variant], NULL);
        const dw_layout *source = probe_open(test, moves[variant], "A");
        const dw_layout_entry *at = NULL;
        for (size_t i = 0; table.outputs && source && (at = dw_layout_entry_at(layout, i)); i++) {
            if (!moved_as_claimed(layout, source, at, table.outputs)) {
                case_fail(test, moves[variant], "dw_layout_open gives another layout");
            }
        }
        dw_layout_close(layout);
        dw_layout_close(source);
    }
}

enum { MOST_PERIOD = 1024 };

typedef struct period_args {
    uint32_t *out;
    uint32_t bytes;
    dw_tensor_map map;
} period_args;

typedef struct swizzled_period {
    alignas(MOST_PERIOD) uint32_t words[MOST_PERIOD / sizeof(uint32_t)];
    dw_mbarrier landed;
} swizzled_period;

DW_KERNEL_WITH_SHARED(load_period, period_args, args, swizzled_period, tile)
{
    if (dw_target_sm() < 90) {
        return;
    }
    dw_mbarrier_init(&tile->landed, 1);
    dw_fence_proxy_async();
    dw_cp_async_bulk_tensor_to_shared(tile->words, &args->map, &tile->landed, 0, 0);
    await_bytes(&tile->landed, 0, args->bytes);
    for (uint32_t i = 0; i < args->bytes / sizeof(uint32_t); i++) {
        args->out[i] = tile->words[i];
    }
}

/* The shared memory that a tensor copy of numbered 16-bit elements fills. */
static const uint32_t *swizzle_numbers(case_context *test, dw_swizzle swizzle)
{
    const uint32_t bytes = dw_swizzle_period(swizzle);
    const uint32_t cols = bytes / SIDE / 2;
    uint32_t *words = case_words(test, bytes / 4);
    for (uint32_t i = 0; i < bytes / 4; i++) {
        words[i] = 2 * i * 0x10001U + 0x10000U;
    }
    const bulk_buffer matrix = bulk_upload(test, words, bytes);
    period_args args = {bulk_upload_random(test, bytes).device, bytes, {{0}}};
    dw_tensor_map_config config =
        dw_tensor_map_2d(DW_DATA_U16, matrix.device, cols, SIDE, cols, SIDE);
    config.swizzle = swizzle;
    const dw_launch_config launch = case_config(test, 1, 1);
    case_require_ok(test, "the tensor map", dw_tensor_map_encode_tiled(&args.map, &config));
    case_require_ok(test, "the copy", dw_launch(&load_period, &launch, &args));
    case_require_ok(test, "the tile", dw_memcpy_to_host(words, args.out, bytes));
    dw_free(matrix.device);
    dw_free(args.out);
    return words;
}

CASE(layout_swizzles)
{
    for (uint32_t mode = DW_SWIZZLE_NONE; mode <= DW_SWIZZLE_128; mode++) {
        const uint32_t width = dw_swizzle_width((dw_swizzle)mode);
        const char *name = case_text(test, "swizzle%u.b16", width);
        const uint32_t *tile = swizzle_numbers(test, (dw_swizzle)mode);
        const case_table table = {name, SIDE, 0, 0, width / 4, false, NULL, tile};
        case_report(test, &table);
        const dw_layout *layout = probe_open(test, name, NULL);
        const dw_layout_entry *at = NULL;
        for (size_t i = 0; (at = dw_layout_entry_at(layout, i)) != NULL; i++) {
            if (half_at(tile, at->offset / 2) != at->row * width / 2 + at->col) {
                case_fail(test, name, "dw_layout_open gives another layout");
            }
        }
        dw_layout_close(layout);
    }
}

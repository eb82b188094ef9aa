/* PTX ISA: cp.async.bulk.tensor, cp.reduce.async.bulk.tensor. Unless a variant changes it, the
 * tensor is 8 rows of 32 words, the box is all of it, and the tile is swizzled by 128 bytes. */
#include "harness/pair.h"

enum { COLUMNS = 32, ROWS = 8, BOX_BYTES = sizeof(uint32_t) * COLUMNS * ROWS };

/* clang-format off */
enum {
    /* Mistakes in the map. */
    NO_MAP, DAMAGED_MAP, OTHER_RANK, HUGE_EXTENT, INTERLEAVED, LONG_STRIDE, FREED_TENSOR, HALVES,
    /* Mistakes in the call. */
    LOCAL_MAP, ODD_CORNER, ODD_TILE, MID_PATTERN, PAST_SHARED, NEGATIVE_CORNER,
    /* Shapes with bytes that a copy leaves alone. */
    NARROW_BOX, NARROW_TENSOR, OTHER_ROWS, SHORT_ALLOCATION, HALF_BOX
};
/* clang-format on */

typedef struct tensor_args {
    pair_args pair;
    dw_tensor_map map;
} tensor_args;

typedef struct window {
    alignas(1024) uint32_t tile[2 * COLUMNS * ROWS];
    dw_mbarrier bar;
} window;

DW_HOST_DEVICE bool is_wrong(const pair_args *args, uint32_t variant)
{
    return args->faulty && args->variant == variant;
}

static void spoil_config(dw_tensor_map_config *config, uint32_t variant)
{
    switch (variant) {
    case INTERLEAVED: config->interleave = DW_INTERLEAVE_16; /* fall through */
    case OTHER_RANK:
        config->rank = 3;
        config->dims[2] = config->box[2] = 1;
        break;
    case HUGE_EXTENT: config->dims[1]++; break;
    case LONG_STRIDE: config->strides[0] = 4096; break;
    case HALVES: config->type = DW_DATA_F16; break;
    case FREED_TENSOR: {
        void *freed = dw_malloc(BOX_BYTES);
        config->base = freed;
        assert_int_equal(dw_free(freed), DW_OK);
        break;
    }
    default: break;
    }
}

/* The declared rows go far beyond the allocation, which alone is no mistake. */
static dw_tensor_map_config config_for(const pair_args *args, const uint32_t *tensor)
{
    dw_tensor_map_config config =
        dw_tensor_map_2d(DW_DATA_U32, tensor, COLUMNS, UINT64_C(1) << 31, COLUMNS, ROWS);
    config.swizzle = DW_SWIZZLE_128;
    switch (args->variant) {
    case NARROW_BOX: config.box[0] = 4; break;
    case NARROW_TENSOR: config.dims[0] = 5; break;
    case OTHER_ROWS: config.element_strides[1] = 2; break;
    case HALF_BOX: config.box[1] = ROWS / 2; break;
    default: break;
    }
    if (args->faulty) {
        spoil_config(&config, args->variant);
    }
    return config;
}

static dw_status launch_with(const dw_kernel *kernel, dw_launch_config config, pair_args args,
                             dw_tensor_map_config tensor)
{
    tensor_args all = {.pair = args};
    if (!is_wrong(&args, NO_MAP)) {
        assert_int_equal(dw_tensor_map_encode_tiled(&all.map, &tensor), DW_OK);
    }
    all.map.opaque[1] += is_wrong(&args, DAMAGED_MAP);
    return dw_launch(kernel, &config, &all);
}

static dw_status launch_on_in(const dw_kernel *kernel, dw_launch_config config, pair_args args)
{
    return launch_with(kernel, config, args, config_for(&args, args.in));
}

static dw_status launch_on_out(const dw_kernel *kernel, dw_launch_config config, pair_args args)
{
    return launch_with(kernel, config, args, config_for(&args, args.out));
}

/* One row of one word, in an allocation that ends in the middle of the chunk that is stored. */
static dw_status launch_on_short(const dw_kernel *kernel, dw_launch_config config, pair_args args)
{
    uint32_t *word = dw_malloc(sizeof *word);
    dw_tensor_map_config tensor = config_for(&args, word);
    tensor.dims[0] = 1 + args.faulty;
    tensor.dims[1] = 1;
    const dw_status status = launch_with(kernel, config, args, tensor);
    const uint32_t stored = read_word(word);
    assert_int_equal(dw_memcpy_to_device(args.out, &stored, sizeof stored), DW_OK);
    assert_int_equal(dw_free(word), DW_OK);
    return status;
}

DW_DEVICE void await_tile(window *s, uint32_t bytes)
{
    dw_mbarrier_arrive_expect_tx(&s->bar, bytes);
    dw_mbarrier_wait_parity(&s->bar, 0);
}

DW_DEVICE uint32_t *place_tile(const pair_args *args, window *s)
{
    return s->tile + (is_wrong(args, ODD_TILE)      ? 16
                      : is_wrong(args, MID_PATTERN) ? 32
                      : is_wrong(args, PAST_SHARED) ? 3 * COLUMNS * ROWS
                                                    : 0);
}

/* Row 1 begins in its second chunk. */
DW_KERNEL_WITH_SHARED(tensor_load_operands, tensor_args, args, window, s)
{
    const dw_tensor_map local = args->map;
    const dw_tensor_map *map = is_wrong(&args->pair, LOCAL_MAP) ? &local : &args->map;
    const int32_t column = is_wrong(&args->pair, ODD_CORNER) ? 2 : 0;
    uint32_t *tile = place_tile(&args->pair, s);
    dw_mbarrier_init(&s->bar, 1);
    dw_cp_async_bulk_tensor_to_shared(tile, map, &s->bar, column, 0); /* @fault */
    await_tile(s, BOX_BYTES);
    args->pair.out[0] = tile[COLUMNS + 4];
}

/* The second box starts in mid-pattern, but only to continue the first. */
DW_KERNEL_WITH_SHARED(tile_in_two_boxes, tensor_args, args, window, s)
{
    uint32_t *tile = &s->tile[args->pair.faulty ? COLUMNS : 0];
    dw_mbarrier_init(&s->bar, 1);
    for (size_t row = 0; row < ROWS; row += ROWS / 2) {
        uint32_t *box = &tile[row * COLUMNS];
        dw_cp_async_bulk_tensor_to_shared(box, &args->map, &s->bar, 0, row); /* @fault */
    }
    await_tile(s, BOX_BYTES);
    args->pair.out[0] = tile[7 * COLUMNS + 7 * 4];
}

DW_DEVICE void number_tile(window *s)
{
    for (uint32_t i = 0; i < COLUMNS * ROWS; i++) {
        s->tile[i] = i + 1;
    }
    dw_fence_proxy_async();
}

DW_DEVICE void finish_stores(void)
{
    dw_cp_async_bulk_commit_group();
    dw_cp_async_bulk_wait_group(0);
}

DW_KERNEL_WITH_SHARED(tensor_store_operands, tensor_args, args, window, s)
{
    const int32_t row = is_wrong(&args->pair, NEGATIVE_CORNER) ? -1 : 0;
    number_tile(s);
    dw_cp_async_bulk_tensor_to_global(&args->map, s->tile, 0, row); /* @fault */
    finish_stores();
}

DW_KERNEL_WITH_SHARED(tensor_reduce_operands, tensor_args, args, window, s)
{
    number_tile(s);
    dw_cp_reduce_async_bulk_tensor(DW_XOR, &args->map, s->tile, 0, 0); /* @fault */
    finish_stores();
}

/* Each writes, during a copy, a word that the copy touches or its neighbour that it does not. */
DW_KERNEL_WITH_SHARED(beside_a_load, tensor_args, args, window, s)
{
    const bool faulty = args->pair.faulty;
    uint32_t *word = &s->tile[COLUMNS + (faulty ? 4 : 0)];
    uint32_t bytes = ROWS * 16;
    if (args->pair.variant == NARROW_TENSOR) {
        word = &args->pair.in[faulty ? 4 : 5];
        bytes = BOX_BYTES;
    } else if (args->pair.variant == OTHER_ROWS) {
        word = &args->pair.in[faulty ? 2 * COLUMNS : COLUMNS];
        bytes = BOX_BYTES / 2;
    }
    dw_mbarrier_init(&s->bar, 1);
    dw_cp_async_bulk_tensor_to_shared(s->tile, &args->map, &s->bar, 0, 0); /* @copy */
    *word = 0;                                                             /* @write */
    await_tile(s, bytes);
}

/* The tensor has 5 columns, so a store moves 8. */
DW_DEVICE void store_beside(const tensor_args *args, window *s, uint32_t *row)
{
    number_tile(s);
    dw_cp_async_bulk_tensor_to_global(&args->map, s->tile, 0, 0); /* @copy */
    row[args->pair.faulty ? 7 : 8] = 0;                           /* @write */
    finish_stores();
}

DW_KERNEL_WITH_SHARED(beside_a_store, tensor_args, args, window, s)
{
    store_beside(args, s, args->pair.out);
}

DW_KERNEL_WITH_SHARED(beside_its_source, tensor_args, args, window, s)
{
    store_beside(args, s, s->tile);
}

#define LOAD(which)                                                                                \
    &tensor_load_operands, .variant = (which), .launch = launch_on_in, .seeds = 1,                 \
                           .results = {COLUMNS + 1}
#define ON_OUT(which)                                                                              \
    .variant = (which), .launch = launch_on_out, .seeds = 1, .results = {1, 2, 3, 4}
#define RACES .findings = "async-race @copy @write"

/* clang-format off */
static const pair pairs[] = {
    {LOAD(NO_MAP), .report =
     "@fault: error[tensor-map]: `cp.async.bulk.tensor` is given a map that "
     "dw_tensor_map_encode_tiled did not make"},
    {LOAD(DAMAGED_MAP), .report =
     "@fault: error[tensor-map]: `cp.async.bulk.tensor` is given a map that "
     "dw_tensor_map_encode_tiled did not make"},
    {LOAD(OTHER_RANK), .report =
     "@fault: error[tensor-map]: `cp.async.bulk.tensor` is given 2 coordinates for a map of rank 3"},
    {LOAD(HUGE_EXTENT), .report =
     "@fault: error[tensor-map]: `cp.async.bulk.tensor` is given a map whose `dims[1]` is above "
     "2^31, which only the builder takes"},
    {LOAD(INTERLEAVED), .status = DW_ERROR_LIMIT, .report =
     "@fault: error[unsupported]: `cp.async.bulk.tensor` is given an interleaved map, which is not "
     "modelled"},
    {LOAD(LONG_STRIDE), .report =
     "@fault: error[out-of-bounds]: a `cp.async.bulk.tensor` read of 28800 bytes at offset 0 of a "
     "global allocation is out of bounds"},
    {LOAD(FREED_TENSOR), .report =
     "@fault: error[use-after-free]: a `cp.async.bulk.tensor` read of 1024 bytes at offset 0 of a "
     "global allocation comes after it was freed"},
    {LOAD(LOCAL_MAP), .skip = NEEDS_NO_SANITIZER, .report =
     "@fault: error[wrong-space]: a tensor map of 128 bytes at a local variable must be an "
     "argument or in global memory"},
    {LOAD(ODD_CORNER), .report =
     "@fault: error[misaligned]: `cp.async.bulk.tensor` has the innermost coordinate 2, or 8 "
     "bytes, which is not a multiple of 16"},
    {LOAD(ODD_TILE), .report =
     "@fault: error[misaligned]: a `cp.async.bulk.tensor` write of 1024 bytes at `s.tile[16]` is "
     "not aligned to 128 bytes"},
    {LOAD(PAST_SHARED), .findings = "out-of-bounds @fault"},
    {LOAD(MID_PATTERN), .report =
     "@fault: warning[swizzle-alignment]: the swizzled tile at `s.tile[32]` is 128 bytes past a "
     "multiple of 1024, so it starts in mid-pattern\n"
     "  kernel `tensor_load_operands`, block (0,0,0), thread 0\n"
     "  help: align it to 1024 bytes, or swizzle its shared addresses and not its offsets\n"},
    {&tile_in_two_boxes, .variant = HALF_BOX, .launch = launch_on_in, .results = {7 * COLUMNS + 1},
     .findings = "warning swizzle-alignment @fault"},
    {&tensor_store_operands, ON_OUT(NEGATIVE_CORNER), .report =
     "@fault: error[out-of-bounds]: `cp.async.bulk.tensor` stores at coordinate -1 of dimension 1; "
     "only a load may start below 0"},
    {&tensor_store_operands, .variant = SHORT_ALLOCATION, .launch = launch_on_short, .results = {1},
     .report =
     "@fault: error[out-of-bounds]: a `cp.async.bulk.tensor` write of 8 bytes at offset 0 of a "
     "global allocation is out of bounds"},
    {&tensor_reduce_operands, ON_OUT(HALVES), .report =
     "@fault: error[tensor-map]: `cp.reduce.async.bulk.tensor` has no `xor` for a map of type f16"},
    {&beside_a_load, .variant = NARROW_BOX, .launch = launch_on_in, RACES},
    {&beside_a_load, .variant = NARROW_TENSOR, .launch = launch_on_in, RACES},
    {&beside_a_load, .variant = OTHER_ROWS, .launch = launch_on_in, RACES},
    {&beside_a_store, ON_OUT(NARROW_TENSOR), RACES},
    {&beside_its_source, ON_OUT(NARROW_TENSOR), RACES},
};
/* clang-format on */

ADD_PAIRS("tensor_copy", pairs)

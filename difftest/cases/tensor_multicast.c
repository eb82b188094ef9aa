/* Tensor loads across a cluster, with the map in the kernel's arguments. Each CTA multicasts a
 * slice of one swizzled tile, loads another slice for its neighbour, and reads all through
 * dw_swizzle_address. */
#include "bulk_inputs.h"
#include "bulk_waits.h"
#include "clusters.h"

enum { SLICE_RANKS = 4, SLICE_ROWS = 4, TILE_ROWS = (SLICE_RANKS + 1) * SLICE_ROWS };
enum { MATRIX_COLUMNS = 44, MATRIX_ROWS = 15, MOST_TILE_BYTES = TILE_ROWS * 128 };

/* The map is not first, so the arguments must be laid out for its alignment. */
typedef struct slice_args {
    uint32_t *out;
    dw_swizzle swizzle;
    dw_tensor_map map;
} slice_args;

typedef struct sliced_tile {
    alignas(1024) uint32_t words[MOST_TILE_BYTES / sizeof(uint32_t)];
    dw_mbarrier landed;
} sliced_tile;

DW_KERNEL_WITH_SHARED(multicast_slices, slice_args, args, sliced_tile, s)
{
    if (dw_target_sm() < 90) {
        return;
    }
    const uint32_t rank = dw_cluster_ctarank();
    const uint32_t slice_bytes = SLICE_ROWS * dw_swizzle_width(args->swizzle);
    const uint32_t tile = dw_cvta_to_shared(s->words);
    dw_prefetch_tensormap(&args->map);
    dw_mbarrier_init(&s->landed, 1);
    dw_cluster_sync();
    dw_cp_async_bulk_tensor_multicast(tile + rank * slice_bytes, &args->map, &s->landed, 0xF, 16,
                                      rank * SLICE_ROWS);
    dw_cp_async_bulk_tensor_to_shared(
        dw_mapa_shared(tile + SLICE_RANKS * slice_bytes, rank_after(1)), &args->map,
        dw_mapa(&s->landed, rank_after(1)), -4, (int32_t)rank - 2);
    await_bytes(&s->landed, 0, (SLICE_RANKS + 1) * slice_bytes);
    for (uint32_t at = 0; at < (SLICE_RANKS + 1) * slice_bytes; at += sizeof(uint32_t)) {
        args->out[(rank * MOST_TILE_BYTES + at) / sizeof(uint32_t)] =
            dw_ld_shared_u32(dw_swizzle_address(args->swizzle, tile + at));
    }
    dw_cluster_sync();
}

CASE_BULK(tensor_multicast, 3, 3)
{
    const dw_swizzle swizzle = (dw_swizzle)(DW_SWIZZLE_32 + batch);
    const bulk_buffer matrix =
        bulk_upload_random(test, sizeof(uint32_t) * MATRIX_ROWS * MATRIX_COLUMNS);
    const bulk_buffer tiles = bulk_upload_random(test, (size_t)SLICE_RANKS * MOST_TILE_BYTES);
    dw_tensor_map_config config =
        dw_tensor_map_2d(DW_DATA_F32, matrix.device, MATRIX_COLUMNS, MATRIX_ROWS,
                         dw_swizzle_width(swizzle) / sizeof(uint32_t), SLICE_ROWS);
    config.swizzle = swizzle;
    config.oob_fill = DW_OOB_FILL_NAN;
    slice_args args = {tiles.device, swizzle, {{0}}};
    if (dw_tensor_map_encode_tiled(&args.map, &config) != DW_OK) {
        case_fail(test, "the tensor map", "it is refused");
    }
    dw_launch_config launch = case_config(test, SLICE_RANKS, 1);
    launch.cluster.x = SLICE_RANKS;
    case_require_ok(test, "the slices", dw_launch(&multicast_slices, &launch, &args));
    bulk_report(test, "tiles", tiles);
    dw_free(matrix.device);
}

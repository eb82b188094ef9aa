#include "maps.h"

#include "random.h"

enum { ROW_BYTES = 128, BOX_ROWS = FUZZ_BOX_TILES * FUZZ_TILE_BYTES / ROW_BYTES };

static void draw_outer_dimensions(dice *d, dw_tensor_map_config *map)
{
    /* For each rank, extents whose product is the rows that a map covers. */
    static const uint8_t extents[DW_TENSOR_MAX_RANK][DW_TENSOR_MAX_RANK - 1] = {
        {0}, {16}, {4, 4}, {4, 2, 2}, {2, 2, 2, 2}};
    uint32_t stride = ROW_BYTES;
    uint32_t rows_left = BOX_ROWS;
    for (uint32_t i = 1; i < map->rank; i++) {
        const uint32_t extent = extents[map->rank - 1][i - 1];
        map->dims[i] = extent - below(d, extent / 2);
        map->strides[i - 1] = stride;
        map->box[i] = 1 + below(d, rows_left < extent + 1 ? rows_left : extent + 1);
        map->element_strides[i] = one_in(d, 4) ? 2 : 1;
        stride *= extent;
        rows_left /= map->box[i];
    }
}

dw_tensor_map_config fuzz_map(const fuzz_setting *setting, uint32_t index)
{
    dice d = {fuzz_scramble(setting->seed) + index, 0};
    dw_tensor_map_config map = {0};
    map.type = (dw_data_type)below(&d, DW_DATA_TF32_FTZ + 1);
    map.rank = 1 + below(&d, DW_TENSOR_MAX_RANK);
    map.swizzle = (dw_swizzle)below(&d, 4);
    const uint32_t size = dw_data_type_bytes(map.type);
    const uint32_t widest =
        map.swizzle == DW_SWIZZLE_NONE ? ROW_BYTES : dw_swizzle_width(map.swizzle);
    map.dims[0] = ROW_BYTES / size - below(&d, ROW_BYTES / size / 2);
    map.box[0] = (one_in(&d, 2) ? widest : 16 * (1 + below(&d, widest / 16))) / size;
    map.oob_fill = map.type >= DW_DATA_F16 && one_in(&d, 3) ? DW_OOB_FILL_NAN : DW_OOB_FILL_ZERO;
    draw_outer_dimensions(&d, &map);
    return map;
}

uint32_t fuzz_box_bytes(const dw_tensor_map_config *map)
{
    uint32_t bytes = map->box[0] * dw_data_type_bytes(map->type);
    for (uint32_t i = 1; i < map->rank; i++) {
        bytes *= (map->box[i] + map->element_strides[i] - 1) / map->element_strides[i];
    }
    return bytes;
}

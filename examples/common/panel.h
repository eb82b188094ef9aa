/* Panels, the unit in which the Hopper examples move and multiply matrices: 64 by 64 f16 values in
 * shared memory. A row is 128 bytes, which suits the widest swizzle. TMA applies that swizzle when
 * it loads a panel, and wgmma and a TMA store undo it, so only write_panel has to know it. */
#ifndef EXAMPLES_PANEL_H
#define EXAMPLES_PANEL_H

#include <drywarp/drywarp.h>

enum {
    PANEL = 64,
    PANEL_ROW_BYTES = 128,
    SLICE = 16,                 /* how far one wgmma goes along k */
    SLICES = PANEL / SLICE,     /* wgmma to a panel */
    PANEL_SUMS = PANEL / 2,     /* a thread's share of a panel of accumulators */
    SLICE_SUMS = SLICE / 2,     /* and of 16 columns of it */
    SLICE_REGISTERS = SLICE / 4 /* the same as pairs of f16 */
};

/* The swizzle acts on addresses, and repeats every 8 rows. A panel must start where it does. */
typedef struct panel {
    alignas(8 * PANEL_ROW_BYTES) uint16_t values[PANEL * PANEL];
} panel;

/* Describes a row-major matrix in device memory, of which each tensor copy moves one panel. A load
 * fills what lies outside the matrix with zeros, and a store leaves it out. */
static inline bool map_panels(dw_tensor_map *map, const uint16_t *matrix, uint32_t rows,
                              uint32_t columns)
{
    dw_tensor_map_config config =
        dw_tensor_map_2d(DW_DATA_F16, matrix, columns, rows, PANEL, PANEL);
    config.swizzle = DW_SWIZZLE_128;
    return dw_tensor_map_encode_tiled(map, &config) == DW_OK;
}

DW_DEVICE uint32_t panels_in(uint32_t length)
{
    return (length + PANEL - 1) / PANEL;
}

DW_DEVICE uint32_t warpgroup(void)
{
    return dw_linear_tid() / DW_WARPGROUP_SIZE;
}

DW_DEVICE bool leads_warpgroup(void)
{
    return dw_linear_tid() % DW_WARPGROUP_SIZE == 0;
}

/* A wgmma operand for which k runs along the panel's rows. */
DW_DEVICE uint64_t slice_of_columns(const panel *tile, size_t slice)
{
    return dw_wgmma_descriptor(&tile->values[slice * SLICE], 0, 8 * PANEL_ROW_BYTES,
                               DW_SWIZZLE_128);
}

/* One for which k runs down the columns, so that wgmma must transpose it. Beyond column 63 it goes
 * on in the next panel. */
DW_DEVICE uint64_t slice_of_rows(const panel *tile, size_t slice)
{
    return dw_wgmma_descriptor(&tile->values[slice * SLICE * PANEL], sizeof(panel),
                               8 * PANEL_ROW_BYTES, DW_SWIZZLE_128);
}

/* Rounds 16 columns of accumulators to f16. No value has to change threads: this is the layout
 * that stmatrix takes, and that wgmma takes for an A in registers. */
DW_DEVICE void pack_slice(uint32_t pairs[SLICE_REGISTERS], const float sums[SLICE_SUMS])
{
    for (size_t i = 0; i < SLICE_REGISTERS; i++)
        pairs[i] = dw_cvt_f16x2_f32(sums[2 * i + 1], sums[2 * i]);
}

/* Each warp of the warpgroup writes its 16 rows. Lanes 0 to 15 point at the left half of a slice's
 * rows, and lanes 16 to 31 at the right half. */
DW_DEVICE void write_panel(panel *tile, const float sums[PANEL_SUMS])
{
    const uint32_t row = dw_warpid() % 4 * 16 + dw_laneid() % 16;
    for (size_t slice = 0; slice < SLICES; slice++) {
        const uint32_t column = (uint32_t)slice * SLICE + dw_laneid() / 16 * 8;
        const uint32_t offset = row * PANEL_ROW_BYTES + column * 2;
        uint32_t pairs[SLICE_REGISTERS];
        pack_slice(pairs, &sums[slice * SLICE_SUMS]);
        dw_stmatrix_x4(&tile->values[dw_swizzle_address(DW_SWIZZLE_128, offset) / 2], pairs);
    }
}

#endif

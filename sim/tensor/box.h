/* The shape of one bulk copy: rows, which lie in a tile of shared memory at one end, and anywhere
 * at the far end. A copy with no tensor is a box of one row.
 *
 * As measured: rows are packed in the tile, unless they are swizzled, when each takes the swizzle's
 * whole width; and dimension 0's element stride does nothing. */
#ifndef DRYWARP_TENSOR_BOX_H
#define DRYWARP_TENSOR_BOX_H

#include "tensor/tensor_map.h"

enum { DW_CHUNK_BYTES = 16, DW_MOST_ROW_BYTES = 256 * 8 };

/* Axis 0 counts bytes, and the others rows. */
typedef struct dw_box_axis {
    uint32_t count;
    uint32_t first; /* the first that lies inside the tensor, and how many do */
    uint32_t inside;
    uint64_t step; /* in bytes at the far end */
} dw_box_axis;

typedef struct dw_box {
    uint64_t origin; /* the far address of the first byte inside the tensor */
    dw_box_axis axes[DW_TENSOR_MAX_RANK];
    uint32_t rank;
    uint32_t rows;
    uint32_t pitch; /* between rows in the tile */
    dw_swizzle swizzle;
} dw_box;

dw_box dw_box_of_bytes(uint64_t address, uint32_t bytes);

/* No dimension may exceed 2^31. Addresses wrap round, which some kernels count on. */
dw_box dw_box_at(const dw_tensor *tensor, const int32_t corner[DW_TENSOR_MAX_RANK]);

/* All its bytes, inside the tensor or not. */
static inline uint64_t dw_box_bytes(const dw_box *box)
{
    return (uint64_t)box->rows * box->axes[0].count;
}

/* From the origin to the last byte inside the tensor; 0 if there is none. */
uint64_t dw_box_far_span(const dw_box *box);

/* From a tile at this shared address, which is aligned to 128 if it is swizzled, to its last byte.
 */
uint64_t dw_box_tile_span(const dw_box *box, uint32_t address);

/* The far address of a row's first byte inside the tensor, or NULL if it has none. */
static inline uint8_t *dw_box_far_row(const dw_box *box, uint32_t row)
{
    uint64_t address = box->origin;
    for (uint32_t i = 1; i < box->rank; i++) {
        const dw_box_axis *axis = &box->axes[i];
        const uint32_t place = (i + 1 < box->rank ? row % axis->count : row) - axis->first;
        if (place >= axis->inside) {
            return NULL;
        }
        address += place * axis->step;
        row = i + 1 < box->rank ? row / axis->count : 0;
    }
    return box->axes[0].inside == 0 ? NULL : (uint8_t *)(uintptr_t)address;
}

/* Where a byte of a row lies in a tile at this shared address. */
static inline uint32_t dw_box_tile_offset(const dw_box *box, uint32_t address, uint32_t row,
                                          uint32_t byte)
{
    return dw_swizzle_address(box->swizzle, address + row * box->pitch + byte) - address;
}

#endif

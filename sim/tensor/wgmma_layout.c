#include "tensor/wgmma_layout.h"

#include <limits.h>
#include <string.h>

enum { BASE_OFFSET_UNIT = 128, TRANSPOSED_ELEMENT_BYTES = 2 };

static uint32_t field_bytes(uint64_t descriptor, uint32_t shift)
{
    return (uint32_t)(descriptor >> shift & DW_DESCRIPTOR_FIELD) * DW_DESCRIPTOR_UNIT;
}

dw_wgmma_matrix dw_wgmma_matrix_of(uint64_t descriptor, bool transposed)
{
    static const dw_swizzle swizzles[] = {DW_SWIZZLE_NONE, DW_SWIZZLE_128, DW_SWIZZLE_64,
                                          DW_SWIZZLE_32};
    return (dw_wgmma_matrix){.start = field_bytes(descriptor, 0),
                             .leading = field_bytes(descriptor, DW_DESCRIPTOR_LEADING_SHIFT),
                             .stride = field_bytes(descriptor, DW_DESCRIPTOR_STRIDE_SHIFT),
                             .base_offset = descriptor >> DW_DESCRIPTOR_BASE_OFFSET_SHIFT &
                                            DW_DESCRIPTOR_BASE_OFFSET_FIELD,
                             .swizzle = swizzles[descriptor >> DW_DESCRIPTOR_SWIZZLE_SHIFT],
                             .transposed = transposed};
}

static inline uint32_t unswizzled_offset(const dw_wgmma_matrix *matrix, uint32_t panel,
                                         uint32_t chunk)
{
    const uint32_t width = dw_swizzle_width(matrix->swizzle);
    const bool plain = matrix->swizzle == DW_SWIZZLE_NONE;
    if (!matrix->transposed) {
        return panel * matrix->stride + chunk / 2 * width +
               chunk % 2 * (plain ? matrix->leading : DW_CHUNK_BYTES);
    }
    const uint32_t across = panel * DW_CHUNK_BYTES;
    const uint32_t next_run = plain ? matrix->stride : matrix->leading;
    const uint32_t next_eight_k = plain ? matrix->leading : matrix->stride;
    return across / width * next_run + across % width + chunk % 8 * width +
           chunk / 8 * next_eight_k;
}

static inline uint32_t chunk_offset(const dw_wgmma_matrix *matrix, uint32_t panel, uint32_t chunk)
{
    const uint32_t origin = matrix->base_offset * BASE_OFFSET_UNIT;
    const uint32_t offset = matrix->start + unswizzled_offset(matrix, panel, chunk);
    return dw_swizzle_address(matrix->swizzle, offset - origin) + origin;
}

void dw_wgmma_locate_panel(const dw_wgmma_matrix *matrix, uint32_t panel,
                           uint32_t offsets[DW_PANEL_CHUNKS])
{
    for (uint32_t chunk = 0; chunk < DW_PANEL_CHUNKS; chunk++) {
        offsets[chunk] = chunk_offset(matrix, panel, chunk);
    }
}

uint32_t dw_wgmma_locate_element(const dw_wgmma_matrix *matrix, uint32_t line, uint32_t k,
                                 uint32_t bits)
{
    const uint32_t chunk_bits = DW_CHUNK_BYTES * CHAR_BIT;
    const uint32_t in_panel = line % DW_PANEL_LINES;
    const uint32_t at = matrix->transposed ? k * chunk_bits + in_panel * bits
                                           : in_panel * 2 * chunk_bits + k * bits;
    return chunk_offset(matrix, line / DW_PANEL_LINES, at / chunk_bits) * CHAR_BIT +
           at % chunk_bits;
}

void dw_wgmma_read_panel(const dw_wgmma_matrix *matrix, uint32_t panel, const uint8_t *window,
                         dw_line lines[DW_PANEL_LINES])
{
    uint32_t offsets[DW_PANEL_CHUNKS];
    dw_wgmma_locate_panel(matrix, panel, offsets);
    for (size_t chunk = 0; chunk < DW_PANEL_CHUNKS; chunk++) {
        const uint8_t *from = window + offsets[chunk];
        if (!matrix->transposed) {
            memcpy((uint8_t *)lines + chunk * DW_CHUNK_BYTES, from, DW_CHUNK_BYTES);
            continue;
        }
        for (size_t line = 0; line < DW_PANEL_LINES; line++) {
            memcpy((uint8_t *)&lines[line] + chunk * TRANSPOSED_ELEMENT_BYTES,
                   from + line * TRANSPOSED_ELEMENT_BYTES, TRANSPOSED_ELEMENT_BYTES);
        }
    }
}

bool dw_wgmma_overruns_rows(const dw_wgmma_matrix *matrix, uint32_t lines)
{
    const uint32_t width = dw_swizzle_width(matrix->swizzle);
    const uint32_t into_row = matrix->start % width;
    const size_t run =
        matrix->transposed ? (size_t)lines * TRANSPOSED_ELEMENT_BYTES : sizeof(dw_line);
    return into_row != 0 && into_row + run > width;
}

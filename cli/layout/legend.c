#include "layout/legend.h"

#include "tensor/banks.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>

enum { CHUNK_BYTES = 16, QUAD = 4 };

label label_of(const char *format, ...)
{
    label result;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(result.text, sizeof result.text, format, arguments);
    va_end(arguments);
    return result;
}

label run_of(uint32_t first, uint32_t count)
{
    return count == 1 ? label_of("%u", first) : label_of("%u-%u", first, first + count - 1);
}

label element_name(const dw_layout *layout, uint32_t first, uint32_t count)
{
    const int letter = layout->operand[0] == 'R' ? 'e' : tolower(layout->operand[0]);
    return label_of("%c%s", letter, run_of(first, count).text);
}

label heading_of(const dw_layout *layout)
{
    const char operand = layout->operand[0];
    const label size = label_of("%u x %u %s", layout->rows, layout->cols, layout->type);
    if (layout->family == DW_LAYOUT_SWIZZLE)
        return label_of("One period: %s", size.text);
    if (layout->k == 0)
        return label_of("%c: %s", operand, size.text);
    return label_of("%c: %s, %c by %c", operand, size.text, operand == 'B' ? 'k' : 'm',
                    operand == 'A' ? 'k' : 'n');
}

label storage_of(const dw_layout *layout)
{
    if (layout->lanes != 0)
        return label_of("each of %u lanes holds %s in %u register%s", layout->lanes,
                        element_name(layout, 0, layout->elements).text, layout->registers,
                        layout->registers == 1 ? "" : "s");
    if (layout->family == DW_LAYOUT_SWIZZLE)
        return label_of("%u bytes of shared memory", layout->bytes);
    const char *major = !layout->transposed ? "K" : layout->operand[0] == 'A' ? "M" : "N";
    if (layout->swizzle == DW_SWIZZLE_NONE)
        return label_of("in shared memory, %s-major, no swizzle", major);
    return label_of("in shared memory, %s-major, %u-byte swizzle", major,
                    dw_swizzle_width(layout->swizzle));
}

label remark_on(const dw_layout *layout)
{
    switch (layout->family) {
    case DW_LAYOUT_LDMATRIX:
    case DW_LAYOUT_STMATRIX:
        return label_of("Lane r gives the address of row r%s.",
                        layout->registers > 1 ? ". Register j has rows 8j to 8j + 7" : "");
    case DW_LAYOUT_MOVMATRIX: return label_of("Rows and columns are the source's.");
    case DW_LAYOUT_SWIZZLE: return label_of("Offsets count from a multiple of %u.", layout->bytes);
    default: break;
    }
    if (layout->lanes == 0)
        return label_of("Descriptor: leading offset %u, stride offset %u.", layout->leading_bytes,
                        layout->stride_bytes);
    return label_of("%s", layout->products > 1 ? "Four products: lanes 4p to 4p + 3 and 4p + 16 to "
                                                 "4p + 19 compute product p."
                                               : "");
}

block_shape block_of(const dw_layout *layout)
{
    const uint32_t count = layout->lanes != 0 ? layout->elements / layout->registers
                                              : CHUNK_BYTES * 8 / layout->element_bits;
    const bool goes_down = dw_layout_entry_at(layout, 1)->row != 0;
    return goes_down ? (block_shape){count, 1} : (block_shape){1, count};
}

uint32_t color_of(const dw_layout *layout, const dw_layout_entry *entry)
{
    /* Okabe and Ito's, which stay apart under the common kinds of colour blindness. */
    static const uint32_t hues[] = {0xE69F00, 0x56B4E9, 0x009E73, 0xF0E442,
                                    0x0072B2, 0xD55E00, 0xCC79A7, 0x777777};
    const uint32_t unit =
        layout->lanes != 0 ? entry->lane % DW_WARP_SIZE : dw_bank_of(entry->offset);
    const uint32_t percent = layout->lanes != 0 ? 64 - 13 * (unit % QUAD) : 50;
    uint32_t color = 0;
    for (uint32_t shift = 0; shift < 24; shift += 8)
        color |= (255 - (255 - (hues[unit / QUAD] >> shift & 255)) * percent / 100) << shift;
    return color;
}

/* Reading little-endian fields from bytes that may be cut short or corrupt. */
#ifndef DW_CUDART_BINARY_BYTES_H
#define DW_CUDART_BINARY_BYTES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct dw_bytes {
    const uint8_t *start;
    size_t count;
} dw_bytes;

static inline bool dw_bytes_hold(dw_bytes all, uint64_t offset, uint64_t count)
{
    return offset <= all.count && count <= all.count - offset;
}

/* Empty if it is not all there. */
static inline dw_bytes dw_bytes_part(dw_bytes all, uint64_t offset, uint64_t count)
{
    return count > 0 && dw_bytes_hold(all, offset, count) ? (dw_bytes){all.start + offset, count}
                                                          : (dw_bytes){NULL, 0};
}

static inline dw_bytes dw_bytes_after(dw_bytes all, uint64_t offset)
{
    return dw_bytes_part(all, offset, all.count - offset);
}

/* Zero if it is not all there. */
static inline uint64_t dw_bytes_number(dw_bytes all, uint64_t offset, uint32_t width)
{
    const dw_bytes field = dw_bytes_part(all, offset, width);
    uint64_t number = 0;
    for (size_t i = field.start != NULL ? field.count : 0; i > 0; i--) {
        number = number << 8 | field.start[i - 1];
    }
    return number;
}

#endif

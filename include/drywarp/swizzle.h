/* The swizzles of shared memory that tensor copies and wgmma apply. PTX ISA: Swizzling Modes.
 *
 * A swizzle of width W permutes the 16-byte chunks within each W bytes, by the 128-byte line that
 * they lie in. It acts on the shared address, not on the offset in a tile: the two agree only if
 * the tile is aligned to the pattern's period. These functions serve kernels and host code. */
#ifndef DRYWARP_SWIZZLE_H
#define DRYWARP_SWIZZLE_H

#include <drywarp/types.h>

typedef enum dw_swizzle {
    DW_SWIZZLE_NONE = 0,
    DW_SWIZZLE_32 = 1,
    DW_SWIZZLE_64 = 2,
    DW_SWIZZLE_128 = 3
} dw_swizzle;

/* The width in bytes: 32, 64 or 128, and 16 with no swizzle. */
DW_INLINE uint32_t dw_swizzle_width(dw_swizzle swizzle)
{
    return 16U << (uint32_t)swizzle;
}

/* The bytes after which the pattern repeats: 256, 512 or 1024, and 128 with no swizzle. */
DW_INLINE uint32_t dw_swizzle_period(dw_swizzle swizzle)
{
    return 8U * dw_swizzle_width(swizzle);
}

/* Where the byte that would lie at `address` does lie. `address` is a 32-bit shared address, or an
 * offset from a multiple of the period. The function is its own inverse. */
DW_INLINE uint32_t dw_swizzle_address(dw_swizzle swizzle, uint32_t address)
{
    return address ^ ((address >> 3) & (dw_swizzle_width(swizzle) - 16U));
}

#endif

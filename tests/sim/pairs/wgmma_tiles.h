/* The operands of the wgmma pairs: all ones, so that each wgmma adds 16 to every accumulator. */
#ifndef TESTS_SIM_WGMMA_TILES_H
#define TESTS_SIM_WGMMA_TILES_H

#include "pairs/scratch.h"

enum { ONES = 0x3C003C00, TILE_WORDS = 512, GROUP = DW_WARPGROUP_SIZE };

#define F16 DW_WGMMA_F32_F16

typedef struct tiles {
    alignas(1024) dw_mbarrier bar;
    alignas(1024) uint32_t ones[TILE_WORDS];
} tiles;

/* Returns a descriptor of the 64 lines that end with shared memory. */
DW_DEVICE uint64_t fill_tiles(tiles *s)
{
    if (dw_linear_tid() == 0) {
        dw_mbarrier_init(&s->bar, 1); /* @tiles_init */
    }
    for (uint32_t i = dw_linear_tid(); i < TILE_WORDS; i += dw_ntid().x) {
        s->ones[i] = ONES;
    }
    dw_fence_proxy_async();
    dw_syncthreads();
    return dw_wgmma_descriptor(s->ones, 128, 256, DW_SWIZZLE_NONE);
}

DW_DEVICE void finish_wgmma(void)
{
    dw_wgmma_commit_group();
    dw_wgmma_wait_group(0);
}

/* Only one thread reports, which keeps the launch's order of atomics out of its verdict. */
DW_DEVICE void report(const pair_args *args, float value)
{
    if (dw_linear_tid() == GROUP - 1) {
        args->out[0] = (uint32_t)value;
    }
}

#endif

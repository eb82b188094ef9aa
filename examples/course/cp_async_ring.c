/* Lesson 3, first half: a ring that all threads fill with cp.async, and all threads read. */
#include "ring.h"

typedef struct cp_async_ring {
    uint32_t stage[STAGES][TILE];
} cp_async_ring;

DW_DEVICE void fetch(cp_async_ring *ring, const ring_data *data, uint32_t tile)
{
    const uint32_t thread = dw_tid().x;
    if (tile < TILES)
        dw_cp_async_ca(&ring->stage[tile % STAGES][thread], &data->tiles[tile][thread], 4);
    dw_cp_async_commit_group();
}

DW_KERNEL_WITH_SHARED(sum_with_cp_async, lesson_args, args, cp_async_ring, ring)
{
    ring_data *data = (ring_data *)args->data;
    const uint32_t thread = dw_tid().x;
    for (uint32_t tile = 0; tile < STAGES - 1; tile++)
        fetch(ring, data, tile);

    for (uint32_t tile = 0; tile < TILES; tile++) {
        dw_cp_async_wait_group(STAGES - 2);
        dw_syncthreads();
        fetch(ring, data, tile + STAGES - 1);
        data->sums[thread] += ring->stage[tile % STAGES][TILE - 1 - thread];
    }
}

const lesson cp_async_ring_lesson = {&sum_with_cp_async, 1,         TILE, sizeof(ring_data),
                                     prepare_ring,       check_ring};

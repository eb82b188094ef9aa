/* Lesson 3, second half: a ring that one thread fills through the TMA unit, and two warps read. */
#include "ring.h"

enum { CONSUMERS = TILE, PRODUCER = CONSUMERS };

typedef struct tma_ring {
    alignas(16) uint32_t stage[STAGES][TILE];
    dw_mbarrier full[STAGES];  /* one arrival, and a tile's bytes */
    dw_mbarrier empty[STAGES]; /* an arrival from each consumer */
} tma_ring;

DW_DEVICE void produce(tma_ring *ring, const ring_data *data)
{
    const uint32_t bytes = sizeof data->tiles[0];
    for (uint32_t tile = 0; tile < TILES; tile++) {
        const uint32_t s = tile % STAGES;
        const uint32_t lap = tile / STAGES;
        dw_mbarrier_wait_parity(&ring->empty[s], (lap + 1) % 2);
        dw_fence_proxy_async();
        dw_mbarrier_arrive_expect_tx(&ring->full[s], bytes);
        dw_cp_async_bulk_to_shared(ring->stage[s], data->tiles[tile], bytes, &ring->full[s]);
    }
}

DW_DEVICE void consume(tma_ring *ring, ring_data *data, uint32_t thread)
{
    for (uint32_t tile = 0; tile < TILES; tile++) {
        const uint32_t s = tile % STAGES;
        const uint32_t lap = tile / STAGES;
        dw_mbarrier_wait_parity(&ring->full[s], lap % 2);
        data->sums[thread] += ring->stage[s][TILE - 1 - thread];
        dw_mbarrier_arrive(&ring->empty[s]);
    }
}

DW_KERNEL_WITH_SHARED(sum_with_tma, lesson_args, args, tma_ring, ring)
{
    const uint32_t thread = dw_tid().x;
    if (thread == PRODUCER) {
        for (uint32_t s = 0; s < STAGES; s++) {
            dw_mbarrier_init(&ring->full[s], 1);
            dw_mbarrier_init(&ring->empty[s], CONSUMERS);
        }
    }
    dw_syncthreads();

    if (thread == PRODUCER)
        produce(ring, (ring_data *)args->data);
    else if (thread < CONSUMERS)
        consume(ring, (ring_data *)args->data, thread);
}

const lesson tma_ring_lesson = {
    &sum_with_tma, 1, CONSUMERS + DW_WARP_SIZE, sizeof(ring_data), prepare_ring, check_ring};

/* A warp-specialised, persistent GEMM, built as Hopper's fast ones are.
 *
 * A cluster of two CTAs stays resident and works through tiles of C, 256 by 128 each. Each CTA has
 * a producer warpgroup, which feeds a ring of stages with TMA, and two consumer warpgroups, which
 * each compute 64 of the tile's rows with wgmma. Both CTAs need the same columns of B, so each
 * loads half of them and multicasts it. That ties their rings together:
 *
 *     producer:  wait for `empty`,  announce the bytes on `full`,  start the loads
 *     consumer:  wait for `full`,   start the wgmma,               free the stage before, in both
 *
 * The ring runs on from tile to tile, so the next tile's loads overlap this one's epilogue. */
#include "../common/panel.h"
#include "../common/program.h"
#include "hopper_gemm.h"

enum {
    STAGES = 3,
    RANKS = 2,     /* CTAs in a cluster */
    CONSUMERS = 2, /* warpgroups 0 and 1 */
    PRODUCER = 2,  /* the warpgroup after them */
    TILE_ROWS = RANKS * CONSUMERS * PANEL,
    TILE_COLUMNS = RANKS * PANEL,
    SUMS = RANKS * PANEL_SUMS,
};

/* Registers for each thread. The producer gives up what the consumers take. */
enum { LAUNCH_REGISTERS = 168, PRODUCER_REGISTERS = 40, CONSUMER_REGISTERS = 232 };

typedef struct hopper_gemm_args {
    dw_tensor_map a, b, c;
    gemm_shape shape;
} hopper_gemm_args;

typedef struct stage {
    panel a[CONSUMERS];
    panel b[RANKS]; /* each comes from the CTA of that rank */
} stage;

typedef struct pipeline {
    stage stages[STAGES];
    panel c[CONSUMERS][RANKS]; /* results on their way out */
    dw_mbarrier full[STAGES];  /* the stage's bytes have landed */
    dw_mbarrier empty[STAGES]; /* every consumer warp of the cluster has read its stage */
} pipeline;

/* The corner of this CTA's part of a tile. */
typedef struct corner {
    uint32_t top, left;
} corner;

DW_DEVICE uint32_t tiles_across(gemm_shape shape)
{
    return (shape.n + TILE_COLUMNS - 1) / TILE_COLUMNS;
}

DW_DEVICE uint32_t tile_count(gemm_shape shape)
{
    return (shape.m + TILE_ROWS - 1) / TILE_ROWS * tiles_across(shape);
}

DW_DEVICE corner corner_of(gemm_shape shape, uint32_t tile)
{
    const uint32_t top = tile / tiles_across(shape) * TILE_ROWS;
    const corner at = {top + dw_cluster_ctarank() * CONSUMERS * PANEL,
                       tile % tiles_across(shape) * TILE_COLUMNS};
    return at;
}

DW_DEVICE void fill_stage(const hopper_gemm_args *args, pipeline *ring, uint32_t step, corner at,
                          uint32_t k)
{
    const uint32_t rank = dw_cluster_ctarank();
    stage *tiles = &ring->stages[step % STAGES];
    dw_mbarrier *full = &ring->full[step % STAGES];

    /* The multicast overwrites the peer's stage too, so its consumers arrive here as well. The
     * flipped parity waits for the previous lap, and lets the first lap through. */
    const uint32_t parity = dw_mbarrier_ring_parity(step, STAGES) ^ 1;
    dw_mbarrier *empty = &ring->empty[step % STAGES];
    dw_mbarrier_wait_parity_explicit(empty, parity, DW_ACQUIRE, DW_SCOPE_CLUSTER);

    /* A whole stage is due: the peer's panel counts, and so do the zeros beyond a ragged edge. The
     * peer's bytes may come first; the phase cannot complete until this arrival. */
    dw_mbarrier_arrive_expect_tx(full, sizeof(stage));
    for (uint32_t i = 0; i < CONSUMERS; i++)
        dw_cp_async_bulk_tensor_to_shared(&tiles->a[i], &args->a, full, k, at.top + i * PANEL);
    const uint32_t left = at.left + rank * PANEL;
    dw_cp_async_bulk_tensor_multicast(&tiles->b[rank], &args->b, full, (1 << RANKS) - 1, left, k);
}

/* One thread does all of this. */
DW_DEVICE void produce(const hopper_gemm_args *args, pipeline *ring)
{
    const gemm_shape shape = args->shape;
    uint32_t step = 0;
    for (uint32_t tile = dw_clusterid().x; tile < tile_count(shape); tile += dw_nclusterid().x)
        for (uint32_t k = 0; k < shape.k; k += PANEL)
            fill_stage(args, ring, step++, corner_of(shape, tile), k);
}

/* Starts one stage's products, as one group. The first of a tile discards the old sums. */
DW_DEVICE void start_products(float sums[SUMS], const stage *tiles, bool first)
{
    const panel *a = &tiles->a[warpgroup()];
    /* wgmma reaches the registers by a path of its own, and must not overtake their last use. */
    dw_wgmma_pin(sums, SUMS);
    dw_wgmma_fence();
    for (uint32_t slice = 0; slice < SLICES; slice++)
        dw_wgmma_ss_explicit(DW_WGMMA_F32_F16, TILE_COLUMNS, sums, slice_of_columns(a, slice),
                             slice_of_rows(tiles->b, slice), !first || slice > 0,
                             DW_WGMMA_TRANSPOSE_B);
    dw_wgmma_commit_group();
}

/* A wgmma wait speaks only for its own warp, so every warp arrives: lane r in the CTA of rank r.
 * No proxy fence is needed, since wgmma and TMA are both in the async proxy. */
DW_DEVICE void free_stage(pipeline *ring, uint32_t step)
{
    if (dw_laneid() < RANKS) {
        const uint32_t empty = dw_mapa_shared(&ring->empty[step % STAGES], dw_laneid());
        dw_mbarrier_arrive_remote_explicit(empty, 1, DW_RELEASE, DW_SCOPE_CLUSTER);
    }
}

DW_DEVICE void multiply_tile(float sums[SUMS], pipeline *ring, uint32_t first, uint32_t end)
{
    uint32_t step = first;
    do {
        /* Part of the stage comes from the peer, hence the scope. */
        dw_mbarrier *full = &ring->full[step % STAGES];
        const uint32_t parity = dw_mbarrier_ring_parity(step, STAGES);
        dw_mbarrier_wait_parity_explicit(full, parity, DW_ACQUIRE, DW_SCOPE_CLUSTER);
        start_products(sums, &ring->stages[step % STAGES], step == first);

        /* This step's group stays in flight and keeps the tensor cores busy. Only the one before
         * it has surely finished, so only that one's stage can go. */
        dw_wgmma_wait_group(1);
        if (step > first)
            free_stage(ring, step - 1);
    } while (++step < end);
    dw_wgmma_wait_group(0); /* now the sums may be read */
    dw_wgmma_pin(sums, SUMS);
    free_stage(ring, end - 1);
}

DW_DEVICE void store_tile(const hopper_gemm_args *args, panel out[RANKS], const float sums[SUMS],
                          corner at)
{
    const uint32_t own_barrier = 1 + warpgroup();
    const uint32_t top = at.top + warpgroup() * PANEL;

    /* The last tile's store may still be reading `out`. Only its issuer can wait for it. */
    if (leads_warpgroup())
        dw_cp_async_bulk_wait_group_read(0);
    dw_bar_sync(own_barrier, DW_WARPGROUP_SIZE); /* `out` is free */

    for (size_t i = 0; i < RANKS; i++)
        write_panel(&out[i], &sums[i * PANEL_SUMS]);
    /* Those were ordinary writes, which TMA does not see without a proxy fence. */
    dw_fence_proxy_async_explicit(DW_PROXY_SHARED_CTA);
    dw_bar_sync(own_barrier, DW_WARPGROUP_SIZE); /* `out` is written */

    if (leads_warpgroup()) {
        for (uint32_t i = 0; i < RANKS; i++)
            dw_cp_async_bulk_tensor_to_global(&args->c, &out[i], at.left + i * PANEL, top);
        dw_cp_async_bulk_commit_group();
    }
}

DW_DEVICE void consume(const hopper_gemm_args *args, pipeline *ring)
{
    const gemm_shape shape = args->shape;
    float sums[SUMS]; /* the first wgmma of each tile overwrites them */
    uint32_t step = 0;
    for (uint32_t tile = dw_clusterid().x; tile < tile_count(shape); tile += dw_nclusterid().x) {
        multiply_tile(sums, ring, step, step + panels_in(shape.k));
        store_tile(args, ring->c[warpgroup()], sums, corner_of(shape, tile));
        step += panels_in(shape.k);
    }
    if (leads_warpgroup())
        dw_cp_async_bulk_wait_group(0); /* the store's source must outlive it */
}

DW_DEVICE void open_ring(pipeline *ring)
{
    if (dw_linear_tid() == 0) {
        for (uint32_t slot = 0; slot < STAGES; slot++) {
            dw_mbarrier_init(&ring->full[slot], 1);
            dw_mbarrier_init(&ring->empty[slot], RANKS * CONSUMERS * 4);
        }
        /* There is nothing else to publish, so this fence and a relaxed arrival are enough. */
        dw_fence_mbarrier_init();
    }
    dw_cluster_arrive_relaxed();
    dw_cluster_wait(); /* the peer has started, and its barriers are ready */
}

DW_KERNEL_WITH_SHARED_MAXNREG(hopper_gemm, hopper_gemm_args, args, pipeline, ring, LAUNCH_REGISTERS)
{
    open_ring(ring);
    if (warpgroup() == PRODUCER) {
        dw_setmaxnreg_dec(PRODUCER_REGISTERS);
        if (leads_warpgroup())
            produce(args, ring);
    } else {
        dw_setmaxnreg_inc(CONSUMER_REGISTERS);
        consume(args, ring);
    }
    dw_cluster_sync(); /* neither CTA may exit while the other still arrives on its barriers */
}

bool hopper_gemm_run(hopper_gemm_job job, uint64_t seed, const uint16_t *a, const uint16_t *b,
                     uint16_t *c)
{
    const gemm_shape shape = job.shape;
    const size_t c_bytes = sizeof *c * shape.m * shape.n;
    uint16_t *device_a = (uint16_t *)example_upload(a, sizeof *a * shape.m * shape.k);
    uint16_t *device_b = (uint16_t *)example_upload(b, sizeof *b * shape.k * shape.n);
    uint16_t *device_c = (uint16_t *)dw_malloc(c_bytes);

    dw_launch_config config = dw_config(job.clusters * RANKS, (CONSUMERS + 1) * DW_WARPGROUP_SIZE);
    config.cluster.x = RANKS;
    config.seed = seed;
    hopper_gemm_args args;
    args.shape = shape;

    const bool ran = device_a && device_b && device_c &&
                     map_panels(&args.a, device_a, shape.m, shape.k) &&
                     map_panels(&args.b, device_b, shape.k, shape.n) &&
                     map_panels(&args.c, device_c, shape.m, shape.n) &&
                     dw_launch(&hopper_gemm, &config, &args) == DW_OK &&
                     dw_memcpy_to_host(c, device_c, c_bytes) == DW_OK;
    dw_free(device_a);
    dw_free(device_b);
    dw_free(device_c);
    return ran;
}

/* A pipelined GEMM. In each CTA one producer warp copies tiles of A and B into a ring of stages,
 * while four consumer warps multiply the tiles that have arrived. Two mbarriers guard each stage:
 *
 *     producer:  wait for `empty`,  cp.async into the stage,    arrive on `full`
 *     consumer:  wait for `full`,   ldmatrix and mma from it,   arrive on `empty`
 *
 * Each barrier completes one phase for each lap of the ring, and a waiter names the phase by its
 * parity. */
#include "gemm.h"

enum {
    STAGES = 3,
    CONSUMERS = 4, /* warps 0 to 3; each computes a quarter of the CTA's tile */
    PRODUCER = 4,  /* the warp after them */
    QUARTER = GEMM_TILE / 2,
    CHUNK = 8, /* the f16 values in 16 bytes: one cp.async, or one row for ldmatrix */
};

/* A spare chunk after each row spreads the eight rows of an ldmatrix over all memory banks. */
enum { A_PITCH = GEMM_STEP + CHUNK, B_PITCH = GEMM_TILE + CHUNK };

typedef struct stage {
    alignas(16) uint16_t a[GEMM_TILE * A_PITCH];
    alignas(16) uint16_t b[GEMM_STEP * B_PITCH];
} stage;

typedef struct pipeline {
    dw_mbarrier full[STAGES];  /* the stage's copies have landed */
    dw_mbarrier empty[STAGES]; /* all consumers have read the stage */
    stage stages[STAGES];
} pipeline;

/* A lane's share of its warp's quarter, which mma computes in pieces of 16 by 8. */
typedef struct accumulators {
    float piece[QUARTER / 16][QUARTER / 8][4];
} accumulators;

/* Starts to copy a tile, with the chunks dealt out to the warp's lanes. */
DW_DEVICE void copy_tile(uint16_t *to, size_t to_pitch, const uint16_t *from, size_t from_pitch,
                         size_t rows, size_t columns)
{
    for (size_t chunk = dw_laneid(); chunk < rows * columns / CHUNK; chunk += DW_WARP_SIZE) {
        const size_t row = chunk * CHUNK / columns;
        const size_t column = chunk * CHUNK % columns;
        dw_cp_async_cg(&to[row * to_pitch + column], &from[row * from_pitch + column]);
    }
}

DW_DEVICE void produce(const gemm_args *args, pipeline *ring)
{
    const gemm_shape shape = args->shape;
    const size_t top = (size_t)dw_ctaid().y * GEMM_TILE;
    const size_t left = (size_t)dw_ctaid().x * GEMM_TILE;

    /* A stage is free once the previous lap has been read, so the producer waits for the opposite
     * parity to the consumers'. On the first lap that is 1, which a fresh barrier lets through.
     * Without the flip, it waits for the consumers while they wait for it. */
    const uint32_t flip = args->wrong_parity ? 0 : 1;

    for (uint32_t step = 0; step < shape.k / GEMM_STEP; step++) {
        const uint32_t slot = step % STAGES;
        const size_t k = (size_t)step * GEMM_STEP;
        stage *tiles = &ring->stages[slot];

        dw_mbarrier_wait_parity(&ring->empty[slot], dw_mbarrier_ring_parity(step, STAGES) ^ flip);
        copy_tile(tiles->a, A_PITCH, &args->a[top * shape.k + k], shape.k, GEMM_TILE, GEMM_STEP);
        copy_tile(tiles->b, B_PITCH, &args->b[k * shape.n + left], shape.n, GEMM_STEP, GEMM_TILE);
        /* The arrival happens when this lane's copies land. The lane itself goes on at once. */
        dw_cp_async_mbarrier_arrive_noinc(&ring->full[slot]);
    }
    dw_cp_async_wait_all();
}

/* ldmatrix.x4 loads a block of 16 by 16 as four matrices. Lanes 0 to 15 point at the rows of its
 * left half, and lanes 16 to 31 at those of its right half. */
DW_DEVICE const uint16_t *lane_row(const uint16_t *tile, size_t pitch, size_t top, size_t left)
{
    const size_t lane = dw_laneid();
    return &tile[(top + lane % 16) * pitch + left + lane / 16 * CHUNK];
}

/* Adds one stage's products to the quarter whose corner in the tile is (top, left). */
DW_DEVICE void multiply_stage(accumulators *sums, const stage *tiles, size_t top, size_t left)
{
    for (size_t k = 0; k < GEMM_STEP; k += 16) {
        /* mma wants B by columns, so it is transposed on the way. A load serves two pieces. */
        uint32_t b[QUARTER / 4];
        for (size_t j = 0; j < QUARTER / 16; j++)
            dw_ldmatrix_x4_trans(&b[4 * j], lane_row(tiles->b, B_PITCH, k, left + 16 * j));

        for (size_t i = 0; i < QUARTER / 16; i++) {
            uint32_t a[4];
            dw_ldmatrix_x4(a, lane_row(tiles->a, A_PITCH, top + 16 * i, k));
            for (size_t j = 0; j < QUARTER / 8; j++)
                dw_mma_m16n8k16_f32_f16(sums->piece[i][j], a, &b[2 * j], sums->piece[i][j]);
        }
    }
}

/* Of each piece, a lane holds two neighbours in row lane / 4, and the two that lie 8 rows below. */
DW_DEVICE void store_quarter(float *corner, size_t pitch, const accumulators *sums)
{
    const size_t row = dw_laneid() / 4;
    const size_t column = (size_t)dw_laneid() % 4 * 2;
    for (size_t i = 0; i < QUARTER / 16; i++) {
        for (size_t j = 0; j < QUARTER / 8; j++) {
            float *first = &corner[(16 * i + row) * pitch + 8 * j + column];
            for (size_t element = 0; element < 4; element++)
                first[element / 2 * 8 * pitch + element % 2] = sums->piece[i][j][element];
        }
    }
}

DW_DEVICE void consume(const gemm_args *args, pipeline *ring)
{
    const size_t top = (size_t)dw_warpid() / 2 * QUARTER;
    const size_t left = (size_t)dw_warpid() % 2 * QUARTER;
    accumulators sums = {{{{0}}}};

    for (uint32_t step = 0; step < args->shape.k / GEMM_STEP; step++) {
        const uint32_t slot = step % STAGES;

        dw_mbarrier_wait_parity(&ring->full[slot], dw_mbarrier_ring_parity(step, STAGES));
        multiply_stage(&sums, &ring->stages[slot], top, left);
        /* One lane arrives for the warp, so first the others' reads must be ordered before it. */
        dw_syncwarp(DW_FULL_MASK);
        if (dw_laneid() == 0)
            dw_mbarrier_arrive(&ring->empty[slot]);
    }

    const size_t row = (size_t)dw_ctaid().y * GEMM_TILE + top;
    const size_t column = (size_t)dw_ctaid().x * GEMM_TILE + left;
    store_quarter(&args->c[row * args->shape.n + column], args->shape.n, &sums);
}

DW_KERNEL_WITH_SHARED(gemm, gemm_args, args, pipeline, ring)
{
    if (dw_tid().x == 0) {
        for (uint32_t slot = 0; slot < STAGES; slot++) {
            dw_mbarrier_init(&ring->full[slot], DW_WARP_SIZE);
            dw_mbarrier_init(&ring->empty[slot], CONSUMERS);
        }
    }
    dw_syncthreads();

    if (dw_warpid() == PRODUCER)
        produce(args, ring);
    else
        consume(args, ring);
}

dw_launch_config gemm_config(gemm_shape shape)
{
    dw_launch_config config = dw_config(shape.n / GEMM_TILE, (CONSUMERS + 1) * DW_WARP_SIZE);
    config.grid.y = shape.m / GEMM_TILE;
    return config;
}

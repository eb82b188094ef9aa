/* C = A * B on Hopper. All three matrices are row-major f16, and the sums are made in f32. */
#ifndef EXAMPLES_HOPPER_GEMM_H
#define EXAMPLES_HOPPER_GEMM_H

#include "../common/product.h"

/* m can be anything. n and k are multiples of this, since TMA needs rows 16 bytes apart. */
enum { HOPPER_GEMM_UNIT = 8 };

typedef struct hopper_gemm_job {
    gemm_shape shape;
    uint32_t clusters; /* that share the work; a GPU is busiest with one for every two SMs */
} hopper_gemm_job;

/* Six tiles for two clusters, with a ragged edge in each direction. */
static inline hopper_gemm_job hopper_gemm_default_job(void)
{
    const hopper_gemm_job job = {{496, 360, 296}, 2};
    return job;
}

/* Runs the kernel on matrices in host memory. `seed` is the emulator's, or 0. */
DW_EXTERN bool hopper_gemm_run(hopper_gemm_job job, uint64_t seed, const uint16_t *a,
                               const uint16_t *b, uint16_t *c);

#endif

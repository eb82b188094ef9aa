/* C = A * B, with f16 inputs and f32 results. All three matrices are row-major. */
#ifndef EXAMPLES_GEMM_H
#define EXAMPLES_GEMM_H

#include "../common/product.h"

/* A CTA computes one GEMM_TILE by GEMM_TILE piece of C, and walks along k in steps of GEMM_STEP. */
enum { GEMM_TILE = 64, GEMM_STEP = 32, GEMM_DEFAULT_SIZE = 256 };

typedef struct gemm_args {
    gemm_shape shape; /* m and n are multiples of GEMM_TILE, and k of GEMM_STEP */
    const uint16_t *a, *b;
    float *c;
    bool wrong_parity; /* plants a bug that deadlocks; never set it on a GPU */
} gemm_args;

DW_DECLARE_KERNEL(gemm);
DW_EXTERN dw_launch_config gemm_config(gemm_shape shape);

/* Runs the kernel on matrices in host memory. */
DW_EXTERN bool gemm_run(gemm_shape shape, bool wrong_parity, const uint16_t *a, const uint16_t *b,
                        float *c);

#endif

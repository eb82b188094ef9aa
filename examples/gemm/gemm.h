/* C = A * B, with f16 inputs and f32 results. All three matrices are row-major. */
#ifndef EXAMPLES_GEMM_H
#define EXAMPLES_GEMM_H

#include <drywarp/drywarp.h>

/* A CTA computes one GEMM_TILE by GEMM_TILE piece of C, and walks along k in steps of GEMM_STEP. */
enum { GEMM_TILE = 64, GEMM_STEP = 32, GEMM_DEFAULT_SIZE = 256 };

/* A is m by k, and B is k by n. m and n are multiples of GEMM_TILE, and k of GEMM_STEP. */
typedef struct gemm_shape {
    uint32_t m, n, k;
} gemm_shape;

typedef struct gemm_args {
    gemm_shape shape;
    const uint16_t *a, *b;
    float *c;
    bool wrong_parity; /* plants a bug that deadlocks; never set it on a GPU */
} gemm_args;

/* kernel.c */
DW_DECLARE_KERNEL(gemm);
DW_EXTERN dw_launch_config gemm_config(gemm_shape shape);

/* inputs.c: fills host copies of A and B, with the same bits on every machine. */
DW_EXTERN void gemm_make_inputs(gemm_shape shape, uint16_t *a, uint16_t *b);

#endif

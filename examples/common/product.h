/* The host's side of C = A * B: making the inputs and judging the result. All three matrices are
 * row-major, and A and B hold f16. */
#ifndef EXAMPLES_PRODUCT_H
#define EXAMPLES_PRODUCT_H

#include <drywarp/drywarp.h>

/* A is m by k, and B is k by n. */
typedef struct gemm_shape {
    uint32_t m, n, k;
} gemm_shape;

DW_EXTERN void gemm_make_inputs(gemm_shape shape, uint16_t *a, uint16_t *b);

/* Whether every element of C is as close to a double-precision product as float sums must be, if
 * they are then rounded with a relative error of up to `rounding`. If not, it names the first that
 * is off on stderr. */
DW_EXTERN bool gemm_check(gemm_shape shape, const uint16_t *a, const uint16_t *b, const float *c,
                          double rounding);

#endif

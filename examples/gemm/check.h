/* Judging the GEMM's result on the host. */
#ifndef EXAMPLES_GEMM_CHECK_H
#define EXAMPLES_GEMM_CHECK_H

#include "gemm.h"

/* Whether every element of C is as close to a double-precision product as float sums must be.
 * If not, it names the first that is off on stderr. */
bool gemm_check(gemm_shape shape, const uint16_t *a, const uint16_t *b, const float *c);

/* The 64-bit FNV-1a hash of C's bytes. */
uint64_t gemm_digest(gemm_shape shape, const float *c);

#endif

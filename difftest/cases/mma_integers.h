/* The input families of the integer and single-bit forms. Callers use mma_draw. */
#ifndef DIFFTEST_MMA_INTEGERS_H
#define DIFFTEST_MMA_INTEGERS_H

#include "mma_inputs.h"

DW_EXTERN void mma_draw_integers(case_context *test, const mma_matrices *matrices, uint32_t family);

#endif

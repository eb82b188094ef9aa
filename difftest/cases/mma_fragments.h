/* The input families, dealt out to the lanes of mma.sync. */
#ifndef DIFFTEST_MMA_FRAGMENTS_H
#define DIFFTEST_MMA_FRAGMENTS_H

#include "mma_inputs.h"

/* A launch of `warps` warps, a multiple of 4, whose variant is the form. A thread's inputs are its
 * words of A, B and C, and its outputs those of D. Warp w draws from input family w mod 16. */
DW_EXTERN case_launch mma_launch(case_context *test, const dw_kernel *kernel, dw_mma_form form,
                                 uint32_t warps);

DW_EXTERN const char *mma_form_name(dw_mma_form form);

/* The cells of D that one warp computes. */
DW_EXTERN uint32_t mma_form_outputs(dw_mma_form form);

#endif

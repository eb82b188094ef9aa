/* Operands for mma that reach every rule of its arithmetic. They are made in integers, and with
 * none of the emulator's code, so that they are the same on both back ends. */
#ifndef DIFFTEST_MMA_INPUTS_H
#define DIFFTEST_MMA_INPUTS_H

#include "case.h"

typedef enum mma_type { MMA_F16, MMA_BF16, MMA_E4M3 } mma_type;

/* A row for each thread: a_registers words of A, half as many of B, and four of C. Warp w draws
 * from input family w mod 16, as docs/tensor-cores.md lists them. */
DW_EXTERN const uint32_t *mma_inputs(case_context *test, mma_type type, uint32_t a_registers,
                                     uint32_t warps);

static inline uint32_t mma_input_words(uint32_t a_registers)
{
    return a_registers + a_registers / 2 + 4;
}

#endif

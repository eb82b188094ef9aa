/* Operands for mma that reach every rule of its arithmetic. They are made in integers, and with
 * none of the emulator's code, so that they are the same on both back ends. */
#ifndef DIFFTEST_MMA_INPUTS_H
#define DIFFTEST_MMA_INPUTS_H

#include "case.h"

enum { MMA_FAMILIES = 16 };

/* Plain matrices in the caller's memory. Each element has a word to itself, and lies in its low
 * bits; a tf32 fills the word. An f64 has two words, the low one first. */
typedef struct mma_matrices {
    dw_element a_type, b_type, c_type;
    uint32_t m, n, k; /* k is a power of two, at least 4 */
    uint32_t *a;      /* [m][k] */
    uint32_t *b;      /* [n][k]: a column at a time */
    uint32_t *c;      /* [m][n] */
} mma_matrices;

/* Fills all three from input family `family` mod 16, as docs/tensor-cores.md lists them. */
DW_EXTERN void mma_draw(case_context *test, const mma_matrices *matrices, uint32_t family);

DW_EXTERN uint32_t mma_element_bits(dw_element type);

/* Word number `index` of the elements, packed from the low bits up. */
DW_EXTERN uint32_t mma_packed(dw_element type, const uint32_t *elements, uint32_t index);

#endif

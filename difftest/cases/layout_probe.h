/* Finds the layouts of a matrix instruction by running it as a black box.
 *
 * A "slot" is a place for one element in an operand's registers or tile. With a 1 in a single slot
 * of A, and the digits of their own numbers in all slots of B, D spells out which slots of B share
 * that slot's k. With ones in those, D spells out the slots of A, and with ones in these, of B
 * again. Each round so finds one k. Slots of D that meet the same slot of A are a row, and of B a
 * column. C is found by adding its digits to nothing.
 *
 * That gives each slot a row and a column, but no order among rows, columns or k, which an exact
 * sum cannot show. So they are numbered by first appearance and reported. The case fails unless
 * dw_layout_open's tables, numbered likewise, are the same. Until then, only sizes and types are
 * taken from them. */
#ifndef DIFFTEST_LAYOUT_PROBE_H
#define DIFFTEST_LAYOUT_PROBE_H

#include "case.h"

/* The start of a row of inputs, for a kernel that reads shared memory. */
typedef struct probe_tile {
    uint32_t words; /* in each thread's row; thread t has the t-th piece of the tile */
    uint32_t leading_bytes, stride_bytes, swizzle;
} probe_tile;

/* Each CTA of `kernel` runs the instruction once. A thread's inputs are its words of A, B and C,
 * after a probe_tile for A and for B if the form is a wgmma. Its outputs are its words of D. */
DW_EXTERN void probe_layouts(case_context *test, const dw_kernel *kernel, uint32_t variant,
                             const char *form, const char *a_operand, const char *b_operand);

/* Fails the case, and returns NULL, if there is no such layout. */
DW_EXTERN const dw_layout *probe_open(case_context *test, const char *form, const char *operand);

#endif

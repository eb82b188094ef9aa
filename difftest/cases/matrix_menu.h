/* A PTX kernel in which each CTA runs another of many pieces of code.
 *
 * A piece finds %r0 to %r31, and the same bits in %d0 to %d15. It has 48 bytes for each thread in
 * global memory at %global, and again in shared memory at %shared, which is %generic too. All hold
 * numbers of similar size in every type. The outputs are %r0 to %r7, and both memories. */
#ifndef DIFFTEST_MATRIX_MENU_H
#define DIFFTEST_MATRIX_MENU_H

#include "case.h"

typedef struct matrix_menu {
    case_context *test;
    char *text;
    size_t length;
    uint32_t pieces;
} matrix_menu;

/* Starts a kernel with CASE_PTX_ROWS, the registers, and `prologue`, which must set %piece. */
DW_EXTERN matrix_menu menu_begin_with(case_context *test, const char *prologue);

/* Where the pieces join again, and %r0 to %r7 are stored. The kernel's brace is still open. */
DW_EXTERN void menu_end_pieces(matrix_menu *menu);

DW_EXTERN void menu_next_piece(matrix_menu *menu);
DW_EXTERN void menu_write(matrix_menu *menu, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* "{%r4, %r5}" for the words from `first` on, or "{%d2}" if they hold f64. */
DW_EXTERN const char *menu_list(const matrix_menu *menu, dw_element type, uint32_t first,
                                uint32_t words);

/* Makes outputs of the f64 in %d0 to %d3. */
DW_EXTERN void menu_keep_result(matrix_menu *menu, dw_element type);

/* ".f16" */
DW_EXTERN const char *menu_type(dw_element type);

/* The kernel described above. It is run `rounds` times over. */
DW_EXTERN matrix_menu menu_begin(case_context *test);
DW_EXTERN void menu_run(matrix_menu *menu, uint32_t threads, uint32_t rounds);

#endif

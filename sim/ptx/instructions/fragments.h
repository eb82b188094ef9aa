/* What the matrix instructions share: operands that are lists of registers. */
#ifndef DW_PTX_FRAGMENTS_H
#define DW_PTX_FRAGMENTS_H

#include "ptx/emit/emitter.h"
#include "tensor/element.h"

/* One thread's part of a matrix. */
typedef struct dw_fragment {
    dw_element type;
    uint32_t words; /* an f64 takes two */
} dw_fragment;

void dw_require_sync_aligned(dw_emitter *e);

/* The next element type, such as `.e4m3`. */
bool dw_take_element(dw_emitter *e, dw_element *type);

/* The C for an array that holds the fragment. */
const char *dw_read_fragment(dw_emitter *e, const dw_ptx_operand *list, dw_fragment fragment);

/* Declares the array `d`, for dw_write_fragment to read. */
void dw_declare_result(dw_emitter *e, dw_fragment fragment);
void dw_write_fragment(dw_emitter *e, const dw_ptx_operand *list, dw_fragment fragment);

#endif

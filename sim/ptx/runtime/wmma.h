/* PTX ISA: wmma.load, wmma.store, wmma.mma. sim/tensor/wmma.h has the fragments. */
#ifndef DW_PTX_RUNTIME_WMMA_H
#define DW_PTX_RUNTIME_WMMA_H

#include "ptx/runtime/thread.h"

typedef struct dw_rt_wmma_move {
    uint32_t shape;   /* in dw_wmma_shapes */
    uint32_t operand; /* a dw_mma_operand: D is stored, and the others are loaded */
    dw_element type;
    bool by_columns;
    uint32_t spaces; /* of dw_space */
} dw_rt_wmma_move;

/* `stride` is in elements. */
DW_API void dw_rt_wmma_access(const dw_site *site, const dw_rt_wmma_move *move, void *registers,
                              dw_address address, uint32_t stride);

/* As a dw_wmma_product. */
typedef struct dw_rt_wmma_product {
    uint32_t shape;
    dw_mma_form step;
    dw_element c, d;
} dw_rt_wmma_product;

DW_API void dw_rt_wmma_mma(const dw_site *site, const dw_rt_wmma_product *form, void *d,
                           const void *a, const void *b, const void *c);

#endif

/* mma.sync for a whole warp: the table of forms, and their arithmetic. */
#ifndef DRYWARP_TENSOR_MMA_H
#define DRYWARP_TENSOR_MMA_H

#include "tensor/format.h"

#include <drywarp/detail/forms.h>

typedef struct dw_mma_info {
    const char *name; /* PTX spelling */
    uint32_t min_sm;
    uint32_t a_registers, b_registers; /* of each lane */
    uint32_t instructions; /* more than one: they share out k, and each feeds the next */
    const dw_format *a_format, *b_format, *accumulator_format;
} dw_mma_info;

/* Each lane's registers. Those that a form does not have are not read. */
typedef struct dw_mma_inputs {
    uint32_t a[DW_WARP_SIZE][4], b[DW_WARP_SIZE][2], c[DW_WARP_SIZE][4];
} dw_mma_inputs;

/* NULL if there is no such form. Forms are numbered from 0 without gaps. */
const dw_mma_info *dw_mma_describe(dw_mma_form form);

/* D = A * B + C as target `sm` computes it, `sm` being at least the form's min_sm. */
void dw_mma_compute(dw_mma_form form, uint32_t sm, const dw_mma_inputs *in,
                    uint32_t d[DW_WARP_SIZE][4]);

#endif

/* A kernel that runs one mma through the public API: a CTA of one warp for each record. */
#ifndef TESTS_TENSOR_MMA_KERNEL_H
#define TESTS_TENSOR_MMA_KERNEL_H

#include "tensor/mma.h"

#include <drywarp/drywarp.h>

typedef struct mma_args {
    dw_mma_form form;
    dw_mma_registers *records;
} mma_args;

DW_DECLARE_KERNEL(compute_records);

#endif

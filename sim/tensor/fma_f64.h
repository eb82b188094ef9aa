/* The tensor cores' f64 fused multiply-add, in integers only. Operands and results are bits. */
#ifndef DRYWARP_TENSOR_FMA_F64_H
#define DRYWARP_TENSOR_FMA_F64_H

#include <stdint.h>

typedef enum dw_f64_rounding {
    DW_F64_NEAREST_EVEN,
    DW_F64_TOWARD_ZERO,
    DW_F64_DOWN,
    DW_F64_UP
} dw_f64_rounding;

/* a * b + c as IEEE 754 has it. docs/tensor-cores.md says which NaN comes out. */
uint64_t dw_fma_f64(uint64_t a, uint64_t b, uint64_t c, dw_f64_rounding rounding);

#endif

/* The GPU's f32 addition. */
#ifndef DRYWARP_TENSOR_FLOAT_ADD_H
#define DRYWARP_TENSOR_FLOAT_ADD_H

#include <stdbool.h>
#include <stdint.h>

/* add.rn.f32, or add.rn.ftz.f32, which takes subnormal operands and results for zeros of their
 * sign. Every NaN result is 0x7FFFFFFF. */
uint32_t dw_add_f32(uint32_t x, uint32_t y, bool flush_subnormals);

#endif

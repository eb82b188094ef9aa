/* The GPU's addition, minimum and maximum of floats. */
#ifndef DRYWARP_TENSOR_FLOAT_ADD_H
#define DRYWARP_TENSOR_FLOAT_ADD_H

#include "tensor/format.h"

/* A subnormal number becomes the zero of its sign. */
uint32_t dw_flushed(const dw_float_format *format, uint32_t bits);

/* Rounds to nearest even, and keeps subnormals. Every NaN result is the canonical one. */
uint32_t dw_add_floats(const dw_float_format *format, uint32_t x, uint32_t y);

/* add.rn.f32, or add.rn.ftz.f32, which takes subnormal operands and results for zeros of their
 * sign. Every NaN result is 0x7FFFFFFF. */
uint32_t dw_add_f32(uint32_t x, uint32_t y, bool flush_subnormals);

/* The least or the greatest. A number wins over a NaN, and two NaNs give the canonical one. */
uint32_t dw_extreme_float(const dw_float_format *format, bool greatest, uint32_t x, uint32_t y);

#endif

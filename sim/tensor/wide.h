/* Arithmetic on the narrower formats by way of the host's doubles, which must round to nearest.
 * A double holds a product of two f32 exactly, and a quotient or a root so nearly that it rounds
 * as the true one does. */
#ifndef DRYWARP_TENSOR_WIDE_H
#define DRYWARP_TENSOR_WIDE_H

#include "tensor/fma_f64.h"
#include "tensor/format.h"

/* Exact, but that a NaN loses its payload. */
double dw_widen(const dw_float_format *format, uint32_t bits);

/* As IEEE 754 has it. Any NaN becomes the canonical one. */
uint32_t dw_narrow(const dw_float_format *format, dw_f64_rounding rounding, double value);

/* x + y with its last bit set if it is inexact, so that dw_narrow rounds it as the true sum. */
double dw_sticky_sum(double x, double y, dw_f64_rounding rounding);

#endif

/* cvt between the floating-point formats. `modifiers` holds DW_CVT_ flags. */
#ifndef DRYWARP_TENSOR_CONVERT_H
#define DRYWARP_TENSOR_CONVERT_H

#include "tensor/format.h"

#include <drywarp/detail/forms.h>

/* The PTX spelling, without modifiers; NULL if there is no such form. */
const char *dw_cvt_name(dw_cvt_form form);

uint32_t dw_cvt_min_sm(dw_cvt_form form, uint32_t modifiers);

/* Only the forms that pack two f32 read `b`, which goes to the low half. */
uint32_t dw_cvt_compute(dw_cvt_form form, uint32_t modifiers, uint32_t a, uint32_t b);

/* One element, from the low bits of `bits`. Any NaN becomes the canonical one. */
uint32_t dw_convert(const dw_float_format *to, const dw_float_format *from, uint32_t modifiers,
                    uint32_t bits);

#endif

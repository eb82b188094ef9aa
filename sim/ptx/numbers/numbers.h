/* This folder computes what runtime/floats.h and runtime/integers.h declare. It stands apart so
 * that this header is no part of the prelude. */
#ifndef DW_PTX_NUMBERS_H
#define DW_PTX_NUMBERS_H

#include "ptx/read/types.h"
#include "ptx/runtime/floats.h"
#include "tensor/wide.h"

_Static_assert((int)DW_RT_RZ == DW_F64_TOWARD_ZERO && (int)DW_RT_RM == DW_F64_DOWN &&
                   (int)DW_RT_RP == DW_F64_UP,
               "the roundings are numbered alike");

static inline dw_f64_rounding dw_rounding_in(uint32_t flags)
{
    return (dw_f64_rounding)(flags & DW_RT_ROUNDING);
}

/* Of a type's elements, which are f16, bf16 or f32. */
const dw_float_format *dw_format_of(uint32_t type);

/* Rounds a result, and applies `.ftz`, `.sat` and `.relu`. */
dw_b32 dw_finish_float(const dw_float_format *format, uint32_t flags, double value);

dw_b64 dw_operate_on_doubles(dw_rt_operation operation, uint32_t flags, dw_b64 a, dw_b64 b,
                             dw_b64 c);

#endif

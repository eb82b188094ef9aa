/* trap, assert and printf. */
#ifndef DRYWARP_HW_DEBUG_CUH
#define DRYWARP_HW_DEBUG_CUH

#include "ptx.cuh"

#include <stdio.h>

namespace dw_hw
{

DW_HW_FUNCTION void op_trap()
{
    asm volatile("trap;" ::: "memory");
}

DW_HW_FUNCTION void op_assert_fail(const char *condition, const char *file, uint32_t line)
{
#ifdef __CUDA_ARCH__ /* under NDEBUG, only the device's pass declares it */
    __assert_fail(condition, file, line, "dw_assert");
#endif
}

template <class... Values> DW_HW_FUNCTION void op_printf(const char *format, Values... values)
{
    /* The spare operand keeps a format without conversions from drawing a warning. */
    printf(format, values..., 0);
}

} // namespace dw_hw

#endif

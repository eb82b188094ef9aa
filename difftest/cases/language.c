/* Plain C in kernels: tables, shared functions, and arithmetic that must not be contracted. */
#include "case.h"

DW_CONSTANT float scales[] = {0.1F, -3.7F, 1e-20F, 12345.678F};

/* From 1 up to 2. */
DW_HOST_DEVICE float mantissa_of(uint32_t word)
{
    return 1.0F + (float)(word >> 9) / 8388608.0F;
}

DW_KERNEL(compute_in_plain_c, case_args, args)
{
    const uint32_t *in = case_in(args);
    uint32_t *out = case_out(args);
    const float a = mantissa_of(in[0]);
    const float b = mantissa_of(in[1]) * scales[in[2] % CASE_LENGTH(scales)];
    case_put(&out, dw_float_as_uint(a * b - b));
    case_put(&out, dw_float_as_uint(a / b));
    case_put(&out, dw_float_as_uint(b * 1e-20F)); /* at times subnormal */
    case_put(&out, dw_float_as_uint((float)((double)in[0] * in[1] / 3.0 - in[2])));
}

CASE_BULK(language_float_arithmetic, 4, 1)
{
    const case_launch launch = case_shape(&compute_in_plain_c, 16, 256, 3, 4);
    case_run(test, "in a kernel", &launch);
    case_report_word(test, "on the host", dw_float_as_uint(mantissa_of(case_random(test))));
}

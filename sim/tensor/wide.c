#include "tensor/wide.h"

#include <math.h>
#include <string.h>

enum { FRACTION_BITS = 52, BIAS = 1023 };

static uint64_t bits_of(double value)
{
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static double double_of(uint64_t bits)
{
    double value = 0;
    memcpy(&value, &bits, sizeof value);
    return value;
}

double dw_widen(const dw_float_format *format, uint32_t bits)
{
    const dw_number number = dw_decode(format, bits);
    if (number.kind == DW_NAN) {
        return NAN;
    }
    const dw_exact value = dw_value_of(format, number);
    const double unit = double_of((uint64_t)(value.scale + BIAS) << FRACTION_BITS);
    const double magnitude = number.kind == DW_FINITE ? number.significand * unit : INFINITY;
    return number.negative ? -magnitude : magnitude;
}

uint32_t dw_narrow(const dw_float_format *format, dw_f64_rounding rounding, double value)
{
    const bool negative = signbit(value) != 0;
    if (!isfinite(value)) {
        return isnan(value) ? dw_canonical_nan(format) : dw_infinity(format, negative);
    }
    const uint64_t magnitude = bits_of(fabs(value));
    const uint64_t biased = magnitude >> FRACTION_BITS;
    const uint64_t above_least = biased == 0 ? 0 : biased - 1;
    const dw_exact exact = {negative, magnitude - (above_least << FRACTION_BITS),
                            (int32_t)above_least + 1 - BIAS - FRACTION_BITS};
    if (rounding == DW_F64_NEAREST_EVEN) {
        return dw_round(format, DW_NEAREST_EVEN, exact);
    }
    uint32_t inward = dw_round(format, DW_TOWARD_ZERO, exact);
    inward -= inward == dw_infinity(format, negative);
    const bool outward = rounding == (negative ? DW_F64_DOWN : DW_F64_UP);
    return inward + (outward && dw_widen(format, inward) != value);
}

double dw_sticky_sum(double x, double y, dw_f64_rounding rounding)
{
    const double sum = x + y;
    if (sum == 0 && rounding == DW_F64_DOWN) {
        return signbit(x) || signbit(y) ? -0.0 : 0.0;
    }
    /* Knuth's two-sum. */
    const double y_part = sum - x;
    const double error = (x - (sum - y_part)) + (y - y_part);
    if (!isfinite(sum) || error == 0) {
        return sum;
    }
    return double_of((bits_of(sum) - ((error < 0) != (sum < 0))) | 1);
}

#include "tensor/elementary.h"

#include <math.h>
#include <stddef.h>

#define LN_2 0.69314718055994531
#define TURN 6.2831853071795865

enum { WIDEST_EXPONENT = 300 };

/* The reciprocals of 0! to 15!. */
static const double taylor[] = {1.0,
                                1.0,
                                1.0 / 2,
                                1.0 / 6,
                                1.0 / 24,
                                1.0 / 120,
                                1.0 / 720,
                                1.0 / 5040,
                                1.0 / 40320,
                                1.0 / 362880,
                                1.0 / 3628800,
                                1.0 / 39916800,
                                1.0 / 479001600,
                                1.0 / 6227020800,
                                1.0 / 87178291200,
                                1.0 / 1307674368000};

/* The sum of x^k / (first + k * step)! for each k below `terms`. */
static double series(double x, size_t first, size_t step, size_t terms)
{
    double sum = 0;
    while (terms-- > 0) {
        sum = sum * x + taylor[first + terms * step];
    }
    return sum;
}

double dw_exp2(double x)
{
    if (isnan(x)) {
        return x;
    }
    x = fabs(x) > WIDEST_EXPONENT ? copysign(WIDEST_EXPONENT, x) : x;
    const double whole = rint(x);
    return ldexp(series((x - whole) * LN_2, 0, 1, 11), (int)whole);
}

double dw_log2(double x)
{
    if (x <= 0 || !isfinite(x)) {
        return log2(x);
    }
    int exponent = 0;
    (void)frexp(x * M_SQRT1_2, &exponent);
    const double near_one = ldexp(x, -exponent);
    const double ratio = (near_one - 1) / (near_one + 1);
    double sum = 0;
    for (int power = 15; power > 0; power -= 2) {
        sum = sum * (ratio * ratio) + 1.0 / power;
    }
    return exponent + sum * ratio * (2 / LN_2);
}

double dw_tanh(double x)
{
    if (fabs(x) < 0.5) {
        return x * series(x * x, 1, 2, 7) / series(x * x, 0, 2, 7);
    }
    return 1 - 2 / (dw_exp2(x * (2 / LN_2)) + 1);
}

/* Within a quarter of a turn of zero. */
static double near_sine(double turns)
{
    const double angle = turns * TURN;
    return angle * series(-angle * angle, 1, 2, 8);
}

double dw_sine(double turns)
{
    const double part = fabs(turns) - rint(fabs(turns));
    const double sine = near_sine(fabs(part) > 0.25 ? copysign(0.5, part) - part : part);
    return signbit(turns) ? -sine : sine;
}

double dw_cosine(double turns)
{
    return near_sine(0.25 - fabs(turns - rint(turns)));
}

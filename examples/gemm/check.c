#include "check.h"

#include <float.h>
#include <math.h>
#include <stdio.h>

/* Each of k additions can lose one last place of a partial sum, and no partial sum is larger than
 * the sum of the products' magnitudes. */
static bool check_element(gemm_shape shape, const uint16_t *a, const uint16_t *b, const float *c,
                          size_t row, size_t column)
{
    double expected = 0;
    double magnitude = 0;
    for (size_t k = 0; k < shape.k; k++) {
        const double product = (double)dw_float_from_f16(a[row * shape.k + k]) *
                               (double)dw_float_from_f16(b[k * shape.n + column]);
        expected += product;
        magnitude += fabs(product);
    }
    const double tolerance = (double)shape.k * FLT_EPSILON * magnitude;
    const double actual = c[row * shape.n + column];
    if (fabs(actual - expected) <= tolerance)
        return true;
    fprintf(stderr, "gemm: C[%zu][%zu] is %.9g, but should be within %.3g of %.9g\n", row, column,
            actual, tolerance, expected);
    return false;
}

bool gemm_check(gemm_shape shape, const uint16_t *a, const uint16_t *b, const float *c)
{
    for (size_t row = 0; row < shape.m; row++)
        for (size_t column = 0; column < shape.n; column++)
            if (!check_element(shape, a, b, c, row, column))
                return false;
    return true;
}

uint64_t gemm_digest(gemm_shape shape, const float *c)
{
    const uint8_t *bytes = (const uint8_t *)c;
    uint64_t hash = 0xCBF29CE484222325U;
    for (size_t i = 0; i < sizeof(float) * shape.m * shape.n; i++)
        hash = (hash ^ bytes[i]) * 0x100000001B3U;
    return hash;
}

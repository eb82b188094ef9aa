#include "product.h"
#include "program.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

void gemm_make_inputs(gemm_shape shape, uint16_t *a, uint16_t *b)
{
    uint64_t state = 1;
    example_fill_f16(&state, a, (size_t)shape.m * shape.k);
    example_fill_f16(&state, b, (size_t)shape.k * shape.n);
}

/* Each of k additions can lose one last place of a partial sum, and no partial sum is larger than
 * the sum of the products' magnitudes. Near zero, rounding errs by as much as at the smallest
 * normal f16. */
static bool check_element(gemm_shape shape, const double *a, const double *b, const float *c,
                          double rounding, size_t index)
{
    const size_t row = index / shape.n;
    const size_t column = index % shape.n;
    double expected = 0;
    double magnitude = 0;
    for (size_t k = 0; k < shape.k; k++) {
        const double product = a[row * shape.k + k] * b[column * shape.k + k];
        expected += product;
        magnitude += fabs(product);
    }
    const double tolerance =
        (double)shape.k * FLT_EPSILON * magnitude + rounding * fmax(fabs(expected), 0x1p-14);
    const double actual = c[index];
    if (fabs(actual - expected) <= tolerance)
        return true;
    fprintf(stderr, "gemm: C[%zu][%zu] is %.9g, but should be within %.3g of %.9g\n", row, column,
            actual, tolerance, expected);
    return false;
}

/* B by columns, so that a dot product reads neighbours. */
static double *widen_transposed(gemm_shape shape, const uint16_t *b)
{
    double *wide = example_allocate(sizeof *wide * shape.k * shape.n);
    for (size_t k = 0; wide != NULL && k < shape.k; k++)
        for (size_t column = 0; column < shape.n; column++)
            wide[column * shape.k + k] = dw_float_from_f16(b[k * shape.n + column]);
    return wide;
}

bool gemm_check(gemm_shape shape, const uint16_t *a, const uint16_t *b, const float *c,
                double rounding)
{
    double *wide_a = example_widen_f16(a, (size_t)shape.m * shape.k);
    double *wide_b = widen_transposed(shape, b);
    bool agrees = wide_a != NULL && wide_b != NULL;
    for (size_t i = 0; agrees && i < (size_t)shape.m * shape.n; i++)
        agrees = check_element(shape, wide_a, wide_b, c, rounding, i);
    free(wide_a);
    free(wide_b);
    return agrees;
}

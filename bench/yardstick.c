/* The build compiles this file with -O2 -fno-tree-vectorize, whatever its type. */
#include "yardstick.h"

#include "measure.h"

#include <common/product.h>

#include <math.h>
#include <stdio.h>

enum { SIZE = YARDSTICK_SIZE, ELEMENTS = SIZE * SIZE };

static float a[SIZE][SIZE];
static float b_transposed[SIZE][SIZE];
static float c[SIZE][SIZE];

static void make_inputs(void)
{
    static uint16_t narrow_a[ELEMENTS];
    static uint16_t narrow_b[ELEMENTS];
    gemm_make_inputs((gemm_shape){SIZE, SIZE, SIZE}, narrow_a, narrow_b);
    for (size_t i = 0; i < ELEMENTS; i++) {
        a[i / SIZE][i % SIZE] = dw_float_from_f16(narrow_a[i]);
        b_transposed[i % SIZE][i / SIZE] = dw_float_from_f16(narrow_b[i]);
        c[i / SIZE][i % SIZE] = 0;
    }
}

__attribute__((noinline)) static void multiply(void)
{
    for (size_t row = 0; row < SIZE; row++) {
        for (size_t column = 0; column < SIZE; column++) {
            float sum = 0;
            for (size_t k = 0; k < SIZE; k++)
                sum += a[row][k] * b_transposed[column][k];
            c[row][column] = sum;
        }
    }
}

/* C's elements add up to the dot product of A's column sums and B's row sums. Rounding moves the
 * total by about 0.01, and a typical element is about 10. */
static bool total_is_right(void)
{
    double error = 0;
    for (size_t k = 0; k < SIZE; k++) {
        double from_a = 0;
        double from_b = 0;
        for (size_t i = 0; i < SIZE; i++) {
            from_a += a[i][k];
            from_b += b_transposed[i][k];
            error += c[k][i];
        }
        error -= from_a * from_b;
    }
    if (fabs(error) < 1)
        return true;
    fputs("drywarp-bench: the yardstick's result is wrong\n", stderr);
    return false;
}

bool time_yardstick(double *seconds)
{
    make_inputs();
    const double start = cpu_seconds();
    multiply();
    *seconds = cpu_seconds() - start;
    return total_is_right();
}

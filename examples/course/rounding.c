/* Lesson 6: the same sums by a loop over floats, by one mma, and by two of half the length.
 *
 * B is all ones, so each row of D is the sum of a row of A. */
#include "lesson.h"

#include <math.h>
#include <stdio.h>

enum { ROWS = 8, K = 16 };

/* The step from 1 to the next float. */
#define U 0x1p-23F

typedef struct rounding_data {
    float terms[ROWS][K]; /* each is exact in bf16 */
    float by_loop[ROWS], by_k16[ROWS], by_two_k8[ROWS];
} rounding_data;

/* The tensor core may lose up to an ulp of the largest value at each term, and so may the loop. */
DW_DEVICE void compare_with_loop(rounding_data *data, uint32_t row)
{
    float sum = 0;
    float magnitude = 0;
    for (uint32_t k = 0; k < K; k++) {
        sum += data->terms[row][k];
        magnitude += fabsf(data->terms[row][k]);
    }
    data->by_loop[row] = sum;
    dw_assert(fabsf(data->by_k16[row] - sum) <= K * U * magnitude);
}

DW_KERNEL(add_three_ways, lesson_args, args)
{
    rounding_data *data = (rounding_data *)args->data;
    const uint32_t row = dw_laneid() / 4;
    const uint32_t k = 2 * (dw_laneid() % 4);
    const float *terms = data->terms[row];
    const uint32_t ones = dw_cvt_bf16x2_f32(1.0F, 1.0F);

    /* Registers 1 and 3 hold rows 8-15, which are not used. */
    const uint32_t a[4] = {dw_cvt_bf16x2_f32(terms[k + 1], terms[k]), 0,
                           dw_cvt_bf16x2_f32(terms[k + 9], terms[k + 8]), 0};
    const uint32_t b[2] = {ones, ones};

    float whole[4] = {0};
    dw_mma_m16n8k16_f32_bf16(whole, a, b, whole);

    float halves[4] = {0};
    dw_mma_m16n8k8_f32_bf16(halves, &a[0], b, halves);
    dw_mma_m16n8k8_f32_bf16(halves, &a[2], b, halves);

    if (k == 0) {
        data->by_k16[row] = whole[0];
        data->by_two_k8[row] = halves[0];
        compare_with_loop(data, row);
    }
}

/* Each sum is `first`, then `second`, then `repeats` times `rest`. */
static const struct {
    const char *name;
    float first, second, rest;
    uint32_t repeats;
} sums[] = {
    {"1 + u/2 + u/2", 1, 0, U / 2, 2},     {"1 + 3u/4", 1, 0, 3 * U / 4, 1},
    {"1 + u/4 - 1", 1, U / 4, -1, 1},      {"1 - 1 + u/8", 1, -1, U / 8, 1},
    {"1 + 12 times u/4", 1, 0, U / 4, 12}, {"1 + 12 times u/8", 1, 0, U / 8, 12},
};

static void prepare(void *memory)
{
    rounding_data *data = (rounding_data *)memory;
    for (size_t row = 0; row < sizeof sums / sizeof *sums; row++) {
        data->terms[row][0] = sums[row].first;
        data->terms[row][1] = sums[row].second;
        for (uint32_t i = 0; i < sums[row].repeats; i++)
            data->terms[row][2 + i] = sums[row].rest;
    }
}

/* Prints a value as a whole number and a multiple of u. */
static void print_in_ulps(double value)
{
    const double whole = round(value);
    char text[32];
    if (value == whole)
        snprintf(text, sizeof text, "%g", whole);
    else if (whole == 0)
        snprintf(text, sizeof text, "%gu", value / U);
    else
        snprintf(text, sizeof text, "%g + %gu", whole, (value - whole) / U);
    printf("%11s", text);
}

/* The kernel has checked its own results. */
static bool check(const void *memory)
{
    const rounding_data *data = (const rounding_data *)memory;
    printf("%-19s%11s%11s%11s%11s\n", "   sum", "exact", "loop", "one k16", "two k8");
    for (size_t row = 0; row < sizeof sums / sizeof *sums; row++) {
        double exact = 0;
        for (uint32_t k = 0; k < K; k++)
            exact += data->terms[row][k];
        printf("%zu: %-16s", row, sums[row].name);
        print_in_ulps(exact);
        print_in_ulps(data->by_loop[row]);
        print_in_ulps(data->by_k16[row]);
        print_in_ulps(data->by_two_k8[row]);
        printf("\n");
    }
    return true;
}

const lesson rounding_lesson = {&add_three_ways,       1,       DW_WARP_SIZE,
                                sizeof(rounding_data), prepare, check};

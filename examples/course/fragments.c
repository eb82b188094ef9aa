/* Lesson 5: one warp takes two matrices from shared memory through ldmatrix into one mma. */
#include "lesson.h"

#include <stdio.h>

enum { M = 16, N = 8, K = 16 };
enum { PADDING = 8 };

typedef struct fragments_data {
    uint16_t a[M][K], b[K][N]; /* f16 */
    float d[M][N];
} fragments_data;

typedef struct operands {
    alignas(16) uint16_t a[M][K + PADDING], b[K][N];
} operands;

DW_DEVICE void copy_in(operands *s, const fragments_data *data, uint32_t lane)
{
    for (uint32_t i = lane; i < M * K; i += DW_WARP_SIZE)
        s->a[i / K][i % K] = data->a[i / K][i % K];
    for (uint32_t i = lane; i < K * N; i += DW_WARP_SIZE)
        s->b[i / N][i % N] = data->b[i / N][i % N];
}

DW_KERNEL_WITH_SHARED(multiply, lesson_args, args, operands, s)
{
    fragments_data *data = (fragments_data *)args->data;
    const uint32_t lane = dw_laneid();
    copy_in(s, data, lane);
    dw_syncwarp(DW_FULL_MASK);

    uint32_t a[4];
    uint32_t b[2];
    float d[4] = {0};
    dw_ldmatrix_x4(a, &s->a[lane % 16][lane < 16 ? 0 : 8]);
    dw_ldmatrix_x2_trans(b, &s->b[lane % 16][0]);
    dw_mma_m16n8k16_f32_f16(d, a, b, d);

    for (uint32_t i = 0; i < 4; i++)
        data->d[lane / 4 + 8 * (i / 2)][2 * (lane % 4) + i % 2] = d[i];
}

/* A is the identity, so D should be B. Each element of B spells its place: 203 is row 2, column 3.
 */
static void prepare(void *memory)
{
    fragments_data *data = (fragments_data *)memory;
    for (uint32_t k = 0; k < K; k++) {
        data->a[k][k] = dw_f16_from_float(1.0F);
        for (uint32_t n = 0; n < N; n++)
            data->b[k][n] = dw_f16_from_float((float)(100 * k + n));
    }
}

static bool check(const void *memory)
{
    const fragments_data *data = (const fragments_data *)memory;
    uint32_t values[M * N];
    uint32_t expected[M * N];
    for (uint32_t i = 0; i < M * N; i++) {
        values[i] = (uint32_t)data->d[i / N][i % N];
        expected[i] = (uint32_t)dw_float_from_f16(data->b[i / N][i % N]);
    }
    printf("row 2 of D:");
    for (uint32_t n = 0; n < N; n++)
        printf(" %03.0f", (double)data->d[2][n]);
    printf("\n");
    return lesson_compare("elements", values, expected, (size_t)M * N);
}

const lesson fragments_lesson = {&multiply, 1,    DW_WARP_SIZE, sizeof(fragments_data),
                                 prepare,   check};

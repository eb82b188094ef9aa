/* A user's kernel and its test. The build defines THREADS. */
#include <drywarp/difftest.h>

enum { CTAS = 4, WARPS = THREADS / 32 };

typedef struct sum_args {
    const float *values;
    float *sums; /* one for each CTA */
} sum_args;

typedef struct sum_shared {
    float of_warp[WARPS];
} sum_shared;

DW_KERNEL_WITH_SHARED(sum, sum_args, args, sum_shared, shared)
{
    float total = args->values[dw_ctaid().x * THREADS + dw_tid().x];
    for (uint32_t distance = 16; distance > 0; distance /= 2) {
        total += dw_shfl_sync_down(DW_FULL_MASK, total, distance);
    }
    if (dw_laneid() == 0) {
        shared->of_warp[dw_warpid()] = total;
    }
    dw_syncthreads();
    if (dw_tid().x == 0) {
        for (int warp = 1; warp < WARPS; warp++) {
            total += shared->of_warp[warp];
        }
        args->sums[dw_ctaid().x] = total;
    }
}

DW_DIFFTEST(random_values)
{
    float values[CTAS * THREADS];
    for (int i = 0; i < CTAS * THREADS; i++) {
        values[i] = (float)(dw_difftest_random(test) % 1000) / 999.0F;
    }
    sum_args args;
    args.values = (const float *)dw_difftest_input(test, "values", values, sizeof values);
    args.sums = (float *)dw_difftest_output(test, "sums", NULL, CTAS * sizeof(float));
    const dw_launch_config config = dw_config(CTAS, THREADS);
    dw_difftest_launch(test, &sum, &config, &args);

    const float *sums = (const float *)dw_difftest_read(test, args.sums);
    dw_difftest_require(test, sums[0] > 0 && sums[0] < THREADS);
}

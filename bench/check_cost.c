/* What the checker adds to the time of the demo's GEMM. */
#include "bench.h"
#include "checked_launch.h"
#include "measure.h"

#include <gemm/gemm.h>

enum { TRIALS = 7, SIZE = GEMM_DEFAULT_SIZE };

static uint16_t host_a[SIZE * SIZE];
static uint16_t host_b[SIZE * SIZE];
static float host_c[SIZE * SIZE];

static bool time_gemm(const gemm_args *args, bool checked, double *seconds)
{
    dw_launch_config config = gemm_config(args->shape);
    config.no_check = !checked;
    if (dw_memset(args->c, 0, sizeof host_c) != DW_OK)
        return false;
    const double start = now_seconds();
    const dw_status status = dw_launch(&gemm, &config, args);
    *seconds = now_seconds() - start;
    return status == DW_OK && verdict_fits(&config) &&
           dw_memcpy_to_host(host_c, args->c, sizeof host_c) == DW_OK &&
           gemm_check(args->shape, host_a, host_b, host_c, 0);
}

static bool compare_times(const gemm_args *args)
{
    double checked[TRIALS];
    double unchecked[TRIALS];
    for (size_t trial = 0; trial < TRIALS; trial++)
        if (!time_gemm(args, true, &checked[trial]) || !time_gemm(args, false, &unchecked[trial]))
            return false;
    const double with = median(checked, TRIALS);
    const double without = median(unchecked, TRIALS);
    print_figure("checked and proved", with, "s");
    print_figure("with --no-check", without, "s");
    return print_at_most("cost of checking", with / without, "times", 3);
}

bool bench_check_cost(void)
{
    uint16_t *a = dw_malloc(sizeof host_a);
    uint16_t *b = dw_malloc(sizeof host_b);
    const gemm_args args = {{SIZE, SIZE, SIZE}, a, b, dw_malloc(sizeof host_c), false};
    gemm_make_inputs(args.shape, host_a, host_b);
    const bool passed =
        a && b && args.c && dw_memcpy_to_device(a, host_a, sizeof host_a) == DW_OK &&
        dw_memcpy_to_device(b, host_b, sizeof host_b) == DW_OK && compare_times(&args);
    dw_free(a);
    dw_free(b);
    dw_free(args.c);
    return passed;
}

/* A program that times one of the examples' GEMMs, and is built for either back end. It prints the
 * CPU time that the product takes, with its copies to and from the device, and the result's digest.
 */
#include "measure.h"

#include <common/program.h>
#include <gemm/gemm.h>
#include <hopper_gemm/hopper_gemm.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CLUSTERS = 4 };

/* With wgmma, the kernel fills `narrow_c` in place of `c`. */
typedef struct product {
    bool wgmma;
    uint16_t *a, *b, *narrow_c;
    float *c;
} product;

static bool multiply(const product *work, uint32_t size)
{
    const gemm_shape shape = {size, size, size};
    if (work->wgmma)
        return hopper_gemm_run((hopper_gemm_job){shape, CLUSTERS}, 0, work->a, work->b,
                               work->narrow_c);
    return gemm_run(shape, false, work->a, work->b, work->c);
}

static bool run(const product *work, uint32_t size, bool verify)
{
    const gemm_shape shape = {size, size, size};
    const size_t count = (size_t)size * size;
    gemm_make_inputs(shape, work->a, work->b);
    /* A small product comes first, so that translating the kernel is not timed. */
    if (!multiply(work, GEMM_TILE))
        return false;
    const double start = cpu_seconds();
    if (!multiply(work, size))
        return false;
    const double seconds = cpu_seconds() - start;
    for (size_t i = 0; work->wgmma && i < count; i++)
        work->c[i] = dw_float_from_f16(work->narrow_c[i]);
    printf("%.6f %016" PRIx64 "\n", seconds, example_digest(work->c, sizeof *work->c * count));
    return !verify ||
           gemm_check(shape, work->a, work->b, work->c, work->wgmma ? EXAMPLE_F16_ROUNDING : 0);
}

static bool is_usage_right(int argc, char **argv)
{
    if ((argc == 3 || (argc == 4 && strcmp(argv[3], "--verify") == 0)) &&
        (strcmp(argv[1], "mma") == 0 || strcmp(argv[1], "wgmma") == 0))
        return true;
    fputs("usage: bench-gemm mma|wgmma SIZE [--verify]\n", stderr);
    return false;
}

int main(int argc, char **argv)
{
    uint32_t size = 0;
    const example_size rule = {"SIZE", GEMM_TILE, &size};
    if (!is_usage_right(argc, argv) || !example_parse_sizes("bench-gemm", &rule, 1, &argv[2]))
        return EXIT_USAGE;

    const size_t count = (size_t)size * size;
    const product work = {strcmp(argv[1], "wgmma") == 0, example_allocate(sizeof *work.a * count),
                          example_allocate(sizeof *work.b * count),
                          example_allocate(sizeof *work.narrow_c * count),
                          example_allocate(sizeof *work.c * count)};
    const bool passed = work.a && work.b && work.narrow_c && work.c && run(&work, size, argc == 4);
    free(work.a);
    free(work.b);
    free(work.narrow_c);
    free(work.c);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}

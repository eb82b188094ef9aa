/* Runs the GEMM in kernel.c and checks its result. */
#include "../common/program.h"
#include "gemm.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The three matrices, all on the host or all on the device. */
typedef struct matrices {
    uint16_t *a, *b;
    float *c;
} matrices;

/* The API says on stderr why a call failed, so here a failure only has to stop the run. */
static bool multiply_on_device(gemm_shape shape, matrices host, bool wrong_parity)
{
    const size_t a_bytes = sizeof *host.a * shape.m * shape.k;
    const size_t b_bytes = sizeof *host.b * shape.k * shape.n;
    const size_t c_bytes = sizeof *host.c * shape.m * shape.n;
    const matrices device = {example_upload(host.a, a_bytes), example_upload(host.b, b_bytes),
                             dw_malloc(c_bytes)};
    const gemm_args args = {shape, device.a, device.b, device.c, wrong_parity};
    const dw_launch_config config = gemm_config(shape);

    const bool ran = device.a && device.b && device.c &&
                     dw_launch(&gemm, &config, &args) == DW_OK &&
                     dw_memcpy_to_host(host.c, device.c, c_bytes) == DW_OK;
    dw_free(device.a);
    dw_free(device.b);
    dw_free(device.c);
    return ran;
}

static bool run(gemm_shape shape, matrices host, bool wrong_parity)
{
    gemm_make_inputs(shape, host.a, host.b);
    if (!multiply_on_device(shape, host, wrong_parity) ||
        !gemm_check(shape, host.a, host.b, host.c, 0))
        return false;
    printf("gemm %" PRIu32 "x%" PRIu32 "x%" PRIu32 " on %s: agrees with double precision; "
           "digest %016" PRIx64 "\n",
           shape.m, shape.n, shape.k, dw_backend(),
           example_digest(host.c, sizeof *host.c * shape.m * shape.n));
    return true;
}

static bool parse_shape(int count, char **words, gemm_shape *shape)
{
    const example_size sizes[] = {
        {"M", GEMM_TILE, &shape->m}, {"N", GEMM_TILE, &shape->n}, {"K", GEMM_STEP, &shape->k}};
    if (count != 0 && count != 3) {
        fputs("usage: gemm [--wrong-parity] [M N K]\n", stderr);
        return false;
    }
    return example_parse_sizes("gemm", sizes, count, words);
}

int main(int argc, char **argv)
{
    const bool wrong_parity = argc > 1 && strcmp(argv[1], "--wrong-parity") == 0;
    const int first_size = wrong_parity ? 2 : 1;
    gemm_shape shape = {GEMM_DEFAULT_SIZE, GEMM_DEFAULT_SIZE, GEMM_DEFAULT_SIZE};
    if (!parse_shape(argc - first_size, &argv[first_size], &shape))
        return EXIT_USAGE;
    if (wrong_parity && strcmp(dw_backend(), "sim") != 0) {
        fputs("gemm: --wrong-parity would hang a GPU; run it on the emulator\n", stderr);
        return EXIT_USAGE;
    }

    const matrices host = {example_allocate(sizeof *host.a * shape.m * shape.k),
                           example_allocate(sizeof *host.b * shape.k * shape.n),
                           example_allocate(sizeof *host.c * shape.m * shape.n)};
    const bool passed = host.a && host.b && host.c && run(shape, host, wrong_parity);
    free(host.a);
    free(host.b);
    free(host.c);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}

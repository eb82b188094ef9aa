/* Runs the GEMM in kernel.c and checks its result. */
#include "../common/program.h"
#include "gemm.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct matrices {
    uint16_t *a, *b;
    float *c;
} matrices;

static bool run(gemm_shape shape, matrices host, bool wrong_parity)
{
    gemm_make_inputs(shape, host.a, host.b);
    if (!gemm_run(shape, wrong_parity, host.a, host.b, host.c) ||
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

/* Runs the GEMM in kernel.c and checks its result. */
#include "../common/program.h"
#include "hopper_gemm.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static bool check(gemm_shape shape, const uint16_t *a, const uint16_t *b, const uint16_t *c)
{
    const size_t count = (size_t)shape.m * shape.n;
    float *wide = example_allocate(count * sizeof *wide);
    for (size_t i = 0; wide != NULL && i < count; i++)
        wide[i] = dw_float_from_f16(c[i]);
    const bool agrees = wide != NULL && gemm_check(shape, a, b, wide, EXAMPLE_F16_ROUNDING);
    free(wide);
    return agrees;
}

static bool run(hopper_gemm_job job, uint16_t *a, uint16_t *b, uint16_t *c)
{
    const gemm_shape shape = job.shape;
    gemm_make_inputs(shape, a, b);
    if (!hopper_gemm_run(job, 0, a, b, c) || !check(shape, a, b, c))
        return false;
    printf("hopper_gemm %" PRIu32 "x%" PRIu32 "x%" PRIu32 " on %s: agrees with double precision; "
           "digest %016" PRIx64 "\n",
           shape.m, shape.n, shape.k, dw_backend(),
           example_digest(c, sizeof *c * shape.m * shape.n));
    return true;
}

static bool parse_job(int count, char **words, hopper_gemm_job *job)
{
    const example_size sizes[] = {{"M", 1, &job->shape.m},
                                  {"N", HOPPER_GEMM_UNIT, &job->shape.n},
                                  {"K", HOPPER_GEMM_UNIT, &job->shape.k},
                                  {"CLUSTERS", 1, &job->clusters}};
    if (count != 0 && count != 3 && count != 4) {
        fputs("usage: hopper_gemm [M N K [CLUSTERS]]\n", stderr);
        return false;
    }
    return example_parse_sizes("hopper_gemm", sizes, count, words);
}

int main(int argc, char **argv)
{
    hopper_gemm_job job = hopper_gemm_default_job();
    if (!parse_job(argc - 1, &argv[1], &job))
        return EXIT_USAGE;

    uint16_t *a = example_allocate(sizeof *a * job.shape.m * job.shape.k);
    uint16_t *b = example_allocate(sizeof *b * job.shape.k * job.shape.n);
    uint16_t *c = example_allocate(sizeof *c * job.shape.m * job.shape.n);
    const bool passed = a && b && c && run(job, a, b, c);
    free(a);
    free(b);
    free(c);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}

/* The examples that need sm_90a. The first batch of each has its program's default size. */
#include "attention/attention.h"
#include "case.h"
#include "common/program.h"
#include "hopper_gemm/hopper_gemm.h"

static uint16_t *halves(case_context *test, size_t count)
{
    return (uint16_t *)case_words(test, count / 2);
}

static void report(case_context *test, const char *label, bool ran, const uint16_t *outputs,
                   size_t count)
{
    case_require_ok(test, label, ran ? DW_OK : DW_ERROR_KERNEL);
    const case_table table = {label, count / 2, 0, 0, 1, false, NULL, (const uint32_t *)outputs};
    case_report(test, &table);
}

CASE_BULK(example_hopper_gemm, 3, 2)
{
    const hopper_gemm_job jobs[] = {
        hopper_gemm_default_job(), {{3, 8, 8}, 2}, {{1024, 384, 448}, 5}};
    const gemm_shape shape = jobs[batch].shape;
    uint16_t *a = halves(test, (size_t)shape.m * shape.k);
    uint16_t *b = halves(test, (size_t)shape.k * shape.n);
    uint16_t *c = halves(test, (size_t)shape.m * shape.n);
    gemm_make_inputs(shape, a, b);
    const bool ran = hopper_gemm_run(jobs[batch], case_config(test, 1, 1).seed, a, b, c);
    report(test, "C", ran, c, (size_t)shape.m * shape.n);
}

CASE_BULK(example_attention, 3, 2)
{
    const attention_shape shapes[] = {
        {ATTENTION_DEFAULT_QUERIES, ATTENTION_DEFAULT_KEYS}, {3, 5}, {512, 1024}};
    const attention_shape shape = shapes[batch];
    uint16_t *inputs = halves(test, attention_input_count(shape));
    uint16_t *o = halves(test, (size_t)shape.queries * ATTENTION_WIDTH);
    uint64_t state = 1;
    example_fill_f16(&state, inputs, attention_input_count(shape));
    const bool ran = attention_run(shape, case_config(test, 1, 1).seed, inputs, o);
    report(test, "O", ran, o, (size_t)shape.queries * ATTENTION_WIDTH);
}

#include "pes.h"

#include <string.h>

static size_t volume(dw_dim3 dim)
{
    return (size_t)dim.x * (dim.y == 0 ? 1 : dim.y) * (dim.z == 0 ? 1 : dim.z);
}

static dw_status upload(uint32_t *symmetric, uint32_t pes, const uint32_t *words, size_t each)
{
    dw_status status = DW_OK;
    for (uint32_t pe = 0; pe < pes && status == DW_OK; pe++) {
        status = dw_memcpy_to_device(dw_shmem_copy_of(symmetric, (int32_t)pe), &words[pe * each],
                                     each * sizeof *words);
    }
    return status;
}

static dw_status download(uint32_t *words, uint32_t pes, const uint32_t *symmetric, size_t each)
{
    dw_status status = DW_OK;
    for (uint32_t pe = 0; pe < pes && status == DW_OK; pe++) {
        status = dw_memcpy_to_host(&words[pe * each], dw_shmem_copy_of(symmetric, (int32_t)pe),
                                   each * sizeof *words);
    }
    return status;
}

static void run(case_context *test, const char *label, const case_launch *launch, uint32_t pes)
{
    const size_t rows = volume(launch->config.grid) * volume(launch->config.block);
    const size_t in_each = rows * launch->input_words;
    const size_t out_each = rows * launch->output_words;
    uint32_t *inputs = case_words(test, pes * in_each);
    uint32_t *outputs = case_words(test, pes * out_each);
    for (size_t i = 0; i < pes * in_each; i++) {
        inputs[i] = case_random(test);
    }
    memset(outputs, CASE_UNWRITTEN & 0xFF, pes * out_each * sizeof *outputs);

    const pes_args args = {dw_shmem_malloc(pes, launch->scratch_words * sizeof(uint32_t)),
                           dw_shmem_malloc(pes, in_each * sizeof *inputs),
                           dw_shmem_malloc(pes, out_each * sizeof *outputs),
                           launch->input_words,
                           launch->output_words,
                           launch->variant};
    dw_launch_config config = launch->config;
    config.seed = case_config(test, 1, 1).seed;
    config.schedules = 2; /* a search of so many PEs is for tests/shmem */
    config.pes = pes;
    if (upload(args.in, pes, inputs, in_each) != DW_OK ||
        upload(args.out, pes, outputs, out_each) != DW_OK) {
        case_fail(test, label, "cannot prepare the buffers");
    }
    case_require_ok(test, label, dw_launch(launch->kernel, &config, &args));
    case_require_ok(test, label, download(outputs, pes, args.out, out_each));
    case_report(test, &(case_table){label, pes * rows, (uint32_t)volume(config.block),
                                    args.input_words, args.output_words, false, inputs, outputs});
    dw_shmem_free(args.heap);
    dw_shmem_free(args.in);
    dw_shmem_free(args.out);
}

void case_run_on_pes(case_context *test, const char *label, const case_launch *launch)
{
    static const uint32_t counts[] = {8, 64};
    for (size_t i = 0; i < CASE_LENGTH(counts); i++) {
        run(test, case_text(test, "%s, %u PEs", label, counts[i]), launch, counts[i]);
    }
}

/* Launches a kernel on a row of words for each thread. */
#include "context.h"

#include <string.h>

typedef struct buffer {
    uint32_t *device;
    size_t words;
} buffer;

case_launch case_shape(const dw_kernel *kernel, uint32_t ctas, uint32_t threads,
                       uint32_t input_words, uint32_t output_words)
{
    return (case_launch){.kernel = kernel,
                         .config = dw_config(ctas, threads),
                         .input_words = input_words,
                         .output_words = output_words};
}

void case_report_word(case_context *test, const char *label, uint32_t word)
{
    case_report(test,
                &(case_table){.label = label, .rows = 1, .output_words = 1, .outputs = &word});
}

static size_t volume(dw_dim3 dim)
{
    return (size_t)dim.x * (dim.y == 0 ? 1 : dim.y) * (dim.z == 0 ? 1 : dim.z);
}

static const uint32_t *random_words(case_context *test, size_t count)
{
    uint32_t *words = case_words(test, count);
    for (size_t i = 0; i < count; i++) {
        words[i] = case_random(test);
    }
    return words;
}

/* Holds `contents`, or if there are none the byte `fill`. */
static buffer upload(case_context *test, size_t words, const uint32_t *contents, uint8_t fill)
{
    if (words == 0) {
        return (buffer){NULL, 0};
    }
    const size_t bytes = words * sizeof(uint32_t);
    uint32_t *device = dw_malloc(bytes);
    if (device == NULL || (contents != NULL ? dw_memcpy_to_device(device, contents, bytes)
                                            : dw_memset(device, fill, bytes)) != DW_OK) {
        case_fail(test, "device memory", "cannot prepare a buffer");
    }
    return (buffer){device, words};
}

static const uint32_t *download(case_context *test, buffer from)
{
    uint32_t *words = case_words(test, from.words);
    if (from.words != 0) {
        case_require_ok(test, "reading the outputs",
                        dw_memcpy_to_host(words, from.device, from.words * sizeof *words));
    }
    return words;
}

static dw_status launch_text(const char *text, const dw_launch_config *config, case_args args)
{
    void *parameters[] = {(void *)&args.in,  (void *)&args.out,  (void *)&args.scratch,
                          &args.input_words, &args.output_words, &args.variant};
    dw_module *module = NULL;
    dw_status status = dw_module_load(&module, "case.ptx", text, strlen(text));
    if (status == DW_OK) {
        status = dw_module_launch(module, "k", config, parameters);
    }
    dw_module_unload(module);
    return status;
}

/* Whether there are outputs to compare. `text` is NULL for a C kernel. */
static bool run_kernel(case_context *test, const char *label, const char *text,
                       const case_launch *launch, const case_args *args)
{
    if (case_has_failed(test)) {
        return false;
    }
    dw_launch_config config = launch->config;
    config.seed = case_config(test, 1, 1).seed;
    const dw_status status =
        text != NULL ? launch_text(text, &config, *args) : dw_launch(launch->kernel, &config, args);
    if (launch->may_fail) {
        case_report_word(test, case_text(test, "status of %s", label), status);
    }
    if (!launch->may_fail || status == DW_OK) {
        case_require_ok(test, label, status);
    }
    return status == DW_OK;
}

void case_run(case_context *test, const char *label, const case_launch *launch)
{
    case_run_ptx(test, label, NULL, launch);
}

case_table case_compute_ptx(case_context *test, const char *label, const char *text,
                            const case_launch *launch)
{
    case_table table = {.label = label,
                        .rows = volume(launch->config.grid) * volume(launch->config.block),
                        .rows_per_cta = (uint32_t)volume(launch->config.block),
                        .input_words = launch->input_words,
                        .output_words = launch->output_words,
                        .show_warp_inputs = launch->show_warp_inputs,
                        .inputs = launch->inputs};
    if (table.inputs == NULL) {
        table.inputs = random_words(test, table.rows * table.input_words);
    }
    const buffer in = upload(test, table.rows * table.input_words, table.inputs, 0);
    const buffer out = upload(test, table.rows * table.output_words, NULL, CASE_UNWRITTEN & 0xFF);
    const buffer scratch = upload(test, launch->scratch_words, NULL, 0);
    const case_args args = {in.device,         out.device,         scratch.device,
                            table.input_words, table.output_words, launch->variant};
    if (run_kernel(test, label, text, launch, &args)) {
        table.outputs = download(test, out);
    }
    dw_free(in.device);
    dw_free(out.device);
    dw_free(scratch.device);
    return table;
}

void case_run_ptx(case_context *test, const char *label, const char *text,
                  const case_launch *launch)
{
    const case_table table = case_compute_ptx(test, label, text, launch);
    if (table.outputs != NULL) {
        case_report(test, &table);
    }
}

/* The kernels of examples/, on the inputs that those programs give them. */
#include "case.h"
#include "cluster_exchange/exchange.h"
#include "gemm/gemm.h"

typedef struct device_pair {
    void *in, *out;
} device_pair;

static device_pair upload(case_context *test, const case_table *table)
{
    const size_t in_bytes = table->rows * table->input_words * sizeof(uint32_t);
    const device_pair device = {dw_malloc(in_bytes),
                                dw_malloc(table->rows * table->output_words * sizeof(uint32_t))};
    if (device.out == NULL || dw_memcpy_to_device(device.in, table->inputs, in_bytes) != DW_OK) {
        case_fail(test, table->label, "cannot prepare the buffers");
    }
    return device;
}

/* Fills in the table's outputs, and reports it. */
static void download(case_context *test, case_table *table, device_pair device)
{
    const size_t words = table->rows * table->output_words;
    uint32_t *outputs = case_words(test, words);
    case_require_ok(test, table->label,
                    dw_memcpy_to_host(outputs, device.out, words * sizeof *outputs));
    table->outputs = outputs;
    case_report(test, table);
    dw_free(device.in);
    dw_free(device.out);
}

static dw_launch_config with_seed(const case_context *test, dw_launch_config config)
{
    config.seed = case_config(test, 1, 1).seed;
    return config;
}

/* The matrices are square, so A and B together have a word for each word of C. */
CASE_BULK(example_gemm, 1, 1)
{
    const gemm_shape shape = {GEMM_DEFAULT_SIZE, GEMM_DEFAULT_SIZE, GEMM_DEFAULT_SIZE};
    const size_t elements = (size_t)shape.m * shape.n;
    uint32_t *inputs = case_words(test, elements);
    gemm_make_inputs(shape, (uint16_t *)inputs, (uint16_t *)inputs + elements);
    case_table table = {"C", elements, 0, 1, 1, false, inputs, NULL};

    const device_pair device = upload(test, &table);
    const uint16_t *a = (const uint16_t *)device.in;
    const gemm_args args = {shape, a, a + elements, (float *)device.out, false};
    const dw_launch_config config = with_seed(test, gemm_config(shape));
    case_require_ok(test, table.label, dw_launch(&gemm, &config, &args));
    download(test, &table, device);
}

CASE(example_cluster_exchange)
{
    uint32_t *inputs = case_words(test, sizeof(exchange_vectors) / sizeof(uint32_t));
    exchange_make_inputs((exchange_vectors *)inputs);
    case_table table = {"sums",          EXCHANGE_CTAS, 0,      EXCHANGE_LENGTH,
                        EXCHANGE_LENGTH, false,         inputs, NULL};

    const device_pair device = upload(test, &table);
    const exchange_args args = {(const exchange_vectors *)device.in,
                                (exchange_vectors *)device.out};
    const dw_launch_config config = with_seed(test, exchange_config());
    case_require_ok(test, table.label, dw_launch(&cluster_exchange, &config, &args));
    download(test, &table, device);
}

/* Two matmuls as Triton compiled them: one fed by cp.async, and one by TMA. See triton/matmul.py.
 */
#include "case.h"
#include "common/program.h"

enum { M = 128, N = 192, K = 320, TILE = 64, THREADS = 128 };

typedef struct matrix {
    void *device;
    uint32_t rows, columns;
    /* Triton passes these beside a tensor map. */
    uint64_t row_stride, column_stride;
    dw_tensor_map map;
} matrix;

static void make_matrix(case_context *test, matrix *made, uint32_t rows, uint32_t columns)
{
    const size_t count = (size_t)rows * columns;
    uint16_t *values = (uint16_t *)case_words(test, count / 2);
    uint64_t state = case_random(test);
    example_fill_f16(&state, values, count);
    made->device = example_upload(values, count * sizeof *values);
    made->rows = rows;
    made->columns = columns;
    made->row_stride = columns;
    made->column_stride = 1;
    dw_tensor_map_config config =
        dw_tensor_map_2d(DW_DATA_F16, made->device, columns, rows, TILE, TILE);
    config.swizzle = DW_SWIZZLE_128;
    case_require_ok(test, "a map", dw_tensor_map_encode_tiled(&made->map, &config));
}

static void multiply(case_context *test, const char *kernel, uint32_t shared_bytes,
                     void **parameters, const matrix *c)
{
    dw_module *module = NULL;
    dw_launch_config config = case_config(test, M / TILE, THREADS);
    config.grid.y = N / TILE;
    config.dynamic_shared_bytes = shared_bytes;
    dw_status status =
        dw_module_load_file(&module, case_text(test, "%s/%s.ptx", DIFFTEST_TRITON, kernel));
    status = status == DW_OK ? dw_module_launch(module, kernel, &config, parameters) : status;
    case_require_ok(test, kernel, status);
    dw_module_unload(module);

    const size_t words = (size_t)M * N / 2;
    uint32_t *outputs = case_words(test, words);
    case_require_ok(test, "C", dw_memcpy_to_host(outputs, c->device, words * sizeof *outputs));
    const case_table table = {kernel, words, 0, 0, 1, false, NULL, outputs};
    case_report(test, &table);
}

#define DESCRIPTOR(of) &(of).map, &(of).rows, &(of).columns, &(of).row_stride, &(of).column_stride

CASE_BULK(triton_matmul, 2, 2)
{
    matrix a;
    matrix b;
    matrix c;
    void *no_scratch = NULL;
    make_matrix(test, &a, M, K);
    make_matrix(test, &b, K, N);
    make_matrix(test, &c, M, N);
    void *by_pointers[] = {&a.device,  &b.device,   &c.device,  &b.columns,
                           &a.columns, &no_scratch, &no_scratch};
    void *by_maps[] = {DESCRIPTOR(a), DESCRIPTOR(b), DESCRIPTOR(c),
                       &a.columns,    &no_scratch,   &no_scratch};
    if (batch == 0) {
        multiply(test, "matmul", 49152, by_pointers, &c);
    } else {
        multiply(test, "matmul_tma", 49176, by_maps, &c);
    }
    dw_free(a.device);
    dw_free(b.device);
    dw_free(c.device);
}

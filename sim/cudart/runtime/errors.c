/* The last error, and the errors' names. */
#include "cudart/runtime/api.h"

static const char unknown[] = "unrecognized error code";
static _Thread_local dw_cuda_error last_error;

dw_cuda_error dw_cudart_remember(dw_cuda_error error)
{
    if (error != DW_CUDA_SUCCESS) {
        last_error = error;
    }
    return error;
}

DW_API dw_cuda_error cudaPeekAtLastError(void)
{
    return last_error;
}

DW_API dw_cuda_error cudaGetLastError(void)
{
    const dw_cuda_error error = last_error;
    last_error = DW_CUDA_SUCCESS;
    return error;
}

#define ROW(identifier, code, name, text) {code, #name, text},
static const struct description {
    int32_t code;
    const char *name;
    const char *text;
} descriptions[] = {DW_CUDA_ERRORS(ROW){0, unknown, unknown}};

static const struct description *describe(int32_t code)
{
    const struct description *row = descriptions;
    while (row->name != unknown && row->code != code) {
        row++;
    }
    return row;
}

DW_API const char *cudaGetErrorName(int32_t code)
{
    return describe(code)->name;
}

DW_API const char *cudaGetErrorString(int32_t code)
{
    return describe(code)->text;
}

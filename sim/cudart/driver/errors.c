/* The errors' names. */
#include "cudart/device/call.h"

#define UNKNOWN "unrecognized error code"
#define ROW(identifier, ...) {__VA_ARGS__},
static const dw_cuda_error_names rows[] = {DW_CUDA_ERRORS(ROW){-1, UNKNOWN, NULL, UNKNOWN}};

const dw_cuda_error_names *dw_cuda_name_error(int32_t code)
{
    const dw_cuda_error_names *row = rows;
    while (row->code != -1 && row->code != code) {
        row++;
    }
    return row;
}

static dw_cuda_error answer(const char **place, const char *text)
{
    return dw_cuda_require(DW_CUDA_ANSWER(place, text) == DW_CUDA_SUCCESS && text != NULL);
}

DW_API dw_cuda_error cuGetErrorName(int32_t code, const char **name)
{
    return answer(name, dw_cuda_name_error(code)->in_driver);
}

DW_API dw_cuda_error cuGetErrorString(int32_t code, const char **text)
{
    const dw_cuda_error_names *names = dw_cuda_name_error(code);
    return answer(text, names->in_driver != NULL ? names->text : NULL);
}

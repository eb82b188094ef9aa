/* The last error, and the errors' names. */
#include "cudart/runtime/api.h"

static _Thread_local dw_cuda_error last_error;

dw_cuda_error dw_cudart_remember(dw_cuda_error error)
{
    /* Since CUDA 13 an impossible grid or block is just an invalid value. */
    if (error == DW_CUDA_INVALID_CONFIGURATION && DW_CUDART_MAJOR >= 13) {
        error = DW_CUDA_INVALID_VALUE;
    }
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

DW_API const char *cudaGetErrorName(int32_t code)
{
    return dw_cuda_name_error(code)->in_runtime;
}

DW_API const char *cudaGetErrorString(int32_t code)
{
    return dw_cuda_name_error(code)->text;
}

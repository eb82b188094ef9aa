/* What the driver's functions on memory, modules and streams share. A CUdeviceptr is passed as a
 * pointer is, so it is declared as one. */
#ifndef DW_CUDART_DRIVER_API_H
#define DW_CUDART_DRIVER_API_H

#include "cudart/device/call.h"

/* The runtime tells some errors apart that the driver does not. */
static inline dw_cuda_error dw_driver_error(dw_cuda_error error)
{
    if (error == DW_CUDA_SUCCESS || dw_cuda_name_error((int32_t)error)->in_driver != NULL) {
        return error;
    }
    return error == DW_CUDA_INVALID_DEVICE_FUNCTION ? DW_CUDA_INVALID_RESOURCE_HANDLE
                                                    : DW_CUDA_INVALID_VALUE;
}

#define CALL(work) dw_driver_error(DW_CUDA_CALL(work))

#endif

/* What the functions of libcudart share. These files are compiled for each major version, which
 * DW_CUDART_MAJOR gives. The functions' prototypes are those of the toolkit's cuda_runtime_api.h.
 */
#ifndef DW_CUDART_RUNTIME_API_H
#define DW_CUDART_RUNTIME_API_H

#include "cudart/device/call.h"

/* Keeps an error for cudaGetLastError, and returns it. */
dw_cuda_error dw_cudart_remember(dw_cuda_error error);

/* The body of a function that needs a sound context, and of one that does not. */
#define CALL(work) dw_cudart_remember(DW_CUDA_CALL(work))
#define CALL_ALWAYS(work) dw_cudart_remember(DW_CUDA_CALL_ALWAYS(work))

#endif

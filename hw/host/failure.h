/* How the GPU back end says why a call failed. */
#ifndef DRYWARP_HW_FAILURE_H
#define DRYWARP_HW_FAILURE_H

#include <drywarp/host.h>

#include <cuda_runtime_api.h>

/* The user's call. */
typedef struct hw_call {
    const char *file;
    uint32_t line;
} hw_call;

/* Prints the message on stderr and returns `status`. */
dw_status dw_hw_fail(hw_call call, dw_status status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* DW_OK if CUDA succeeded. Otherwise prints the message with CUDA's reason and returns the status
 * for it, which is `refusal` if CUDA objects to the call's arguments. */
dw_status dw_hw_check(hw_call call, cudaError_t error, dw_status refusal, const char *format, ...)
    __attribute__((format(printf, 4, 5)));

/* Sets the calling thread's verdict. */
void dw_hw_note_launch(dw_status status);

#endif

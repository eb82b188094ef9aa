#include "failure.h"

#include <stdarg.h>
#include <stdio.h>

static dw_status status_of(cudaError_t error, dw_status refusal)
{
    switch (error) {
    case cudaErrorMemoryAllocation: return DW_ERROR_OUT_OF_MEMORY;
    case cudaErrorLaunchTimeout: return DW_ERROR_LIMIT;
    case cudaErrorNoDevice:
    case cudaErrorInsufficientDriver:
    case cudaErrorStubLibrary:
    case cudaErrorInitializationError:
    case cudaErrorDevicesUnavailable:
    case cudaErrorSystemDriverMismatch:
    case cudaErrorSystemNotReady:
    case cudaErrorCompatNotSupportedOnDevice:
    case cudaErrorNoKernelImageForDevice:
    case cudaErrorUnsupportedPtxVersion: return DW_ERROR_NO_DEVICE;
    case cudaErrorAssert:
    case cudaErrorLaunchFailure:
    case cudaErrorIllegalAddress:
    case cudaErrorIllegalInstruction:
    case cudaErrorMisalignedAddress:
    case cudaErrorInvalidAddressSpace:
    case cudaErrorInvalidPc:
    case cudaErrorHardwareStackError: return DW_ERROR_KERNEL;
    default: return refusal;
    }
}

static const char *kind_of(dw_status status)
{
    switch (status) {
    case DW_ERROR_KERNEL: return "gpu-fault";
    case DW_ERROR_INVALID_LAUNCH: return "invalid-launch";
    case DW_ERROR_LIMIT: return "limit";
    case DW_ERROR_OUT_OF_MEMORY: return "out-of-memory";
    case DW_ERROR_NO_DEVICE: return "no-device";
    default: return "invalid-argument";
    }
}

__attribute__((format(printf, 4, 0))) static void
print(hw_call call, dw_status status, cudaError_t error, const char *format, va_list values)
{
    flockfile(stderr);
    fprintf(stderr, "%s:%u: error[%s]: ", call.file, call.line, kind_of(status));
    vfprintf(stderr, format, values);
    fputc('\n', stderr);
    if (error != cudaSuccess) {
        fprintf(stderr, "  note: CUDA says: %s (%s)\n", cudaGetErrorString(error),
                cudaGetErrorName(error));
    }
    if (status == DW_ERROR_KERNEL) {
        fputs("  note: after a kernel fails, CUDA refuses all further work from its process\n"
              "  help: build the same file for the emulator to learn the cause\n",
              stderr);
    }
    funlockfile(stderr);
}

dw_status dw_hw_fail(hw_call call, dw_status status, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    print(call, status, cudaSuccess, format, values);
    va_end(values);
    return status;
}

dw_status dw_hw_check(hw_call call, cudaError_t error, dw_status refusal, const char *format, ...)
{
    if (error == cudaSuccess) {
        return DW_OK;
    }
    /* Forget the error, or the program's own CUDA code would find it later. */
    (void)cudaGetLastError();
    const dw_status status = status_of(error, refusal);
    va_list values;
    va_start(values, format);
    print(call, status, error, format, values);
    va_end(values);
    return status;
}

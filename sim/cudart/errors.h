/* CUDA's error codes. The runtime and the driver number them alike. */
#ifndef DW_CUDART_ERRORS_H
#define DW_CUDART_ERRORS_H

#include <drywarp/types.h>

/* X(identifier, code, the runtime's name, the driver's name, its text). Programs print and compare
 * the texts, so they are CUDA's. */
/* clang-format off */
#define DW_CUDA_ERRORS(X) \
    X(SUCCESS, 0, "cudaSuccess", "CUDA_SUCCESS", "no error") \
    X(INVALID_VALUE, 1, "cudaErrorInvalidValue", "CUDA_ERROR_INVALID_VALUE", "invalid argument") \
    X(MEMORY_ALLOCATION, 2, "cudaErrorMemoryAllocation", "CUDA_ERROR_OUT_OF_MEMORY", "out of memory") \
    X(INITIALIZATION_ERROR, 3, "cudaErrorInitializationError", "CUDA_ERROR_NOT_INITIALIZED", "initialization error") \
    X(CUDART_UNLOADING, 4, "cudaErrorCudartUnloading", "CUDA_ERROR_DEINITIALIZED", "driver shutting down") \
    X(INVALID_CONFIGURATION, 9, "cudaErrorInvalidConfiguration", NULL, "invalid configuration argument") \
    X(INVALID_PITCH_VALUE, 12, "cudaErrorInvalidPitchValue", NULL, "invalid pitch argument") \
    X(INVALID_SYMBOL, 13, "cudaErrorInvalidSymbol", NULL, "invalid device symbol") \
    X(INVALID_DEVICE_POINTER, 17, "cudaErrorInvalidDevicePointer", NULL, "invalid device pointer") \
    X(INVALID_MEMCPY_DIRECTION, 21, "cudaErrorInvalidMemcpyDirection", NULL, "invalid copy direction for memcpy") \
    X(INSUFFICIENT_DRIVER, 35, "cudaErrorInsufficientDriver", NULL, "CUDA driver version is insufficient for CUDA runtime version") \
    X(DEVICES_UNAVAILABLE, 46, "cudaErrorDevicesUnavailable", "CUDA_ERROR_DEVICE_UNAVAILABLE", "CUDA-capable device(s) is/are busy or unavailable") \
    X(MISSING_CONFIGURATION, 52, "cudaErrorMissingConfiguration", NULL, "__global__ function call is not configured") \
    X(INVALID_DEVICE_FUNCTION, 98, "cudaErrorInvalidDeviceFunction", NULL, "invalid device function") \
    X(NO_DEVICE, 100, "cudaErrorNoDevice", "CUDA_ERROR_NO_DEVICE", "no CUDA-capable device is detected") \
    X(INVALID_DEVICE, 101, "cudaErrorInvalidDevice", "CUDA_ERROR_INVALID_DEVICE", "invalid device ordinal") \
    X(INVALID_KERNEL_IMAGE, 200, "cudaErrorInvalidKernelImage", "CUDA_ERROR_INVALID_IMAGE", "device kernel image is invalid") \
    X(DEVICE_UNINITIALIZED, 201, "cudaErrorDeviceUninitialized", "CUDA_ERROR_INVALID_CONTEXT", "invalid device context") \
    X(NO_KERNEL_IMAGE_FOR_DEVICE, 209, "cudaErrorNoKernelImageForDevice", "CUDA_ERROR_NO_BINARY_FOR_GPU", "no kernel image is available for execution on the device") \
    X(UNSUPPORTED_LIMIT, 215, "cudaErrorUnsupportedLimit", "CUDA_ERROR_UNSUPPORTED_LIMIT", "limit is not supported on this architecture") \
    X(PEER_ACCESS_UNSUPPORTED, 217, "cudaErrorPeerAccessUnsupported", "CUDA_ERROR_PEER_ACCESS_UNSUPPORTED", "peer access is not supported between these two devices") \
    X(INVALID_PTX, 218, "cudaErrorInvalidPtx", "CUDA_ERROR_INVALID_PTX", "a PTX JIT compilation failed") \
    X(FILE_NOT_FOUND, 301, "cudaErrorFileNotFound", "CUDA_ERROR_FILE_NOT_FOUND", "file not found") \
    X(INVALID_RESOURCE_HANDLE, 400, "cudaErrorInvalidResourceHandle", "CUDA_ERROR_INVALID_HANDLE", "invalid resource handle") \
    X(SYMBOL_NOT_FOUND, 500, "cudaErrorSymbolNotFound", "CUDA_ERROR_NOT_FOUND", "named symbol not found") \
    X(NOT_READY, 600, "cudaErrorNotReady", "CUDA_ERROR_NOT_READY", "device not ready") \
    X(ILLEGAL_ADDRESS, 700, "cudaErrorIllegalAddress", "CUDA_ERROR_ILLEGAL_ADDRESS", "an illegal memory access was encountered") \
    X(LAUNCH_OUT_OF_RESOURCES, 701, "cudaErrorLaunchOutOfResources", "CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES", "too many resources requested for launch") \
    X(LAUNCH_TIMEOUT, 702, "cudaErrorLaunchTimeout", "CUDA_ERROR_LAUNCH_TIMEOUT", "the launch timed out and was terminated") \
    X(PEER_ACCESS_NOT_ENABLED, 705, "cudaErrorPeerAccessNotEnabled", "CUDA_ERROR_PEER_ACCESS_NOT_ENABLED", "peer access has not been enabled") \
    X(ASSERT, 710, "cudaErrorAssert", "CUDA_ERROR_ASSERT", "device-side assert triggered") \
    X(HOST_MEMORY_ALREADY_REGISTERED, 712, "cudaErrorHostMemoryAlreadyRegistered", "CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED", "part or all of the requested memory range is already mapped") \
    X(HOST_MEMORY_NOT_REGISTERED, 713, "cudaErrorHostMemoryNotRegistered", "CUDA_ERROR_HOST_MEMORY_NOT_REGISTERED", "pointer does not correspond to a registered memory region") \
    X(ILLEGAL_INSTRUCTION, 715, "cudaErrorIllegalInstruction", "CUDA_ERROR_ILLEGAL_INSTRUCTION", "an illegal instruction was encountered") \
    X(MISALIGNED_ADDRESS, 716, "cudaErrorMisalignedAddress", "CUDA_ERROR_MISALIGNED_ADDRESS", "misaligned address") \
    X(INVALID_ADDRESS_SPACE, 717, "cudaErrorInvalidAddressSpace", "CUDA_ERROR_INVALID_ADDRESS_SPACE", "operation not supported on global/shared address space") \
    X(LAUNCH_FAILURE, 719, "cudaErrorLaunchFailure", "CUDA_ERROR_LAUNCH_FAILED", "unspecified launch failure") \
    X(COOPERATIVE_LAUNCH_TOO_LARGE, 720, "cudaErrorCooperativeLaunchTooLarge", "CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE", "too many blocks in cooperative launch") \
    X(NOT_SUPPORTED, 801, "cudaErrorNotSupported", "CUDA_ERROR_NOT_SUPPORTED", "operation not supported") \
    X(INVALID_CLUSTER_SIZE, 912, "cudaErrorInvalidClusterSize", "CUDA_ERROR_INVALID_CLUSTER_SIZE", "a kernel launch error has occurred due to cluster misconfiguration") \
    X(UNKNOWN, 999, "cudaErrorUnknown", "CUDA_ERROR_UNKNOWN", "unknown error")
/* clang-format on */

#define DW_CUDA_ERROR_ENUMERATOR(identifier, code, ...) DW_CUDA_##identifier = (code),
typedef enum dw_cuda_error { DW_CUDA_ERRORS(DW_CUDA_ERROR_ENUMERATOR) } dw_cuda_error;

typedef struct dw_cuda_error_names {
    int32_t code;
    const char *in_runtime;
    const char *in_driver; /* NULL if the driver has no such error */
    const char *text;
} dw_cuda_error_names;

DW_API const dw_cuda_error_names *dw_cuda_name_error(int32_t code);

#endif

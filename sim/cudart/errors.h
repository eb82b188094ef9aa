/* CUDA's error codes. The runtime and the driver number them alike. */
#ifndef DW_CUDART_ERRORS_H
#define DW_CUDART_ERRORS_H

/* X(identifier, code, the runtime's name, its text). Programs print the texts and tests compare
 * them, so they are CUDA's. */
/* clang-format off */
#define DW_CUDA_ERRORS(X) \
    X(SUCCESS, 0, cudaSuccess, "no error") \
    X(INVALID_VALUE, 1, cudaErrorInvalidValue, "invalid argument") \
    X(MEMORY_ALLOCATION, 2, cudaErrorMemoryAllocation, "out of memory") \
    X(INITIALIZATION_ERROR, 3, cudaErrorInitializationError, "initialization error") \
    X(CUDART_UNLOADING, 4, cudaErrorCudartUnloading, "driver shutting down") \
    X(INVALID_CONFIGURATION, 9, cudaErrorInvalidConfiguration, "invalid configuration argument") \
    X(INVALID_PITCH_VALUE, 12, cudaErrorInvalidPitchValue, "invalid pitch argument") \
    X(INVALID_SYMBOL, 13, cudaErrorInvalidSymbol, "invalid device symbol") \
    X(INVALID_DEVICE_POINTER, 17, cudaErrorInvalidDevicePointer, "invalid device pointer") \
    X(INVALID_MEMCPY_DIRECTION, 21, cudaErrorInvalidMemcpyDirection, "invalid copy direction for memcpy") \
    X(INSUFFICIENT_DRIVER, 35, cudaErrorInsufficientDriver, "CUDA driver version is insufficient for CUDA runtime version") \
    X(MISSING_CONFIGURATION, 52, cudaErrorMissingConfiguration, "__global__ function call is not configured") \
    X(INVALID_DEVICE_FUNCTION, 98, cudaErrorInvalidDeviceFunction, "invalid device function") \
    X(NO_DEVICE, 100, cudaErrorNoDevice, "no CUDA-capable device is detected") \
    X(INVALID_DEVICE, 101, cudaErrorInvalidDevice, "invalid device ordinal") \
    X(INVALID_KERNEL_IMAGE, 200, cudaErrorInvalidKernelImage, "device kernel image is invalid") \
    X(DEVICE_UNINITIALIZED, 201, cudaErrorDeviceUninitialized, "invalid device context") \
    X(NO_KERNEL_IMAGE_FOR_DEVICE, 209, cudaErrorNoKernelImageForDevice, "no kernel image is available for execution on the device") \
    X(UNSUPPORTED_LIMIT, 215, cudaErrorUnsupportedLimit, "limit is not supported on this architecture") \
    X(INVALID_PTX, 218, cudaErrorInvalidPtx, "a PTX JIT compilation failed") \
    X(FILE_NOT_FOUND, 301, cudaErrorFileNotFound, "file not found") \
    X(INVALID_RESOURCE_HANDLE, 400, cudaErrorInvalidResourceHandle, "invalid resource handle") \
    X(SYMBOL_NOT_FOUND, 500, cudaErrorSymbolNotFound, "named symbol not found") \
    X(NOT_READY, 600, cudaErrorNotReady, "device not ready") \
    X(ILLEGAL_ADDRESS, 700, cudaErrorIllegalAddress, "an illegal memory access was encountered") \
    X(LAUNCH_OUT_OF_RESOURCES, 701, cudaErrorLaunchOutOfResources, "too many resources requested for launch") \
    X(LAUNCH_TIMEOUT, 702, cudaErrorLaunchTimeout, "the launch timed out and was terminated") \
    X(PEER_ACCESS_NOT_ENABLED, 705, cudaErrorPeerAccessNotEnabled, "peer access has not been enabled") \
    X(ASSERT, 710, cudaErrorAssert, "device-side assert triggered") \
    X(HOST_MEMORY_ALREADY_REGISTERED, 712, cudaErrorHostMemoryAlreadyRegistered, "part or all of the requested memory range is already mapped") \
    X(HOST_MEMORY_NOT_REGISTERED, 713, cudaErrorHostMemoryNotRegistered, "pointer does not correspond to a registered memory region") \
    X(ILLEGAL_INSTRUCTION, 715, cudaErrorIllegalInstruction, "an illegal instruction was encountered") \
    X(MISALIGNED_ADDRESS, 716, cudaErrorMisalignedAddress, "misaligned address") \
    X(INVALID_ADDRESS_SPACE, 717, cudaErrorInvalidAddressSpace, "operation not supported on global/shared address space") \
    X(LAUNCH_FAILURE, 719, cudaErrorLaunchFailure, "unspecified launch failure") \
    X(COOPERATIVE_LAUNCH_TOO_LARGE, 720, cudaErrorCooperativeLaunchTooLarge, "too many blocks in cooperative launch") \
    X(NOT_SUPPORTED, 801, cudaErrorNotSupported, "operation not supported") \
    X(INVALID_CLUSTER_SIZE, 912, cudaErrorInvalidClusterSize, "a kernel launch error has occurred due to cluster misconfiguration") \
    X(UNKNOWN, 999, cudaErrorUnknown, "unknown error")
/* clang-format on */

#define DW_CUDA_ERROR_ENUMERATOR(identifier, code, name, text) DW_CUDA_##identifier = (code),
typedef enum dw_cuda_error { DW_CUDA_ERRORS(DW_CUDA_ERROR_ENUMERATOR) } dw_cuda_error;

#endif

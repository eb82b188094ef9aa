/* Device memory. CUDA itself refuses a range that runs past the end of its allocation. */
#include "shmem.h"

/* CUDA trusts a copy's stated direction, and may crash the host if it is wrong. */
static dw_status require_side(hw_call call, const void *pointer, bool on_device)
{
    struct cudaPointerAttributes attributes;
    const dw_status status = dw_hw_check(call, cudaPointerGetAttributes(&attributes, pointer),
                                         DW_ERROR_INVALID_ARGUMENT, "cannot look up %p", pointer);
    if (status != DW_OK) {
        return status;
    }
    if (pointer == NULL || (attributes.type == cudaMemoryTypeDevice) != on_device) {
        return dw_hw_fail(call, DW_ERROR_INVALID_ARGUMENT, "%p is not %s", pointer,
                          on_device ? "memory from dw_malloc" : "host memory");
    }
    if (dw_hw_slot_of(pointer) == HW_NAME_SLOT) {
        return dw_hw_fail(call, DW_ERROR_INVALID_ARGUMENT,
                          "%p only names a symmetric object; dw_shmem_copy_of gives a PE's copy",
                          pointer);
    }
    return DW_OK;
}

/* Copies to the device and fills may return before they are done. */
static cudaError_t finish(cudaError_t started)
{
    return started == cudaSuccess ? cudaStreamSynchronize(NULL) : started;
}

static dw_status copy(hw_call call, void *to, const void *from, size_t bytes, bool to_device)
{
    if (bytes == 0) {
        return DW_OK;
    }
    dw_status status = require_side(call, to, to_device);
    if (status == DW_OK) {
        status = require_side(call, from, !to_device);
    }
    if (status != DW_OK) {
        return status;
    }
    return dw_hw_check(call, finish(cudaMemcpy(to, from, bytes, cudaMemcpyDefault)),
                       DW_ERROR_INVALID_ARGUMENT, "cannot copy %zu bytes from %p to %p", bytes,
                       from, to);
}

void *dw_host_malloc(const char *file, uint32_t line, size_t bytes)
{
    void *device = NULL;
    /* NULL must mean failure, and CUDA returns it for no bytes. */
    const dw_status status =
        dw_hw_check((hw_call){file, line}, cudaMalloc(&device, bytes == 0 ? 1 : bytes),
                    DW_ERROR_OUT_OF_MEMORY, "cannot allocate %zu bytes", bytes);
    return status == DW_OK ? device : NULL;
}

dw_status dw_host_free(const char *file, uint32_t line, void *device)
{
    if (device == NULL) {
        return DW_OK;
    }
    if (dw_hw_slot_of(device) != HW_NO_SLOT) {
        return dw_hw_fail((hw_call){file, line}, DW_ERROR_INVALID_ARGUMENT,
                          "%p belongs to a symmetric object, which dw_shmem_free frees", device);
    }
    return dw_hw_check((hw_call){file, line}, cudaFree(device), DW_ERROR_INVALID_ARGUMENT,
                       "cannot free %p", device);
}

dw_status dw_host_memcpy_to_device(const char *file, uint32_t line, void *device, const void *host,
                                   size_t bytes)
{
    return copy((hw_call){file, line}, device, host, bytes, true);
}

dw_status dw_host_memcpy_to_host(const char *file, uint32_t line, void *host, const void *device,
                                 size_t bytes)
{
    return copy((hw_call){file, line}, host, device, bytes, false);
}

dw_status dw_host_memset(const char *file, uint32_t line, void *device, uint8_t byte, size_t bytes)
{
    const hw_call call = {file, line};
    if (bytes == 0) {
        return DW_OK;
    }
    const dw_status status = require_side(call, device, true);
    if (status != DW_OK) {
        return status;
    }
    return dw_hw_check(call, finish(cudaMemset(device, byte, bytes)), DW_ERROR_INVALID_ARGUMENT,
                       "cannot set %zu bytes at %p", bytes, device);
}

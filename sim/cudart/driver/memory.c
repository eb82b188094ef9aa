/* The driver's calls on memory. */
#include "cudart/device/memory.h"
#include "cudart/device/streams.h"
#include "cudart/driver/api.h"

enum {
    POINTER_TYPE = 2,
    POINTER_ON_DEVICE = 3,
    POINTER_ON_HOST = 4,
    POINTER_IS_MANAGED = 8,
    POINTER_ORDINAL = 9
};

static dw_cuda_error allocate(void **base, size_t bytes, dw_cuda_origin origin)
{
    return bytes > 0 ? dw_cuda_allocate(base, bytes, origin, 0) : DW_CUDA_INVALID_VALUE;
}

DW_API dw_cuda_error cuMemAlloc_v2(void **base, size_t bytes)
{
    return CALL(allocate(base, bytes, DW_CUDA_FROM_DEVICE));
}
DW_CUDA_ALIAS(cuMemAlloc_v2, cuMemAllocAsync);
DW_CUDA_ALIAS(cuMemAlloc_v2, cuMemAllocAsync_ptsz);

DW_API dw_cuda_error cuMemAllocManaged(void **base, size_t bytes)
{
    return CALL(allocate(base, bytes, DW_CUDA_FROM_MANAGED));
}

DW_API dw_cuda_error cuMemAllocHost_v2(void **base, size_t bytes)
{
    return CALL(allocate(base, bytes, DW_CUDA_FROM_PINNED));
}
DW_CUDA_ALIAS(cuMemAllocHost_v2, cuMemHostAlloc);

DW_API dw_cuda_error cuMemAllocPitch_v2(void **base, size_t *pitch, size_t width, size_t rows)
{
    return CALL(dw_cuda_allocate_pitched(base, pitch, width, rows));
}

DW_API dw_cuda_error cuMemFree_v2(void *base)
{
    return CALL_WAITING(dw_cuda_free(base, DW_CUDA_FROM_DEVICE));
}
DW_CUDA_ALIAS(cuMemFree_v2, cuMemFreeAsync);
DW_CUDA_ALIAS(cuMemFree_v2, cuMemFreeAsync_ptsz);

DW_API dw_cuda_error cuMemFreeHost(void *base)
{
    return CALL_WAITING(dw_cuda_free(base, DW_CUDA_FROM_PINNED));
}

DW_API dw_cuda_error cuMemHostGetDevicePointer_v2(void **device, void *host, uint32_t flags)
{
    return CALL(dw_cuda_map(device, host, flags));
}

DW_API dw_cuda_error cuMemGetInfo_v2(size_t *free_bytes, size_t *total_bytes)
{
    return CALL(dw_cuda_memory_info(free_bytes, total_bytes));
}

static dw_cuda_error find_range(void **base, size_t *bytes, dw_cuda_pointer pointer)
{
    (void)DW_CUDA_ANSWER(base, pointer.base);
    (void)DW_CUDA_ANSWER(bytes, pointer.bytes);
    return pointer.base != NULL ? DW_CUDA_SUCCESS : DW_CUDA_SYMBOL_NOT_FOUND;
}

DW_API dw_cuda_error cuMemGetAddressRange_v2(void **base, size_t *bytes, const void *address)
{
    return CALL(find_range(base, bytes, dw_cuda_describe(address)));
}

static dw_cuda_error pointer_attribute(void *value, uint32_t which,
                                       dw_cuda_pointer_attributes about)
{
    if (about.type == DW_CUDA_UNREGISTERED_MEMORY) {
        return DW_CUDA_INVALID_VALUE;
    }
    const bool is_managed = about.type == DW_CUDA_MANAGED_MEMORY;
    switch (which) {
    case POINTER_TYPE:
        return DW_CUDA_ANSWER((uint32_t *)value, is_managed ? DW_CUDA_DEVICE_MEMORY : about.type);
    case POINTER_ON_DEVICE: return DW_CUDA_ANSWER((const void **)value, about.device_pointer);
    case POINTER_ON_HOST:
        return about.host_pointer != NULL ? DW_CUDA_ANSWER((const void **)value, about.host_pointer)
                                          : DW_CUDA_INVALID_VALUE;
    case POINTER_IS_MANAGED: return DW_CUDA_ANSWER((uint32_t *)value, is_managed);
    case POINTER_ORDINAL: return DW_CUDA_ANSWER((int32_t *)value, 0);
    default:
        return dw_cuda_refuse(dw_cuda_unsupported(DW_CUDA_NOT_SUPPORTED, NULL),
                              "is asked for attribute %u, which drywarp does not provide", which);
    }
}

DW_API dw_cuda_error cuPointerGetAttribute(void *value, uint32_t which, const void *address)
{
    return CALL(pointer_attribute(value, which, dw_cuda_describe(address).attributes));
}

#define COPY(name, async_name, direction)                                                          \
    DW_API dw_cuda_error name(void *to, const void *from, size_t bytes)                            \
    {                                                                                              \
        return CALL_WAITING(dw_cuda_copy(to, from, bytes, direction));                             \
    }                                                                                              \
    DW_API dw_cuda_error async_name(void *to, const void *from, size_t bytes, void *stream)        \
    {                                                                                              \
        return CALL(DW_CUDA_IN(stream, dw_cuda_copy(to, from, bytes, direction)));                 \
    }                                                                                              \
    ALSO_PTDS(name);                                                                               \
    ALSO_PTSZ(async_name)

COPY(cuMemcpy, cuMemcpyAsync, DW_CUDA_ANY_DIRECTION);
COPY(cuMemcpyHtoD_v2, cuMemcpyHtoDAsync_v2, DW_CUDA_HOST_TO_DEVICE);
COPY(cuMemcpyDtoH_v2, cuMemcpyDtoHAsync_v2, DW_CUDA_DEVICE_TO_HOST);
COPY(cuMemcpyDtoD_v2, cuMemcpyDtoDAsync_v2, DW_CUDA_DEVICE_TO_DEVICE);

#define FILL(name, async_name, type)                                                               \
    DW_API dw_cuda_error name(void *to, type value, size_t count)                                  \
    {                                                                                              \
        return CALL(dw_cuda_fill(to, &value, sizeof value, count));                                \
    }                                                                                              \
    DW_API dw_cuda_error async_name(void *to, type value, size_t count, void *stream)              \
    {                                                                                              \
        return CALL(DW_CUDA_IN(stream, dw_cuda_fill(to, &value, sizeof value, count)));            \
    }                                                                                              \
    ALSO_PTDS(name);                                                                               \
    ALSO_PTSZ(async_name)

FILL(cuMemsetD8_v2, cuMemsetD8Async, uint8_t);
FILL(cuMemsetD16_v2, cuMemsetD16Async, uint16_t);
FILL(cuMemsetD32_v2, cuMemsetD32Async, uint32_t);

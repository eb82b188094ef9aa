/* Allocation, and what the API says of a pointer. */
#include <string.h>

#include "cudart/device/memory.h"
#include "cudart/device/properties.h"
#include "cudart/device/streams.h"
#include "cudart/runtime/api.h"

enum { ATTACH_GLOBAL = 1, ATTACH_HOST = 2, HOST_FLAGS = 7, REGISTER_FLAGS = 15 };
enum { POOL_RELEASE_THRESHOLD = 4 };

DW_API dw_cuda_error cudaMalloc(void **base, size_t bytes)
{
    return CALL(dw_cuda_allocate(base, bytes, DW_CUDA_FROM_DEVICE, 0));
}

DW_API dw_cuda_error cudaMallocManaged(void **base, size_t bytes, uint32_t flags)
{
    return CALL(flags == ATTACH_GLOBAL || flags == ATTACH_HOST
                    ? dw_cuda_allocate(base, bytes, DW_CUDA_FROM_MANAGED, 0)
                    : DW_CUDA_INVALID_VALUE);
}

DW_API dw_cuda_error cudaMallocPitch(void **base, size_t *pitch, size_t width, size_t rows)
{
    return CALL(dw_cuda_allocate_pitched(base, pitch, width, rows));
}

DW_API dw_cuda_error cudaMalloc3D(dw_cuda_pitched *memory, dw_cuda_extent extent)
{
    size_t rows = 0;
    if (memory == NULL || __builtin_mul_overflow(extent.y, extent.z, &rows)) {
        return CALL(DW_CUDA_INVALID_VALUE);
    }
    *memory = (dw_cuda_pitched){.width = extent.x, .rows = extent.y};
    return CALL(dw_cuda_allocate_pitched(&memory->base, &memory->pitch, extent.x, rows));
}

DW_API dw_cuda_error cudaFree(void *base)
{
    return CALL_WAITING(dw_cuda_free(base, DW_CUDA_FROM_DEVICE));
}

DW_API dw_cuda_error cudaMallocHost(void **base, size_t bytes)
{
    return CALL(dw_cuda_allocate(base, bytes, DW_CUDA_FROM_PINNED, 0));
}

DW_API dw_cuda_error cudaHostAlloc(void **base, size_t bytes, uint32_t flags)
{
    return CALL(flags <= HOST_FLAGS ? dw_cuda_allocate(base, bytes, DW_CUDA_FROM_PINNED, flags)
                                    : DW_CUDA_INVALID_VALUE);
}

DW_API dw_cuda_error cudaFreeHost(void *base)
{
    return CALL_WAITING(dw_cuda_free(base, DW_CUDA_FROM_PINNED));
}

DW_API dw_cuda_error cudaHostRegister(void *base, size_t bytes, uint32_t flags)
{
    return CALL(flags <= REGISTER_FLAGS ? dw_cuda_register_memory(base, bytes, flags)
                                        : DW_CUDA_INVALID_VALUE);
}

DW_API dw_cuda_error cudaHostUnregister(void *base)
{
    return CALL_WAITING(dw_cuda_free(base, DW_CUDA_FROM_REGISTERED));
}

DW_API dw_cuda_error cudaHostGetDevicePointer(void **device, void *host, uint32_t flags)
{
    return CALL(dw_cuda_map(device, host, flags));
}

DW_API dw_cuda_error cudaHostGetFlags(uint32_t *flags, const void *host)
{
    return CALL(dw_cuda_describe(host).attributes.type == DW_CUDA_HOST_MEMORY
                    ? DW_CUDA_ANSWER(flags, dw_cuda_describe(host).flags)
                    : DW_CUDA_INVALID_VALUE);
}

DW_API dw_cuda_error cudaPointerGetAttributes(dw_cuda_pointer_attributes *attributes,
                                              const void *address)
{
    return CALL(DW_CUDA_ANSWER(attributes, dw_cuda_describe(address).attributes));
}

DW_API dw_cuda_error cudaMemGetInfo(size_t *free_bytes, size_t *total_bytes)
{
    return CALL(dw_cuda_memory_info(free_bytes, total_bytes));
}

/* Where managed memory should live is a hint, so the arguments that say it, which differ between
 * the versions, go unread. */
DW_API dw_cuda_error cudaMemAdvise(const void *address)
{
    return CALL(
        dw_cuda_require(dw_cuda_describe(address).attributes.type == DW_CUDA_MANAGED_MEMORY));
}
DW_CUDA_ALIAS(cudaMemAdvise, cudaMemPrefetchAsync);
DW_CUDA_ALIAS(cudaMemAdvise, cudaMemPrefetchAsync_ptsz);
#if DW_CUDART_MAJOR == 12
DW_CUDA_ALIAS(cudaMemAdvise, cudaMemAdvise_v2);
DW_CUDA_ALIAS(cudaMemAdvise, cudaMemPrefetchAsync_v2);
DW_CUDA_ALIAS(cudaMemAdvise, cudaMemPrefetchAsync_v2_ptsz);
#endif

DW_API dw_cuda_error cudaMallocAsync(void **base, size_t bytes, void *stream)
{
    return CALL(DW_CUDA_IN(stream, dw_cuda_allocate(base, bytes, DW_CUDA_FROM_DEVICE, 0)));
}
ALSO_PTSZ(cudaMallocAsync);

DW_API dw_cuda_error cudaMallocFromPoolAsync(void **base, size_t bytes, void *pool, void *stream)
{
    return CALL(
        DW_CUDA_WITH(pool, DW_CUDA_POOL,
                     DW_CUDA_IN(stream, dw_cuda_allocate(base, bytes, DW_CUDA_FROM_DEVICE, 0))));
}
ALSO_PTSZ(cudaMallocFromPoolAsync);

DW_API dw_cuda_error cudaFreeAsync(void *base, void *stream)
{
    return CALL(DW_CUDA_IN(stream, dw_cuda_free(base, DW_CUDA_FROM_DEVICE)));
}
ALSO_PTSZ(cudaFreeAsync);

DW_API dw_cuda_error cudaDeviceGetDefaultMemPool(void **pool, int32_t device)
{
    return CALL(DW_CUDA_ON(device, DW_CUDA_ANSWER(pool, dw_cuda_default_pool())));
}
DW_CUDA_ALIAS(cudaDeviceGetDefaultMemPool, cudaDeviceGetMemPool);

DW_API dw_cuda_error cudaMemPoolCreate(void **pool, const void *properties)
{
    return CALL(properties != NULL ? dw_cuda_create(pool, DW_CUDA_POOL, 0, 0)
                                   : DW_CUDA_INVALID_VALUE);
}

DW_API dw_cuda_error cudaMemPoolDestroy(void *pool)
{
    return CALL(dw_cuda_destroy(pool, DW_CUDA_POOL));
}

/* A pool keeps nothing back. */
DW_API dw_cuda_error cudaMemPoolTrimTo(void *pool)
{
    return CALL(DW_CUDA_WITH(pool, DW_CUDA_POOL, DW_CUDA_SUCCESS));
}

/* The three policies are ints, and the threshold has 64 bits. The rest are statistics. */
static dw_cuda_error pool_attribute(void *handle, uint32_t which, void *value, bool set)
{
    dw_cuda_handle *pool = dw_cuda_handle_of(handle, DW_CUDA_POOL);
    if (pool == NULL || value == NULL || which == 0) {
        return DW_CUDA_INVALID_VALUE;
    }
    if (which > POOL_RELEASE_THRESHOLD) {
        return dw_cuda_refuse(dw_cuda_unsupported(DW_CUDA_NOT_SUPPORTED, NULL),
                              "is asked for a pool's statistics, which drywarp does not keep");
    }
    const size_t bytes = which == POOL_RELEASE_THRESHOLD ? sizeof(uint64_t) : sizeof(int32_t);
    memcpy(set ? &pool->settings[which] : value, set ? value : &pool->settings[which], bytes);
    return DW_CUDA_SUCCESS;
}

DW_API dw_cuda_error cudaMemPoolSetAttribute(void *pool, uint32_t which, void *value)
{
    return CALL(pool_attribute(pool, which, value, true));
}

DW_API dw_cuda_error cudaMemPoolGetAttribute(void *pool, uint32_t which, void *value)
{
    return CALL(pool_attribute(pool, which, value, false));
}

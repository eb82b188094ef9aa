/* The device, its settings, and the way into the driver. */
#include "cudart/device/properties.h"
#include "cudart/device/streams.h"
#include "cudart/driver/entry_points.h"
#include "cudart/runtime/api.h"

enum { MAP_HOST = 8, FOUR_BYTE_BANKS = 1 };

/* Remembered for the program to read back. */
static uint32_t device_flags;
static uint32_t cache_preference;

DW_API dw_cuda_error cudaRuntimeGetVersion(int32_t *version)
{
    return CALL_ALWAYS(DW_CUDA_ANSWER(version, DW_CUDART_MAJOR == 12 ? 12090 : 13000));
}

DW_API dw_cuda_error cudaDriverGetVersion(int32_t *version)
{
    return CALL_ALWAYS(DW_CUDA_ANSWER(version, DW_CUDA_DRIVER_VERSION));
}

DW_API dw_cuda_error cudaGetDeviceCount(int32_t *count)
{
    return CALL_ALWAYS(DW_CUDA_ANSWER(count, 1));
}

DW_API dw_cuda_error cudaGetDevice(int32_t *device)
{
    return CALL_ALWAYS(DW_CUDA_ANSWER(device, 0));
}
DW_CUDA_ALIAS(cudaGetDevice, cudaChooseDevice);

DW_API dw_cuda_error cudaSetDevice(int32_t device)
{
    return CALL_ALWAYS(dw_cuda_check_device(device));
}
DW_CUDA_ALIAS(cudaSetDevice, cudaInitDevice);

DW_API dw_cuda_error cudaDeviceSynchronize(void)
{
    return CALL(dw_cuda_wait());
}

DW_API dw_cuda_error cudaDeviceReset(void)
{
    return CALL_ALWAYS(dw_cuda_reset());
}

DW_API dw_cuda_error cudaDeviceGetAttribute(int32_t *value, int32_t which, int32_t device)
{
    return CALL_ALWAYS(DW_CUDA_ON(device, dw_cuda_device_attribute(value, which)));
}

DW_API dw_cuda_error cudaDeviceGetPCIBusId(char *id, int32_t room, int32_t device)
{
    return CALL_ALWAYS(DW_CUDA_ON(device, dw_cuda_bus_id(id, room)));
}

DW_API dw_cuda_error cudaDeviceCanAccessPeer(int32_t *can, int32_t device, int32_t peer)
{
    return CALL_ALWAYS(DW_CUDA_ON(device | peer, DW_CUDA_ANSWER(can, 0)));
}

/* No device has a peer. */
DW_API dw_cuda_error cudaDeviceEnablePeerAccess(void)
{
    return CALL(DW_CUDA_PEER_ACCESS_UNSUPPORTED);
}

DW_API dw_cuda_error cudaDeviceGetStreamPriorityRange(int32_t *lowest, int32_t *highest)
{
    (void)DW_CUDA_ANSWER(lowest, 0);
    (void)DW_CUDA_ANSWER(highest, DW_CUDA_HIGHEST_PRIORITY);
    return CALL(DW_CUDA_SUCCESS);
}

DW_API dw_cuda_error cudaDeviceGetLimit(size_t *value, uint32_t which)
{
    return CALL(dw_cuda_limit(value, which));
}

DW_API dw_cuda_error cudaDeviceSetLimit(uint32_t which, size_t value)
{
    return CALL(dw_cuda_set_limit(which, value));
}

static dw_cuda_error set(uint32_t *setting, uint32_t value, uint32_t most)
{
    *setting = value <= most ? value : *setting;
    return dw_cuda_require(value <= most);
}

DW_API dw_cuda_error cudaSetDeviceFlags(uint32_t flags)
{
    return CALL(set(&device_flags, flags, UINT8_MAX));
}

DW_API dw_cuda_error cudaGetDeviceFlags(uint32_t *flags)
{
    return CALL(DW_CUDA_ANSWER(flags, device_flags | MAP_HOST));
}

DW_API dw_cuda_error cudaDeviceSetCacheConfig(uint32_t preference)
{
    return CALL(set(&cache_preference, preference, 3));
}

DW_API dw_cuda_error cudaDeviceGetCacheConfig(uint32_t *preference)
{
    return CALL(DW_CUDA_ANSWER(preference, cache_preference));
}

DW_API dw_cuda_error cudaDeviceGetSharedMemConfig(uint32_t *banks)
{
    return CALL(DW_CUDA_ANSWER(banks, FOUR_BYTE_BANKS));
}

/* There is no profiler, and no cache to tune. */
DW_API dw_cuda_error cudaProfilerStart(void)
{
    return CALL(DW_CUDA_SUCCESS);
}
DW_CUDA_ALIAS(cudaProfilerStart, cudaProfilerStop);
DW_CUDA_ALIAS(cudaProfilerStart, cudaCtxResetPersistingL2Cache);
DW_CUDA_ALIAS(cudaProfilerStart, cudaDeviceSetSharedMemConfig);

DW_API dw_cuda_error cudaGetDriverEntryPointByVersion(const char *name, void **function,
                                                      uint32_t version, uint64_t flags,
                                                      uint32_t *outcome)
{
    (void)flags;
    return CALL_ALWAYS(dw_cuda_entry_point(name, version, function, outcome));
}
ALSO_PTSZ(cudaGetDriverEntryPointByVersion);

DW_API dw_cuda_error cudaGetDriverEntryPoint(const char *name, void **function, uint64_t flags,
                                             uint32_t *outcome)
{
    (void)flags;
    return CALL_ALWAYS(
        dw_cuda_entry_point(name, DW_CUDART_MAJOR == 12 ? 12090 : 13000, function, outcome));
}
ALSO_PTSZ(cudaGetDriverEntryPoint);

#if DW_CUDART_MAJOR == 12
DW_CUDA_ALIAS(cudaDeviceSynchronize, cudaThreadSynchronize);
DW_CUDA_ALIAS(cudaDeviceReset, cudaThreadExit);
DW_CUDA_ALIAS(cudaDeviceGetLimit, cudaThreadGetLimit);
DW_CUDA_ALIAS(cudaDeviceSetLimit, cudaThreadSetLimit);
DW_CUDA_ALIAS(cudaDeviceGetCacheConfig, cudaThreadGetCacheConfig);
DW_CUDA_ALIAS(cudaDeviceSetCacheConfig, cudaThreadSetCacheConfig);
#endif

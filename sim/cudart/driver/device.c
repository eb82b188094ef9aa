/* The driver's calls on the device and its context. There is one context, and it is always
 * current. The prototypes in this folder are those of the toolkit's cuda.h. */
#include "cudart/device/properties.h"

static char context;

DW_API dw_cuda_error cuInit(uint32_t flags)
{
    return dw_cuda_require(flags == 0);
}

DW_API dw_cuda_error cuDriverGetVersion(int32_t *version)
{
    return DW_CUDA_ANSWER(version, DW_CUDA_DRIVER_VERSION);
}

DW_API dw_cuda_error cuDeviceGetCount(int32_t *count)
{
    return DW_CUDA_ANSWER(count, 1);
}

DW_API dw_cuda_error cuDeviceGet(int32_t *device, int32_t ordinal)
{
    return DW_CUDA_ON(ordinal, DW_CUDA_ANSWER(device, 0));
}

DW_API dw_cuda_error cuDeviceGetAttribute(int32_t *value, int32_t which, int32_t device)
{
    return DW_CUDA_CALL_ALWAYS(DW_CUDA_ON(device, dw_cuda_device_attribute(value, which)));
}

DW_API dw_cuda_error cuDeviceGetName(char *name, int32_t room, int32_t device)
{
    return DW_CUDA_CALL_ALWAYS(DW_CUDA_ON(device, dw_cuda_device_name(name, room)));
}

DW_API dw_cuda_error cuDeviceGetUuid_v2(char *uuid, int32_t device)
{
    return DW_CUDA_ON(device, dw_cuda_device_uuid(uuid));
}
DW_CUDA_ALIAS(cuDeviceGetUuid_v2, cuDeviceGetUuid);

DW_API dw_cuda_error cuDeviceGetPCIBusId(char *id, int32_t room, int32_t device)
{
    return DW_CUDA_ON(device, dw_cuda_bus_id(id, room));
}

DW_API dw_cuda_error cuDeviceTotalMem_v2(size_t *bytes, int32_t device)
{
    return DW_CUDA_ON(device, DW_CUDA_ANSWER(bytes, DW_CUDA_MEMORY_BYTES));
}

DW_API dw_cuda_error cuCtxGetCurrent(void **current)
{
    return DW_CUDA_ANSWER(current, &context);
}

DW_API dw_cuda_error cuCtxPopCurrent_v2(void **popped)
{
    (void)DW_CUDA_ANSWER(popped, &context);
    return DW_CUDA_SUCCESS;
}

DW_API dw_cuda_error cuDevicePrimaryCtxRetain(void **retained, int32_t device)
{
    return DW_CUDA_ON(device, DW_CUDA_ANSWER(retained, &context));
}

DW_API dw_cuda_error cuDevicePrimaryCtxRelease_v2(int32_t device)
{
    return dw_cuda_check_device(device);
}
DW_CUDA_ALIAS(cuDevicePrimaryCtxRelease_v2, cuDevicePrimaryCtxSetFlags_v2);

DW_API dw_cuda_error cuDevicePrimaryCtxReset_v2(int32_t device)
{
    return DW_CUDA_CALL_ALWAYS(DW_CUDA_ON(device, dw_cuda_reset()));
}

/* The later versions put their parameters, which go unread, before the device. */
DW_API dw_cuda_error cuCtxCreate_v2(void **created, uint32_t flags, int32_t device)
{
    (void)flags;
    return cuDevicePrimaryCtxRetain(created, device);
}

DW_API dw_cuda_error cuCtxCreate_v3(void **created, const void *parameters, int32_t count,
                                    uint32_t flags, int32_t device)
{
    (void)parameters, (void)count;
    return cuCtxCreate_v2(created, flags, device);
}

DW_API dw_cuda_error cuCtxCreate_v4(void **created, const void *parameters, uint32_t flags,
                                    int32_t device)
{
    (void)parameters;
    return cuCtxCreate_v2(created, flags, device);
}

DW_API dw_cuda_error cuCtxSetCurrent(const void *wanted)
{
    return wanted == NULL || wanted == &context ? DW_CUDA_SUCCESS : DW_CUDA_DEVICE_UNINITIALIZED;
}
DW_CUDA_ALIAS(cuCtxSetCurrent, cuCtxPushCurrent_v2);
DW_CUDA_ALIAS(cuCtxSetCurrent, cuCtxDestroy_v2);

DW_API dw_cuda_error cuCtxGetDevice(int32_t *device)
{
    return DW_CUDA_ANSWER(device, 0);
}
DW_CUDA_ALIAS(cuCtxGetDevice, cuCtxGetDevice_v2);

DW_API dw_cuda_error cuStreamGetCtx(const void *stream, void **owner)
{
    (void)stream;
    return cuCtxGetCurrent(owner);
}
DW_CUDA_ALIAS(cuStreamGetCtx, cuStreamGetCtx_ptsz);

DW_API dw_cuda_error cuCtxSynchronize(void)
{
    return DW_CUDA_CALL(dw_cuda_wait());
}
DW_CUDA_ALIAS(cuCtxSynchronize, cuCtxSynchronize_v2);

DW_API dw_cuda_error cuCtxGetLimit(size_t *value, uint32_t which)
{
    return DW_CUDA_CALL(dw_cuda_limit(value, which));
}

DW_API dw_cuda_error cuCtxSetLimit(uint32_t which, size_t value)
{
    return DW_CUDA_CALL(dw_cuda_set_limit(which, value));
}

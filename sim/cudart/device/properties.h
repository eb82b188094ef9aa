/* The one device: an H100 SXM5, but for what --arch decides. */
#ifndef DW_CUDART_DEVICE_PROPERTIES_H
#define DW_CUDART_DEVICE_PROPERTIES_H

#include "cudart/device/call.h"

#define DW_CUDA_MEMORY_BYTES ((size_t)85017493504)

enum { DW_CUDA_DRIVER_VERSION = 13000, DW_CUDA_NAME_BYTES = 256, DW_CUDA_UUID_BYTES = 16 };

const dw_target *dw_cuda_target(void);

static inline dw_cuda_error dw_cuda_check_device(int32_t device)
{
    return device == 0 ? DW_CUDA_SUCCESS : DW_CUDA_INVALID_DEVICE;
}

/* Evaluates `work`, a dw_cuda_error, if the device exists. */
#define DW_CUDA_ON(device, work) ((device) == 0 ? (work) : DW_CUDA_INVALID_DEVICE)

/* `which` is a cudaDeviceAttr. */
DW_API dw_cuda_error dw_cuda_device_attribute(int32_t *value, int32_t which);
DW_API dw_cuda_error dw_cuda_device_name(char *name, int32_t room);
DW_API dw_cuda_error dw_cuda_device_uuid(char uuid[DW_CUDA_UUID_BYTES]);
DW_API dw_cuda_error dw_cuda_bus_id(char *id, int32_t room);

/* Only the size of the kernels' heap has an effect. The other limits are remembered. */
DW_API dw_cuda_error dw_cuda_limit(size_t *value, uint32_t which);
DW_API dw_cuda_error dw_cuda_set_limit(uint32_t which, size_t value);

/* Frees all memory and destroys all handles. As on an H100, it does not cure a fault. */
DW_API dw_cuda_error dw_cuda_reset(void);

#endif

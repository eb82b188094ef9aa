#include "cudart/runtime/properties.h"

#include <string.h>

#include "cudart/device/properties.h"
#include "cudart/runtime/api.h"

typedef struct field {
    size_t offset;
    size_t element_bytes;
    int32_t attributes[4]; /* up to a zero */
} field;

#define ROW(type, name, ...) {offsetof(dw_cudart_properties, name), sizeof(type), {__VA_ARGS__}},
static const field fields[] = {DW_CUDART_PROPERTIES(ROW)};

static void fill(uint8_t *properties, const field *one)
{
    for (size_t i = 0; one->attributes[i] != 0; i++) {
        int32_t value = 0;
        (void)dw_cuda_device_attribute(&value, one->attributes[i]);
        const size_t wide = (uint32_t)value;
        memcpy(properties + one->offset + i * one->element_bytes,
               one->element_bytes == sizeof wide ? (const void *)&wide : &value,
               one->element_bytes);
    }
}

static dw_cuda_error describe(dw_cudart_properties *properties)
{
    if (properties == NULL) {
        return DW_CUDA_INVALID_VALUE;
    }
    memset(properties, 0, sizeof *properties);
    properties->totalGlobalMem = DW_CUDA_MEMORY_BYTES;
    for (size_t i = 0; i < sizeof fields / sizeof *fields; i++) {
        fill((uint8_t *)properties, &fields[i]);
    }
    (void)dw_cuda_device_uuid(properties->uuid);
    return dw_cuda_device_name(properties->name, sizeof properties->name);
}

/* In libcudart.so.12 the plain name is for CUDA 11's struct, which no header uses. */
#if DW_CUDART_MAJOR == 12
#define cudaGetDeviceProperties cudaGetDeviceProperties_v2
#endif

DW_API dw_cuda_error cudaGetDeviceProperties(dw_cudart_properties *properties, int32_t device)
{
    return CALL_ALWAYS(DW_CUDA_ON(device, describe(properties)));
}

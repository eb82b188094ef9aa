/* Memory that kernels may use. Device, pinned and managed memory all come from dw_malloc, and
 * differ only in what the API says of them and allows. */
#ifndef DW_CUDART_DEVICE_MEMORY_H
#define DW_CUDART_DEVICE_MEMORY_H

#include "cudart/device/call.h"

typedef enum dw_cuda_origin {
    DW_CUDA_FROM_DEVICE,
    DW_CUDA_FROM_MANAGED,
    DW_CUDA_FROM_PINNED,
    DW_CUDA_FROM_REGISTERED,
    DW_CUDA_FROM_VARIABLE,
    DW_CUDA_FROM_MANAGED_VARIABLE
} dw_cuda_origin;

DW_API dw_cuda_error dw_cuda_allocate(void **base, size_t bytes, dw_cuda_origin origin,
                                      uint32_t flags);
DW_API dw_cuda_error dw_cuda_allocate_pitched(void **base, size_t *pitch, size_t width,
                                              size_t rows);
DW_API dw_cuda_error dw_cuda_register_memory(void *base, size_t bytes, uint32_t flags);

/* Managed memory is freed as device memory is. */
DW_API dw_cuda_error dw_cuda_free(void *base, dw_cuda_origin origin);
void dw_cuda_free_all(void);

/* Says that a module's variable is managed, or that it is about to go. */
dw_cuda_error dw_cuda_manage_variable(void *base);
void dw_cuda_forget_variable(void *base);

DW_API dw_cuda_error dw_cuda_memory_info(size_t *free_bytes, size_t *total_bytes);

typedef struct dw_cuda_pointer {
    dw_cuda_pointer_attributes attributes;
    uint32_t flags;
    void *base;
    size_t bytes;
} dw_cuda_pointer;

DW_API dw_cuda_pointer dw_cuda_describe(const void *address);

/* The device's address of pinned or registered memory. */
DW_API dw_cuda_error dw_cuda_map(void **device, void *host, uint32_t flags);

/* Copies and fills. None waits, in the sense of dw_cuda_wait. */
DW_API dw_cuda_error dw_cuda_copy(void *to, const void *from, size_t bytes,
                                  dw_cuda_direction direction);
DW_API dw_cuda_error dw_cuda_copy_box(const dw_cuda_copy_3d *copy);
DW_API dw_cuda_error dw_cuda_fill(void *to, const void *element, size_t element_bytes,
                                  size_t count);
DW_API dw_cuda_error dw_cuda_fill_box(dw_cuda_pitched to, uint8_t byte, dw_cuda_extent extent);

#endif

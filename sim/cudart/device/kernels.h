/* A kernel's attributes, its occupancy, and its launch. `key` is a host function or a handle. */
#ifndef DW_CUDART_DEVICE_KERNELS_H
#define DW_CUDART_DEVICE_KERNELS_H

#include "cudart/device/image.h"
#include "cudart/device/programs.h"

enum { DW_CUDA_PORTABLE_CLUSTER = 8, DW_CUDA_DEFAULT_SHARED_BYTES = 48 * 1024 };

/* Fills in the second half of `kernel`. */
dw_cuda_error dw_cuda_describe_kernel(dw_cuda_kernel *kernel, const dw_cuda_code *code);

DW_API dw_cuda_error dw_cuda_kernel_attribute(const void *key, dw_cuda_function_attribute which,
                                              int32_t *value);
DW_API dw_cuda_error dw_cuda_set_kernel_attribute(const void *key, dw_cuda_function_attribute which,
                                                  int32_t value);
DW_API dw_cuda_error dw_cuda_kernel_parameter(const void *key, size_t index, size_t *offset,
                                              size_t *bytes);

/* The most threads in a block that has this many registers for each. */
uint32_t dw_cuda_most_threads(uint32_t registers);

uint32_t dw_cuda_most_cluster_blocks(const dw_cuda_kernel *kernel);

/* The blocks that one multiprocessor holds. */
uint32_t dw_cuda_resident_blocks(const dw_cuda_kernel *kernel, uint64_t threads,
                                 size_t dynamic_bytes);

DW_API dw_cuda_error dw_cuda_occupancy(int32_t *blocks, const void *key, int32_t threads,
                                       size_t dynamic_bytes);
DW_API dw_cuda_error dw_cuda_spare_shared(size_t *bytes, const void *key, int32_t blocks,
                                          int32_t threads);
DW_API dw_cuda_error dw_cuda_active_clusters(int32_t *clusters, const void *key,
                                             const dw_cuda_launch_config *config);
DW_API dw_cuda_error dw_cuda_largest_cluster(int32_t *blocks, const void *key,
                                             const dw_cuda_launch_config *config);

/* The shape that a launch asks for, with its attributes and the kernel's own cluster. */
dw_launch_config dw_cuda_shape(const dw_cuda_kernel *kernel, const dw_cuda_launch_config *config);

DW_API dw_cuda_error dw_cuda_launch(const void *key, const dw_cuda_launch_config *config,
                                    void *const *parameters);

static inline uint64_t dw_cuda_volume(dw_dim3 dim)
{
    return (uint64_t)dim.x * dim.y * dim.z;
}

#endif

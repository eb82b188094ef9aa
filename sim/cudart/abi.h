/* The types that CUDA programs pass, declared here so that the stand-ins build without the CUDA
 * Toolkit. tests/cudart/probe/abi.cuh holds them against the real headers. */
#ifndef DW_CUDART_ABI_H
#define DW_CUDART_ABI_H

#include <drywarp/types.h>

#include "cudart/errors.h"

/* What a program's constructors register. A linked (-rdc) one has its PTX in `parts`. */
enum { DW_CUDA_WRAPPER_MAGIC = 0x466243B1, DW_CUDA_WRAPPER_LINKED = 2 };
typedef struct dw_cuda_wrapper {
    uint32_t magic;
    uint32_t version;
    const void *fat_binary;
    const void *const *parts; /* up to a NULL */
} dw_cuda_wrapper;

typedef enum dw_cuda_direction {
    DW_CUDA_HOST_TO_HOST,
    DW_CUDA_HOST_TO_DEVICE,
    DW_CUDA_DEVICE_TO_HOST,
    DW_CUDA_DEVICE_TO_DEVICE,
    DW_CUDA_ANY_DIRECTION
} dw_cuda_direction;

typedef enum dw_cuda_memory_type {
    DW_CUDA_UNREGISTERED_MEMORY,
    DW_CUDA_HOST_MEMORY,
    DW_CUDA_DEVICE_MEMORY,
    DW_CUDA_MANAGED_MEMORY
} dw_cuda_memory_type;

/* CUDA 13 adds reserved words. */
typedef struct dw_cuda_pointer_attributes {
    dw_cuda_memory_type type;
    int32_t device;
    const void *device_pointer;
    const void *host_pointer;
} dw_cuda_pointer_attributes;

/* cudaExtent and cudaPos. x is in bytes. */
typedef struct dw_cuda_extent {
    size_t x;
    size_t y;
    size_t z;
} dw_cuda_extent;

typedef struct dw_cuda_pitched {
    void *base;
    size_t pitch;
    size_t width;
    size_t rows; /* in a slice */
} dw_cuda_pitched;

typedef struct dw_cuda_copy_end {
    const void *array;
    dw_cuda_extent at;
    dw_cuda_pitched memory;
} dw_cuda_copy_end;

typedef struct dw_cuda_copy_3d {
    dw_cuda_copy_end from;
    dw_cuda_copy_end to;
    dw_cuda_extent extent;
    dw_cuda_direction direction;
} dw_cuda_copy_3d;

typedef struct dw_cuda_function_attributes {
    size_t static_shared_bytes;
    size_t const_bytes;
    size_t local_bytes;
    int32_t max_threads;
    int32_t registers;
    int32_t ptx_version;
    int32_t binary_version;
    int32_t cache_mode;
    int32_t max_dynamic_shared_bytes;
    int32_t carveout;
    int32_t needs_cluster;
    int32_t cluster[3];
    int32_t cluster_policy;
    int32_t allows_large_clusters;
    int32_t reserved[16];
} dw_cuda_function_attributes;

/* The driver's numbers. The runtime has those from 8 on. */
typedef enum dw_cuda_function_attribute {
    DW_CUDA_MAX_THREADS,
    DW_CUDA_STATIC_SHARED_BYTES,
    DW_CUDA_CONST_BYTES,
    DW_CUDA_LOCAL_BYTES,
    DW_CUDA_REGISTERS,
    DW_CUDA_PTX_VERSION,
    DW_CUDA_BINARY_VERSION,
    DW_CUDA_CACHE_MODE,
    DW_CUDA_MAX_DYNAMIC_SHARED_BYTES,
    DW_CUDA_CARVEOUT,
    DW_CUDA_NEEDS_CLUSTER,
    DW_CUDA_CLUSTER_X,
    DW_CUDA_CLUSTER_Y,
    DW_CUDA_CLUSTER_Z,
    DW_CUDA_ALLOWS_LARGE_CLUSTERS,
    DW_CUDA_CLUSTER_POLICY,
    DW_CUDA_FUNCTION_ATTRIBUTE_COUNT
} dw_cuda_function_attribute;

typedef enum dw_cuda_launch_attribute_id {
    DW_CUDA_LAUNCH_COOPERATIVE = 2,
    DW_CUDA_LAUNCH_CLUSTER = 4,
    DW_CUDA_LAUNCH_PROGRAMMATIC_EVENT = 7,
    DW_CUDA_LAUNCH_COMPLETION_EVENT = 12
} dw_cuda_launch_attribute_id;

typedef struct dw_cuda_launch_attribute {
    dw_cuda_launch_attribute_id id;
    union {
        int32_t flag;
        dw_dim3 cluster;
        void *event;
        char room[64];
    } value;
} dw_cuda_launch_attribute;

typedef struct dw_cuda_launch_config {
    dw_dim3 grid;
    dw_dim3 block;
    size_t dynamic_shared_bytes;
    void *stream;
    const dw_cuda_launch_attribute *attributes;
    uint32_t attribute_count;
} dw_cuda_launch_config;

typedef struct dw_cuda_driver_launch_config {
    dw_dim3 grid;
    dw_dim3 block;
    uint32_t dynamic_shared_bytes;
    void *stream;
    const dw_cuda_launch_attribute *attributes;
    uint32_t attribute_count;
} dw_cuda_driver_launch_config;

#endif

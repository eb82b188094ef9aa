/* Launches, function attributes and occupancy. */
#include <string.h>

#include "cudart/device/kernels.h"
#include "cudart/device/properties.h"
#include "cudart/runtime/api.h"

/* A kernel's arguments are evaluated after its <<<>>>, and may launch kernels themselves. */
enum { MOST_NESTED_LAUNCHES = 32 };

typedef struct chevrons {
    dw_cuda_launch_config config;
    const void *return_address;
} chevrons;

static _Thread_local chevrons pushed[MOST_NESTED_LAUNCHES];
static _Thread_local uint32_t pushed_count;
static _Thread_local const void *popped_from; /* the <<<>>> whose launch comes next, if one does */

static dw_cuda_error launch(const void *kernel, dw_cuda_launch_config config, void **parameters)
{
    if (popped_from != NULL) {
        dw_cuda_rename_call("<<<>>>", popped_from);
    }
    return dw_cuda_launch(kernel, &config, parameters);
}

DW_API dw_cuda_error cudaLaunchKernel(const void *kernel, dw_dim3 grid, dw_dim3 block,
                                      void **parameters, size_t shared_bytes, void *stream)
{
    const dw_cuda_launch_config config = {grid, block, shared_bytes, stream, NULL, 0};
    const dw_cuda_error error = CALL(launch(kernel, config, parameters));
    popped_from = NULL;
    return error;
}
ALSO_PTSZ(cudaLaunchKernel);

/* NOLINTBEGIN(bugprone-reserved-identifier): the compilers choose these names. */

DW_CUDA_ALIAS(cudaLaunchKernel, __cudaLaunchKernel);
DW_CUDA_ALIAS(cudaLaunchKernel, __cudaLaunchKernel_ptsz);

DW_API uint32_t __cudaPushCallConfiguration(dw_dim3 grid, dw_dim3 block, size_t shared_bytes,
                                            void *stream)
{
    if (pushed_count == MOST_NESTED_LAUNCHES) {
        return CALL(dw_cuda_refuse(
            (dw_cuda_refusal){DW_CUDA_NOT_SUPPORTED, DW_KIND_LIMIT, NULL, NULL},
            "meets the limit of %d launches within each other's arguments", MOST_NESTED_LAUNCHES));
    }
    pushed[pushed_count++] =
        (chevrons){{grid, block, shared_bytes, stream, NULL, 0}, __builtin_return_address(0)};
    return 0;
}

DW_API dw_cuda_error __cudaPopCallConfiguration(dw_dim3 *grid, dw_dim3 *block, size_t *shared_bytes,
                                                void **stream)
{
    if (pushed_count == 0) {
        return CALL(dw_cuda_refuse(dw_cuda_misuse(DW_CUDA_MISSING_CONFIGURATION),
                                   "finds that a kernel was called without <<<>>>"));
    }
    const chevrons *top = &pushed[--pushed_count];
    *grid = top->config.grid;
    *block = top->config.block;
    *shared_bytes = top->config.dynamic_shared_bytes;
    *stream = top->config.stream;
    popped_from = top->return_address;
    return DW_CUDA_SUCCESS;
}

/* NOLINTEND(bugprone-reserved-identifier) */

DW_API dw_cuda_error cudaLaunchKernelExC(const dw_cuda_launch_config *config, const void *kernel,
                                         void **parameters)
{
    return CALL(dw_cuda_launch(kernel, config, parameters));
}
ALSO_PTSZ(cudaLaunchKernelExC);

DW_API dw_cuda_error cudaLaunchCooperativeKernel(const void *kernel, dw_dim3 grid, dw_dim3 block,
                                                 void **parameters, size_t shared_bytes,
                                                 void *stream)
{
    const dw_cuda_launch_attribute cooperative = {DW_CUDA_LAUNCH_COOPERATIVE, {.flag = 1}};
    const dw_cuda_launch_config config = {grid, block, shared_bytes, stream, &cooperative, 1};
    return CALL(dw_cuda_launch(kernel, &config, parameters));
}
ALSO_PTSZ(cudaLaunchCooperativeKernel);

static dw_cuda_error get_attributes(dw_cuda_function_attributes *attributes, const void *key)
{
    dw_cuda_kernel *kernel = NULL;
    const dw_cuda_error error = dw_cuda_find_kernel(key, &kernel);
    if (error != DW_CUDA_SUCCESS) {
        return error;
    }
    const int32_t *values = kernel->attributes;
    const dw_cuda_function_attributes all = {
        .static_shared_bytes = (size_t)values[DW_CUDA_STATIC_SHARED_BYTES],
        .const_bytes = (size_t)values[DW_CUDA_CONST_BYTES],
        .local_bytes = (size_t)values[DW_CUDA_LOCAL_BYTES],
        .max_threads = values[DW_CUDA_MAX_THREADS],
        .registers = values[DW_CUDA_REGISTERS],
        .ptx_version = values[DW_CUDA_PTX_VERSION],
        .binary_version = values[DW_CUDA_BINARY_VERSION],
        .max_dynamic_shared_bytes = values[DW_CUDA_MAX_DYNAMIC_SHARED_BYTES],
        .carveout = values[DW_CUDA_CARVEOUT],
        .needs_cluster = values[DW_CUDA_NEEDS_CLUSTER],
        .cluster = {values[DW_CUDA_CLUSTER_X], values[DW_CUDA_CLUSTER_Y],
                    values[DW_CUDA_CLUSTER_Z]},
        .cluster_policy = values[DW_CUDA_CLUSTER_POLICY],
        .allows_large_clusters = values[DW_CUDA_ALLOWS_LARGE_CLUSTERS]};
    if (attributes != NULL) {
        /* Early releases of CUDA 12 end the struct before the reserved words. */
        memcpy(attributes, &all, offsetof(dw_cuda_function_attributes, reserved));
    }
    return dw_cuda_require(attributes != NULL);
}

DW_API dw_cuda_error cudaFuncGetAttributes(dw_cuda_function_attributes *attributes,
                                           const void *kernel)
{
    return CALL(get_attributes(attributes, kernel));
}

DW_API dw_cuda_error cudaFuncSetAttribute(const void *kernel, dw_cuda_function_attribute which,
                                          int32_t value)
{
    return CALL(dw_cuda_set_kernel_attribute(kernel, which, value));
}

DW_API dw_cuda_error cudaKernelSetAttributeForDevice(const void *kernel,
                                                     dw_cuda_function_attribute which,
                                                     int32_t value, int32_t device)
{
    return CALL(DW_CUDA_ON(device, dw_cuda_set_kernel_attribute(kernel, which, value)));
}

DW_API dw_cuda_error cudaFuncSetCacheConfig(const void *key, uint32_t preference)
{
    dw_cuda_kernel *kernel = NULL;
    return CALL(preference <= 3 ? dw_cuda_find_kernel(key, &kernel) : DW_CUDA_INVALID_VALUE);
}
DW_CUDA_ALIAS(cudaFuncSetCacheConfig, cudaFuncSetSharedMemConfig);

DW_API dw_cuda_error cudaFuncGetName(const char **name, const void *kernel)
{
    return CALL(dw_cuda_kernel_handle(kernel) != NULL
                    ? DW_CUDA_ANSWER(name, dw_cuda_kernel_handle(kernel)->name)
                    : DW_CUDA_INVALID_DEVICE_FUNCTION);
}

DW_API dw_cuda_error cudaFuncGetParamInfo(const void *kernel, size_t index, size_t *offset,
                                          size_t *bytes)
{
    return CALL(dw_cuda_kernel_parameter(kernel, index, offset, bytes));
}

DW_API dw_cuda_error cudaOccupancyMaxActiveBlocksPerMultiprocessor(int32_t *blocks,
                                                                   const void *kernel,
                                                                   int32_t threads,
                                                                   size_t shared_bytes)
{
    return CALL(dw_cuda_occupancy(blocks, kernel, threads, shared_bytes));
}
DW_CUDA_ALIAS(cudaOccupancyMaxActiveBlocksPerMultiprocessor,
              cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags);

DW_API dw_cuda_error cudaOccupancyAvailableDynamicSMemPerBlock(size_t *bytes, const void *kernel,
                                                               int32_t blocks, int32_t threads)
{
    return CALL(dw_cuda_spare_shared(bytes, kernel, blocks, threads));
}

DW_API dw_cuda_error cudaOccupancyMaxActiveClusters(int32_t *clusters, const void *kernel,
                                                    const dw_cuda_launch_config *config)
{
    return CALL(dw_cuda_active_clusters(clusters, kernel, config));
}

DW_API dw_cuda_error cudaOccupancyMaxPotentialClusterSize(int32_t *blocks, const void *kernel,
                                                          const dw_cuda_launch_config *config)
{
    return CALL(dw_cuda_largest_cluster(blocks, kernel, config));
}

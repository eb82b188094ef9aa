/* The launch of kernels.h. The emulator has most of these limits too, but each has its own error
 * code, and only the API knows what the program has opted in to. */
#include <stdio.h>

#include "cudart/device/kernels.h"
#include "cudart/device/properties.h"
#include "cudart/device/streams.h"

DW_PRINTF_LIKE(4)
static dw_cuda_error refuse(const dw_cuda_kernel *kernel, dw_cuda_error error, const char *help,
                            const char *format, ...)
{
    char reason[256];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    return dw_cuda_refuse((dw_cuda_refusal){error, DW_KIND_INVALID_LAUNCH, help, NULL},
                          "cannot launch `%.200s`: %s", kernel->shown_name, reason);
}

static dw_dim3 required_cluster(const dw_cuda_kernel *kernel)
{
    return dw_dim((uint32_t)kernel->attributes[DW_CUDA_CLUSTER_X],
                  (uint32_t)kernel->attributes[DW_CUDA_CLUSTER_Y],
                  (uint32_t)kernel->attributes[DW_CUDA_CLUSTER_Z]);
}

static bool is_given(dw_dim3 cluster)
{
    return (cluster.x | cluster.y | cluster.z) != 0;
}

/* The other attributes are hints, or let kernels overlap, which running in order satisfies. */
dw_launch_config dw_cuda_shape(const dw_cuda_kernel *kernel, const dw_cuda_launch_config *config)
{
    dw_launch_config shape = {.grid = config->grid,
                              .block = config->block,
                              .cluster = required_cluster(kernel),
                              .dynamic_shared_bytes = (uint32_t)config->dynamic_shared_bytes};
    for (uint32_t i = 0; config->attributes != NULL && i < config->attribute_count; i++) {
        const dw_cuda_launch_attribute *attribute = &config->attributes[i];
        if (attribute->id == DW_CUDA_LAUNCH_COOPERATIVE) {
            shape.cooperative = attribute->value.flag != 0;
        } else if (attribute->id == DW_CUDA_LAUNCH_CLUSTER && is_given(attribute->value.cluster)) {
            shape.cluster = attribute->value.cluster;
        }
    }
    shape.explicit_cluster = is_given(shape.cluster);
    return shape;
}

static bool is_within(dw_dim3 dim, dw_dim3 most)
{
    return dim.x - 1 < most.x && dim.y - 1 < most.y && dim.z - 1 < most.z;
}

static dw_cuda_error check_threads(const dw_cuda_kernel *kernel, dw_dim3 grid, dw_dim3 block)
{
    const uint64_t threads = dw_cuda_volume(block);
    if (!is_within(grid, dw_dim(INT32_MAX, UINT16_MAX, UINT16_MAX))) {
        return refuse(kernel, DW_CUDA_INVALID_CONFIGURATION, NULL,
                      "its grid of %ux%ux%u is empty, or exceeds 2147483647x65535x65535", grid.x,
                      grid.y, grid.z);
    }
    if (!is_within(block, dw_dim(DW_MAX_CTA_THREADS, DW_MAX_CTA_THREADS, 64)) ||
        threads > DW_MAX_CTA_THREADS) {
        return refuse(kernel, DW_CUDA_INVALID_CONFIGURATION, NULL,
                      "its block of %ux%ux%u is empty, or exceeds 1024 threads or a depth of 64",
                      block.x, block.y, block.z);
    }
    if (threads > dw_cuda_most_threads(kernel->usage.registers) &&
        dw_cuda_volume(kernel->info->maxntid) == 0) {
        return refuse(kernel, DW_CUDA_LAUNCH_OUT_OF_RESOURCES,
                      "use a smaller block, or give the kernel __launch_bounds__",
                      "with %u registers a thread, a block holds %u threads, not %u",
                      kernel->usage.registers, dw_cuda_most_threads(kernel->usage.registers),
                      (uint32_t)threads);
    }
    return DW_CUDA_SUCCESS;
}

static dw_cuda_error check_cluster(const dw_cuda_kernel *kernel, const dw_launch_config *shape)
{
    const dw_dim3 cluster = shape->cluster;
    const dw_dim3 required = required_cluster(kernel);
    const dw_cuda_error error = DW_CUDA_INVALID_CLUSTER_SIZE;
    if (!shape->explicit_cluster) {
        return kernel->attributes[DW_CUDA_NEEDS_CLUSTER]
                   ? refuse(kernel, error, NULL, "it needs a cluster shape, and is given none")
                   : DW_CUDA_SUCCESS;
    }
    if (dw_cuda_volume(required) != 0 &&
        (cluster.x != required.x || cluster.y != required.y || cluster.z != required.z)) {
        return refuse(kernel, error, NULL, "it requires a cluster of %ux%ux%u, not %ux%ux%u",
                      required.x, required.y, required.z, cluster.x, cluster.y, cluster.z);
    }
    if (cluster.x == 0 || cluster.y == 0 || cluster.z == 0 || shape->grid.x % cluster.x != 0 ||
        shape->grid.y % cluster.y != 0 || shape->grid.z % cluster.z != 0) {
        return refuse(kernel, error, NULL,
                      "a cluster of %ux%ux%u does not divide a grid of %ux%ux%u", cluster.x,
                      cluster.y, cluster.z, shape->grid.x, shape->grid.y, shape->grid.z);
    }
    const uint32_t most = dw_cuda_most_cluster_blocks(kernel);
    if (dw_cuda_volume(cluster) > most) {
        return refuse(kernel, error,
                      most == DW_CUDA_PORTABLE_CLUSTER
                          ? "cudaFuncAttributeNonPortableClusterSizeAllowed raises that to 16"
                          : NULL,
                      "a cluster of %ux%ux%u has more than %u blocks", cluster.x, cluster.y,
                      cluster.z, most);
    }
    return DW_CUDA_SUCCESS;
}

static dw_cuda_error check_resources(const dw_cuda_kernel *kernel, const dw_launch_config *shape,
                                     size_t dynamic_bytes)
{
    const int32_t allowed = kernel->attributes[DW_CUDA_MAX_DYNAMIC_SHARED_BYTES];
    if (dynamic_bytes > (size_t)allowed) {
        return refuse(kernel, DW_CUDA_INVALID_VALUE,
                      "opt in with cudaFuncSetAttribute and "
                      "cudaFuncAttributeMaxDynamicSharedMemorySize, and check its result",
                      "it is given %zu bytes of dynamic shared memory, and is allowed %d",
                      dynamic_bytes, allowed);
    }
    const uint32_t room =
        dw_cuda_target()->multiprocessors *
        dw_cuda_resident_blocks(kernel, dw_cuda_volume(shape->block), dynamic_bytes);
    if (shape->cooperative && dw_cuda_volume(shape->grid) > room) {
        return refuse(
            kernel, DW_CUDA_COOPERATIVE_LAUNCH_TOO_LARGE,
            "size the grid with cudaOccupancyMaxActiveBlocksPerMultiprocessor",
            "a cooperative grid must be resident, and the GPU holds %u of its %llu blocks", room,
            (unsigned long long)dw_cuda_volume(shape->grid));
    }
    return DW_CUDA_SUCCESS;
}

static dw_cuda_error check(const dw_cuda_kernel *kernel, const dw_launch_config *shape,
                           size_t dynamic_bytes)
{
    dw_cuda_error error = check_threads(kernel, shape->grid, shape->block);
    if (error == DW_CUDA_SUCCESS) {
        error = check_cluster(kernel, shape);
    }
    return error != DW_CUDA_SUCCESS ? error : check_resources(kernel, shape, dynamic_bytes);
}

/* A GPU hangs where the emulator finds a deadlock, unless a watchdog ends the launch. */
static dw_cuda_error fault_of(dw_kind ending)
{
    switch (ending) {
    case DW_KIND_COUNT: return DW_CUDA_SUCCESS;
    case DW_KIND_OUT_OF_BOUNDS:
    case DW_KIND_USE_AFTER_FREE:
    case DW_KIND_WILD_POINTER:
    case DW_KIND_STACK_OVERFLOW: return DW_CUDA_ILLEGAL_ADDRESS;
    case DW_KIND_MISALIGNED: return DW_CUDA_MISALIGNED_ADDRESS;
    case DW_KIND_WRONG_SPACE: return DW_CUDA_INVALID_ADDRESS_SPACE;
    case DW_KIND_ASSERT: return DW_CUDA_ASSERT;
    case DW_KIND_DEADLOCK: return DW_CUDA_LAUNCH_TIMEOUT;
    case DW_KIND_TARGET: return DW_CUDA_ILLEGAL_INSTRUCTION;
    default: return DW_CUDA_LAUNCH_FAILURE;
    }
}

static dw_cuda_error run(const dw_cuda_kernel *kernel, const dw_launch_config *shape,
                         void *const *parameters)
{
    const dw_site site = dw_cuda_site();
    switch (dw_host_module_launch(site.file, site.line, kernel->module, kernel->name, shape,
                                  sizeof *shape, parameters)) {
    case DW_OK: return DW_CUDA_SUCCESS;
    case DW_ERROR_KERNEL: dw_cuda_set_fault(fault_of(dw_stand_in_ending())); return DW_CUDA_SUCCESS;
    case DW_ERROR_LIMIT: return DW_CUDA_NOT_SUPPORTED;
    case DW_ERROR_OUT_OF_MEMORY: return DW_CUDA_MEMORY_ALLOCATION;
    default: return DW_CUDA_INVALID_VALUE;
    }
}

static dw_cuda_error record_events(const dw_cuda_launch_config *config)
{
    dw_cuda_error error = DW_CUDA_SUCCESS;
    for (uint32_t i = 0; config->attributes != NULL && i < config->attribute_count; i++) {
        const dw_cuda_launch_attribute *attribute = &config->attributes[i];
        if (error == DW_CUDA_SUCCESS && (attribute->id == DW_CUDA_LAUNCH_PROGRAMMATIC_EVENT ||
                                         attribute->id == DW_CUDA_LAUNCH_COMPLETION_EVENT)) {
            error = dw_cuda_record(attribute->value.event);
        }
    }
    return error;
}

dw_cuda_error dw_cuda_launch(const void *key, const dw_cuda_launch_config *config,
                             void *const *parameters)
{
    if (config == NULL) {
        return DW_CUDA_INVALID_VALUE;
    }
    dw_cuda_kernel *kernel = NULL;
    dw_cuda_error error = DW_CUDA_IN(config->stream, dw_cuda_find_kernel(key, &kernel));
    if (error != DW_CUDA_SUCCESS) {
        return error;
    }
    const dw_launch_config shape = dw_cuda_shape(kernel, config);
    error = check(kernel, &shape, config->dynamic_shared_bytes);
    if (error == DW_CUDA_SUCCESS && !dw_cuda_has_faulted()) {
        error = run(kernel, &shape, parameters);
    }
    return error != DW_CUDA_SUCCESS ? error : record_events(config);
}

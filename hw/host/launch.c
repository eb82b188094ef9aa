/* Launches. The driver is the judge of a launch's shape; this file only opts in to all that the
 * GPU allows. */
#include "launch.h"

#include "pes.h"

#include <string.h>

enum { PORTABLE_CLUSTER_CTAS = 8 };

const char *dw_backend(void)
{
    return "hw";
}

/* A program built against another release has a shorter or a longer struct. */
dw_status dw_hw_read_config(hw_call call, dw_launch_config *config, const void *given,
                            size_t given_bytes)
{
    memset(config, 0, sizeof *config);
    memcpy(config, given, given_bytes < sizeof *config ? given_bytes : sizeof *config);
    for (size_t at = sizeof *config; at < given_bytes; at++) {
        if (((const unsigned char *)given)[at] != 0) {
            return dw_hw_fail(call, DW_ERROR_INVALID_ARGUMENT,
                              "the launch sets an option that this release of drywarp lacks");
        }
    }
    return DW_OK;
}

static uint32_t or_one(uint32_t extent)
{
    return extent == 0 ? 1 : extent;
}

dim3 dw_hw_extents(dw_dim3 dim)
{
    return (dim3){dim.x, or_one(dim.y), or_one(dim.z)};
}

/* Each attribute gets the same value on every launch, so host threads cannot undo each other. */
static cudaError_t opt_in(const void *function, uint64_t cluster_ctas)
{
    int device = 0;
    int most_shared = 0;
    struct cudaFuncAttributes attributes;
    cudaError_t error = cudaFuncGetAttributes(&attributes, function);
    if (error == cudaSuccess) {
        error = cudaGetDevice(&device);
    }
    if (error == cudaSuccess) {
        error =
            cudaDeviceGetAttribute(&most_shared, cudaDevAttrMaxSharedMemoryPerBlockOptin, device);
    }
    if (error == cudaSuccess) {
        error = cudaFuncSetAttribute(function, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                     most_shared - (int)attributes.sharedSizeBytes);
    }
    if (error == cudaSuccess && cluster_ctas > PORTABLE_CLUSTER_CTAS) {
        error = cudaFuncSetAttribute(function, cudaFuncAttributeNonPortableClusterSizeAllowed, 1);
    }
    return error;
}

cudaError_t dw_hw_count_resident(const hw_kernel *kernel, const dw_launch_config *config, int *ctas)
{
    const dim3 block = dw_hw_extents(config->block);
    int device = 0;
    int sms = 0;
    int each = 0;
    cudaError_t error = opt_in(kernel->function, 1);
    if (error == cudaSuccess) {
        error = cudaGetDevice(&device);
    }
    if (error == cudaSuccess) {
        error = cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, device);
    }
    if (error == cudaSuccess) {
        error = cudaOccupancyMaxActiveBlocksPerMultiprocessor(&each, kernel->function,
                                                              (int)(block.x * block.y * block.z),
                                                              config->dynamic_shared_bytes);
    }
    *ctas = sms * each;
    return error;
}

static cudaError_t start(const void *function, const cudaLaunchConfig_t *shape, dim3 cluster,
                         const dw_launch_config *config, void *const *parameters)
{
    const uint64_t cluster_ctas = (uint64_t)cluster.x * cluster.y * cluster.z;
    const cudaError_t error = opt_in(function, cluster_ctas);
    if (error != cudaSuccess) {
        return error;
    }

    cudaLaunchAttribute attributes[2];
    cudaLaunchConfig_t launch = *shape;
    launch.attrs = attributes;
    /* Targets before sm_90 refuse even a cluster of one. */
    if (cluster_ctas > 1 || config->explicit_cluster) {
        attributes[launch.numAttrs++] =
            (cudaLaunchAttribute){.id = cudaLaunchAttributeClusterDimension,
                                  .val.clusterDim = {cluster.x, cluster.y, cluster.z}};
    }
    if (config->cooperative) {
        attributes[launch.numAttrs++] =
            (cudaLaunchAttribute){.id = cudaLaunchAttributeCooperative, .val.cooperative = 1};
    }
    return cudaLaunchKernelExC(&launch, function, (void **)parameters);
}

dw_status dw_hw_run(hw_call call, const hw_kernel *kernel, const dw_launch_config *config,
                    void *const *parameters)
{
    const dim3 grid = dw_hw_extents(config->grid);
    const dim3 block = dw_hw_extents(config->block);
    dim3 cluster = dw_hw_extents(config->cluster);
    cluster.x = or_one(cluster.x);
    const cudaLaunchConfig_t shape = {
        .gridDim = grid, .blockDim = block, .dynamicSmemBytes = config->dynamic_shared_bytes};
    const dw_status status = dw_hw_check(
        call, start(kernel->function, &shape, cluster, config, parameters), DW_ERROR_INVALID_LAUNCH,
        "cannot launch `%s` with grid (%u,%u,%u), block (%u,%u,%u), cluster (%u,%u,%u), and %zu "
        "static and %u dynamic bytes of shared memory",
        kernel->name, grid.x, grid.y, grid.z, block.x, block.y, block.z, cluster.x, cluster.y,
        cluster.z, kernel->shared_bytes, config->dynamic_shared_bytes);
    if (status != DW_OK) {
        return status;
    }
    return dw_hw_check(call, cudaDeviceSynchronize(), DW_ERROR_KERNEL, "kernel `%s` failed",
                       kernel->name);
}

static dw_status launch(hw_call call, const dw_kernel *kernel, const dw_launch_config *given,
                        size_t config_bytes, const void *args, size_t args_bytes)
{
    if (kernel == NULL || given == NULL || args == NULL) {
        return dw_hw_fail(call, DW_ERROR_INVALID_ARGUMENT,
                          "a launch's kernel, configuration and arguments must not be NULL");
    }
    if (args_bytes != kernel->args_bytes) {
        return dw_hw_fail(call, DW_ERROR_INVALID_ARGUMENT,
                          "kernel `%s` takes %zu bytes of arguments, but the launch gives %zu",
                          kernel->name, kernel->args_bytes, args_bytes);
    }
    dw_launch_config config;
    const dw_status status = dw_hw_read_config(call, &config, given, config_bytes);
    hw_kernel started = {kernel->name, NULL, kernel->shared_bytes};
    memcpy((void *)&started.function, (const void *)&kernel->entry, sizeof started.function);
    void *parameters[] = {(void *)args};
    dw_hw_world_finder *const finder = (dw_hw_world_finder *)kernel->body;
    return status == DW_OK ? dw_hw_run_on_pes(call, &started, finder, &config, parameters) : status;
}

dw_status dw_host_launch(const char *file, uint32_t line, const dw_kernel *kernel,
                         const dw_launch_config *config, size_t config_bytes, const void *args,
                         size_t args_bytes)
{
    const dw_status status =
        launch((hw_call){file, line}, kernel, config, config_bytes, args, args_bytes);
    dw_hw_note_launch(status);
    return status;
}

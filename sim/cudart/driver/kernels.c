/* The driver's calls on modules and kernels. A library is a module, and a kernel a function. */
#include <stdlib.h>

#include "cudart/device/kernels.h"
#include "cudart/driver/api.h"

enum { EXTRA_END, EXTRA_BUFFER, EXTRA_SIZE };

DW_API dw_cuda_error cuModuleLoadData(dw_cuda_program **module, const void *image)
{
    return CALL(dw_cuda_load_program(module, image));
}
DW_CUDA_ALIAS(cuModuleLoadData, cuModuleLoadDataEx);
DW_CUDA_ALIAS(cuModuleLoadData, cuModuleLoadFatBinary);
DW_CUDA_ALIAS(cuModuleLoadData, cuLibraryLoadData);

DW_API dw_cuda_error cuModuleLoad(dw_cuda_program **module, const char *path)
{
    return CALL(dw_cuda_load_program_file(module, path));
}
DW_CUDA_ALIAS(cuModuleLoad, cuLibraryLoadFromFile);

DW_API dw_cuda_error cuModuleUnload(dw_cuda_program *module)
{
    return CALL(dw_cuda_unload_program(module));
}
DW_CUDA_ALIAS(cuModuleUnload, cuLibraryUnload);

DW_API dw_cuda_error cuModuleGetFunction(dw_cuda_kernel **kernel, dw_cuda_program *module,
                                         const char *name)
{
    return CALL(dw_cuda_named_kernel(module, name, kernel));
}
DW_CUDA_ALIAS(cuModuleGetFunction, cuLibraryGetKernel);

DW_API dw_cuda_error cuModuleGetGlobal_v2(void **address, size_t *bytes, dw_cuda_program *module,
                                          const char *name)
{
    return CALL(dw_cuda_named_variable(module, name, address, bytes));
}
DW_CUDA_ALIAS(cuModuleGetGlobal_v2, cuLibraryGetGlobal);

DW_API dw_cuda_error cuKernelGetFunction(void **function, void *kernel)
{
    return DW_CUDA_ANSWER(function, kernel);
}
DW_CUDA_ALIAS(cuKernelGetFunction, cuLibraryGetModule);

DW_API dw_cuda_error cuFuncGetAttribute(int32_t *value, dw_cuda_function_attribute which,
                                        const void *kernel)
{
    return CALL(dw_cuda_kernel_attribute(kernel, which, value));
}
DW_CUDA_ALIAS(cuFuncGetAttribute, cuKernelGetAttribute);

DW_API dw_cuda_error cuFuncSetAttribute(const void *kernel, dw_cuda_function_attribute which,
                                        int32_t value)
{
    return CALL(dw_cuda_set_kernel_attribute(kernel, which, value));
}

DW_API dw_cuda_error cuKernelSetAttribute(dw_cuda_function_attribute which, int32_t value,
                                          const void *kernel)
{
    return CALL(dw_cuda_set_kernel_attribute(kernel, which, value));
}

DW_API dw_cuda_error cuFuncSetCacheConfig(const void *key)
{
    dw_cuda_kernel *kernel = NULL;
    return CALL(dw_cuda_find_kernel(key, &kernel));
}

DW_API dw_cuda_error cuFuncGetParamInfo(const void *kernel, size_t index, size_t *offset,
                                        size_t *bytes)
{
    return CALL(dw_cuda_kernel_parameter(kernel, index, offset, bytes));
}
DW_CUDA_ALIAS(cuFuncGetParamInfo, cuKernelGetParamInfo);

DW_API dw_cuda_error cuOccupancyMaxActiveBlocksPerMultiprocessor(int32_t *blocks,
                                                                 const void *kernel,
                                                                 int32_t threads,
                                                                 size_t shared_bytes)
{
    return CALL(dw_cuda_occupancy(blocks, kernel, threads, shared_bytes));
}
DW_CUDA_ALIAS(cuOccupancyMaxActiveBlocksPerMultiprocessor,
              cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags);

/* NULL becomes an empty grid, which is refused. */
static dw_cuda_launch_config widened(const dw_cuda_driver_launch_config *config)
{
    return config == NULL ? (dw_cuda_launch_config){0}
                          : (dw_cuda_launch_config){
                                config->grid,   config->block,      config->dynamic_shared_bytes,
                                config->stream, config->attributes, config->attribute_count};
}

DW_API dw_cuda_error cuOccupancyMaxActiveClusters(int32_t *clusters, const void *kernel,
                                                  const dw_cuda_driver_launch_config *config)
{
    const dw_cuda_launch_config wide = widened(config);
    return CALL(dw_cuda_active_clusters(clusters, kernel, &wide));
}

static void *extra_value(void *const *extra, uintptr_t key)
{
    while ((uintptr_t)*extra != EXTRA_END && (uintptr_t)*extra != key) {
        extra += 2;
    }
    return (uintptr_t)*extra == key ? extra[1] : NULL;
}

/* `extra` has the parameters in one buffer, laid out as the kernel sees them. */
static dw_cuda_error launch_packed(const dw_cuda_kernel *kernel,
                                   const dw_cuda_launch_config *config, void *const *extra)
{
    uint8_t *buffer = extra_value(extra, EXTRA_BUFFER);
    const size_t *bytes = extra_value(extra, EXTRA_SIZE);
    const dw_kernel_info *info = kernel->info;
    if (info->parameter_count == 0) {
        return dw_cuda_launch(kernel, config, NULL);
    }
    const dw_parameter_info *last = &info->parameters[info->parameter_count - 1];
    if (buffer == NULL || bytes == NULL || *bytes < last->offset + last->bytes) {
        return dw_cuda_refuse(dw_cuda_misuse(DW_CUDA_INVALID_VALUE),
                              "is not given the %zu bytes of parameters that `%s` takes",
                              last->offset + last->bytes, kernel->shown_name);
    }
    void **parameters = malloc(info->parameter_count * sizeof *parameters);
    if (parameters == NULL) {
        return DW_CUDA_MEMORY_ALLOCATION;
    }
    for (size_t i = 0; i < info->parameter_count; i++) {
        parameters[i] = buffer + info->parameters[i].offset;
    }
    const dw_cuda_error error = dw_cuda_launch(kernel, config, parameters);
    free(parameters);
    return error;
}

static dw_cuda_error launch(const void *key, dw_cuda_launch_config config, void **parameters,
                            void *const *extra)
{
    if (extra == NULL || parameters != NULL) {
        return dw_cuda_launch(key, &config, parameters);
    }
    dw_cuda_kernel *kernel = NULL;
    const dw_cuda_error error = dw_cuda_find_kernel(key, &kernel);
    return error != DW_CUDA_SUCCESS ? error : launch_packed(kernel, &config, extra);
}

DW_API dw_cuda_error cuLaunchKernelEx(const dw_cuda_driver_launch_config *config,
                                      const void *kernel, void **parameters, void *const *extra)
{
    return CALL(launch(kernel, widened(config), parameters, extra));
}
ALSO_PTSZ(cuLaunchKernelEx);

DW_API dw_cuda_error cuLaunchKernel(const void *kernel, uint32_t grid_x, uint32_t grid_y,
                                    uint32_t grid_z, uint32_t block_x, uint32_t block_y,
                                    uint32_t block_z, uint32_t shared_bytes, void *stream,
                                    void **parameters, void *const *extra)
{
    const dw_cuda_launch_config config = {
        {grid_x, grid_y, grid_z}, {block_x, block_y, block_z}, shared_bytes, stream, NULL, 0};
    return CALL(launch(kernel, config, parameters, extra));
}
ALSO_PTSZ(cuLaunchKernel);

DW_API dw_cuda_error cuLaunchCooperativeKernel(const void *kernel, uint32_t grid_x, uint32_t grid_y,
                                               uint32_t grid_z, uint32_t block_x, uint32_t block_y,
                                               uint32_t block_z, uint32_t shared_bytes,
                                               void *stream, void **parameters)
{
    const dw_cuda_launch_attribute cooperative = {DW_CUDA_LAUNCH_COOPERATIVE, {.flag = 1}};
    const dw_cuda_launch_config config = {{grid_x, grid_y, grid_z},
                                          {block_x, block_y, block_z},
                                          shared_bytes,
                                          stream,
                                          &cooperative,
                                          1};
    return CALL(dw_cuda_launch(kernel, &config, parameters));
}
ALSO_PTSZ(cuLaunchCooperativeKernel);

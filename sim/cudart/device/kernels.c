/* The attributes of kernels.h. */
#include "cudart/device/kernels.h"

#include <string.h>

#include "cudart/device/properties.h"

/* The most that never limits occupancy. It stands in where there is no machine code to ask. */
enum { ASSUMED_REGISTERS = 32 };

static int32_t max_threads(const dw_cuda_kernel *kernel)
{
    const dw_kernel_info *info = kernel->info;
    const uint64_t bound = dw_cuda_volume(info->reqntid.x != 0 ? info->reqntid : info->maxntid);
    const uint32_t most = dw_cuda_most_threads(kernel->usage.registers);
    return (int32_t)(bound != 0 && bound < most ? bound : most);
}

static void set_defaults(dw_cuda_kernel *kernel)
{
    const dw_kernel_info *info = kernel->info;
    const int32_t fixed = (int32_t)info->static_shared_bytes;
    const int32_t values[DW_CUDA_FUNCTION_ATTRIBUTE_COUNT] = {
        [DW_CUDA_MAX_THREADS] = max_threads(kernel),
        [DW_CUDA_STATIC_SHARED_BYTES] = fixed,
        [DW_CUDA_CONST_BYTES] = (int32_t)info->const_bytes,
        [DW_CUDA_LOCAL_BYTES] = (int32_t)kernel->usage.stack_bytes,
        [DW_CUDA_REGISTERS] = (int32_t)kernel->usage.registers,
        [DW_CUDA_PTX_VERSION] = (int32_t)info->target / 10,
        [DW_CUDA_BINARY_VERSION] = (int32_t)dw_cuda_target()->sm,
        [DW_CUDA_MAX_DYNAMIC_SHARED_BYTES] =
            fixed < DW_CUDA_DEFAULT_SHARED_BYTES ? DW_CUDA_DEFAULT_SHARED_BYTES - fixed : 0,
        [DW_CUDA_CARVEOUT] = -1,
        [DW_CUDA_NEEDS_CLUSTER] = info->explicitcluster != 0,
        [DW_CUDA_CLUSTER_X] = (int32_t)info->reqnctapercluster.x,
        [DW_CUDA_CLUSTER_Y] = (int32_t)info->reqnctapercluster.y,
        [DW_CUDA_CLUSTER_Z] = (int32_t)info->reqnctapercluster.z};
    memcpy(kernel->attributes, values, sizeof values);
}

dw_cuda_error dw_cuda_describe_kernel(dw_cuda_kernel *kernel, const dw_cuda_code *code)
{
    size_t index = 0;
    dw_module *module = dw_cuda_code_kernel(code, kernel->name, &index);
    if (module == NULL) {
        return dw_cuda_refuse(
            dw_cuda_unsupported(DW_CUDA_INVALID_DEVICE_FUNCTION,
                                "build every file with -arch=sm_90a, and without -dlto"),
            "finds no PTX for kernel `%s`", kernel->name);
    }
    const dw_site site = dw_cuda_site();
    const dw_kernel_info *info = NULL;
    if (dw_host_module_kernel_info(site.file, site.line, module, kernel->name, &info) != DW_OK) {
        return DW_CUDA_INVALID_DEVICE_FUNCTION;
    }
    kernel->module = module;
    kernel->info = info;
    kernel->shown_name = dw_module_kernel_demangled(module, index);
    if (!dw_cubin_find((dw_bytes){code->cubin.data, code->cubin.bytes}, kernel->name,
                       &kernel->usage)) {
        kernel->usage = (dw_cubin_usage){ASSUMED_REGISTERS, (uint32_t)info->local_bytes, 1};
    }
    set_defaults(kernel);
    return DW_CUDA_SUCCESS;
}

dw_cuda_error dw_cuda_kernel_attribute(const void *key, dw_cuda_function_attribute which,
                                       int32_t *value)
{
    dw_cuda_kernel *kernel = NULL;
    const dw_cuda_error error = dw_cuda_find_kernel(key, &kernel);
    if (error != DW_CUDA_SUCCESS) {
        return error;
    }
    return (uint32_t)which < DW_CUDA_FUNCTION_ATTRIBUTE_COUNT
               ? DW_CUDA_ANSWER(value, kernel->attributes[which])
               : DW_CUDA_INVALID_VALUE;
}

static bool may_set(const dw_cuda_kernel *kernel, dw_cuda_function_attribute which, int32_t value)
{
    switch (which) {
    case DW_CUDA_MAX_DYNAMIC_SHARED_BYTES:
        return value >= 0 && (size_t)value + kernel->info->static_shared_bytes <=
                                 dw_target_max_shared(dw_cuda_target());
    case DW_CUDA_CARVEOUT: return value >= -1 && value <= 100;
    case DW_CUDA_CLUSTER_X:
    case DW_CUDA_CLUSTER_Y:
    case DW_CUDA_CLUSTER_Z: return value >= 0 && kernel->info->reqnctapercluster.x == 0;
    case DW_CUDA_ALLOWS_LARGE_CLUSTERS: return true;
    case DW_CUDA_CLUSTER_POLICY: return value >= 0 && value <= 2;
    default: return false;
    }
}

/* Programs try a size and fall back on a smaller one, so a refusal is no finding. */
dw_cuda_error dw_cuda_set_kernel_attribute(const void *key, dw_cuda_function_attribute which,
                                           int32_t value)
{
    dw_cuda_kernel *kernel = NULL;
    const dw_cuda_error error = dw_cuda_find_kernel(key, &kernel);
    if (error != DW_CUDA_SUCCESS || !may_set(kernel, which, value)) {
        return error != DW_CUDA_SUCCESS ? error : DW_CUDA_INVALID_VALUE;
    }
    kernel->attributes[which] = value;
    return DW_CUDA_SUCCESS;
}

dw_cuda_error dw_cuda_kernel_parameter(const void *key, size_t index, size_t *offset, size_t *bytes)
{
    dw_cuda_kernel *kernel = NULL;
    const dw_cuda_error error = dw_cuda_find_kernel(key, &kernel);
    if (error != DW_CUDA_SUCCESS || index >= kernel->info->parameter_count) {
        return error != DW_CUDA_SUCCESS ? error : DW_CUDA_INVALID_VALUE;
    }
    (void)DW_CUDA_ANSWER(bytes, kernel->info->parameters[index].bytes);
    return DW_CUDA_ANSWER(offset, kernel->info->parameters[index].offset);
}

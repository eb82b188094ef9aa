/* Device code: the fat binaries that a program registers, and the images that it loads itself.
 * A registered one is not read until one of its kernels or variables is used. */
#ifndef DW_CUDART_DEVICE_PROGRAMS_H
#define DW_CUDART_DEVICE_PROGRAMS_H

#include <drywarp/module.h>

#include "cudart/binary/cubin.h"
#include "cudart/device/call.h"

typedef struct dw_cuda_program dw_cuda_program;

/* Its address is the handle that cudaKernel_t and CUfunction hold. */
typedef struct dw_cuda_kernel {
    struct dw_cuda_kernel *next;
    dw_cuda_program *program;
    const void *host_function;
    const char *name;

    /* Set once it has been found in the PTX. */
    dw_module *module;
    const dw_kernel_info *info;
    const char *shown_name;
    dw_cubin_usage usage;
    int32_t attributes[DW_CUDA_FUNCTION_ATTRIBUTE_COUNT];
} dw_cuda_kernel;

DW_API dw_cuda_error dw_cuda_register_program(dw_cuda_program **program, const void *wrapper);
DW_API dw_cuda_error dw_cuda_register_kernel(dw_cuda_program *program, const void *host_function,
                                             const char *name);

/* For a managed variable `host` is where the program keeps its address. */
DW_API dw_cuda_error dw_cuda_register_variable(dw_cuda_program *program, void *host,
                                               const char *name, bool is_managed);
DW_API dw_cuda_error dw_cuda_place_managed_variables(dw_cuda_program *program);

/* `image` is PTX text, a fat binary or its wrapper. */
DW_API dw_cuda_error dw_cuda_load_program(dw_cuda_program **program, const void *image);
DW_API dw_cuda_error dw_cuda_load_program_file(dw_cuda_program **program, const char *path);
DW_API dw_cuda_error dw_cuda_unload_program(dw_cuda_program *program);

/* Unloads every module, so that variables and attributes start afresh. */
void dw_cuda_reset_programs(void);

/* `key` is a host function or a handle. The first form reads no PTX. */
DW_API dw_cuda_kernel *dw_cuda_kernel_handle(const void *key);
DW_API dw_cuda_error dw_cuda_find_kernel(const void *key, dw_cuda_kernel **kernel);
DW_API dw_cuda_error dw_cuda_named_kernel(dw_cuda_program *program, const char *name,
                                          dw_cuda_kernel **kernel);

/* `address` and `bytes` may be NULL. */
DW_API dw_cuda_error dw_cuda_find_variable(const void *host, void **address, size_t *bytes);
DW_API dw_cuda_error dw_cuda_named_variable(dw_cuda_program *program, const char *name,
                                            void **address, size_t *bytes);

#endif

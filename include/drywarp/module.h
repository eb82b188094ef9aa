/* Kernels from PTX text, as nvcc, clang and Triton write it.
 *
 *     dw_module *module = NULL;
 *     dw_module_load_file(&module, "matmul.ptx");
 *     void *parameters[] = {&a, &b, &c, &rows};
 *     dw_module_launch(module, "matmul", &config, parameters);
 *
 * The emulator translates a kernel to C at its first launch, which takes a C compiler unless the
 * result is in the cache. A GPU gets the text as it is. */
#ifndef DRYWARP_MODULE_H
#define DRYWARP_MODULE_H

#include <drywarp/host.h>

typedef struct dw_module dw_module;

/* These set `*module` and return a dw_status. The text is copied. `name` is what reports call it
 * where it has no line information. A kernel is not looked into until it is used. */
#define dw_module_load(module, name, text, bytes)                                                  \
    dw_host_module_load(__FILE__, __LINE__, module, name, text, bytes)
#define dw_module_load_file(module, path) dw_host_module_load_file(__FILE__, __LINE__, module, path)

/* Frees the module and its variables. NULL is fine. */
DW_API void dw_module_unload(dw_module *module);

/* As dw_launch, for the kernel with this name in the PTX. `parameters` has a pointer to the value
 * of each. A config with no cluster shape gets the one that the kernel requires. */
#define dw_module_launch(module, kernel, config, parameters)                                       \
    dw_host_module_launch(__FILE__, __LINE__, module, kernel, config, sizeof(dw_launch_config),    \
                          parameters)

/* Sets `*device` and `*bytes` to a variable in global or constant memory; returns a dw_status. */
#define dw_module_variable(module, name, device, bytes)                                            \
    dw_host_module_variable(__FILE__, __LINE__, module, name, device, bytes)

/* The rest of this file is not for direct use. */

DW_API dw_status dw_host_module_load(const char *file, uint32_t line, dw_module **module,
                                     const char *name, const char *text, size_t bytes);
DW_API dw_status dw_host_module_load_file(const char *file, uint32_t line, dw_module **module,
                                          const char *path);
DW_API dw_status dw_host_module_launch(const char *file, uint32_t line, dw_module *module,
                                       const char *kernel, const dw_launch_config *config,
                                       size_t config_bytes, void *const *parameters);
DW_API dw_status dw_host_module_variable(const char *file, uint32_t line, dw_module *module,
                                         const char *name, void **device, size_t *bytes);

#endif

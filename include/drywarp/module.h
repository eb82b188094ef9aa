/* Kernels from PTX text, as nvcc, clang and Triton write it.
 *
 *     dw_module *module = NULL;
 *     dw_module_load_file(&module, "matmul.ptx");
 *     void *parameters[] = {&a, &b, &c, &rows};
 *     dw_module_launch(module, "matmul", &config, parameters);
 *
 * The emulator translates a kernel to C at its first launch, which takes a C compiler, and caches
 * the result. On a GPU the driver compiles the text, and may fuse a mul and an add that have no
 * rounding modifier; the emulator never does. Threads may share a module. */
#ifndef DRYWARP_MODULE_H
#define DRYWARP_MODULE_H

#include <drywarp/host.h>

typedef struct dw_module dw_module;

/* These set `*module` and return a dw_status. The text is copied. `name` is what reports call it
 * where it has no line information. A kernel is not looked into until it is used. */
#define dw_module_load(module, name, text, bytes)                                                  \
    dw_host_module_load(__FILE__, __LINE__, module, name, text, bytes)
#define dw_module_load_file(module, path) dw_host_module_load_file(__FILE__, __LINE__, module, path)

/* Frees the module, its variables and all that describes it. NULL is fine. */
DW_API void dw_module_unload(dw_module *module);

/* As dw_launch, for the kernel with this name in the PTX. `parameters` has a pointer to the value
 * of each. A config with no cluster shape gets the one that the kernel requires. */
#define dw_module_launch(module, kernel, config, parameters)                                       \
    dw_host_module_launch(__FILE__, __LINE__, module, kernel, config, sizeof(dw_launch_config),    \
                          parameters)

/* Sets `*device` and `*bytes` to a variable in global or constant memory; returns a dw_status. */
#define dw_module_variable(module, name, device, bytes)                                            \
    dw_host_module_variable(__FILE__, __LINE__, module, name, device, bytes)

/* The kernels, in the order of the text: the name in the PTX, and the whole name in the source.
 * NULL if `index` is not below the count. */
DW_API size_t dw_module_kernel_count(const dw_module *module);
DW_API const char *dw_module_kernel_name(const dw_module *module, size_t index);
DW_API const char *dw_module_kernel_demangled(dw_module *module, size_t index);

typedef struct dw_parameter_info {
    const char *name;
    const char *type; /* such as "u64"; of its elements, if it is an array */
    size_t offset;    /* among the kernel's arguments */
    size_t bytes;
} dw_parameter_info;

/* What the PTX says about a kernel. Later releases may add fields at the end. */
typedef struct dw_kernel_info {
    const char *name;
    const dw_parameter_info *parameters;
    size_t parameter_count;
    size_t parameter_bytes; /* of all, with their padding */

    /* Of the variables that it names, or the functions that it may call. */
    size_t static_shared_bytes;
    size_t local_bytes; /* for each thread */
    size_t const_bytes;
    uint32_t uses_dynamic_shared;

    /* Its directives. Zeros mean that there is none. */
    dw_dim3 maxntid;
    dw_dim3 reqntid;
    dw_dim3 reqnctapercluster;
    uint32_t maxnreg;
    uint32_t minnctapersm;
    uint32_t maxclusterrank;
    uint32_t explicitcluster;

    uint32_t ptx_version; /* 87 for 8.7 */
    uint32_t target;      /* numbered as dw_arch is: 900 for sm_90, 901 for sm_90a */
} dw_kernel_info;

/* Sets `*info`, a `const dw_kernel_info *`, and returns a dw_status. Nothing is compiled, and it
 * works for a kernel that a launch would refuse. */
#define dw_module_kernel_info(module, kernel, info)                                                \
    dw_host_module_kernel_info(__FILE__, __LINE__, module, kernel, info)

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
DW_API dw_status dw_host_module_kernel_info(const char *file, uint32_t line, dw_module *module,
                                            const char *kernel, const dw_kernel_info **info);

#endif

/* From the bytes that a program hands over to a module, with a finding where that cannot be. */
#ifndef DW_CUDART_DEVICE_IMAGE_H
#define DW_CUDART_DEVICE_IMAGE_H

#include <drywarp/module.h>

#include "cudart/binary/fatbin.h"
#include "cudart/device/call.h"

/* Code that was linked (-rdc) has a module for each file, since only its machine code is joined. */
typedef struct dw_cuda_code {
    dw_module **modules;
    size_t count;
    dw_image cubin; /* empty if there is none for the target */
} dw_cuda_code;

/* `image` is PTX text, a fat binary or its wrapper, and `bytes` is SIZE_MAX if it is not known.
 * Reports call the PTX `name` where it has no line information. */
dw_cuda_error dw_cuda_code_load(dw_cuda_code *code, const char *name, const void *image,
                                size_t bytes);
void dw_cuda_code_unload(dw_cuda_code *code);

/* The module that defines it, or NULL. `index` is the kernel's there. */
dw_module *dw_cuda_code_kernel(const dw_cuda_code *code, const char *name, size_t *index);
dw_module *dw_cuda_code_variable(const dw_cuda_code *code, const char *name);

#endif

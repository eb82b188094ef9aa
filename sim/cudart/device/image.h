/* From the bytes that a program hands over to a module, with a finding where that cannot be. */
#ifndef DW_CUDART_DEVICE_IMAGE_H
#define DW_CUDART_DEVICE_IMAGE_H

#include <drywarp/module.h>

#include "cudart/binary/fatbin.h"
#include "cudart/device/call.h"

typedef struct dw_cuda_code {
    dw_module *module;
    dw_image cubin; /* empty if there is none for the target */
} dw_cuda_code;

/* `image` is PTX text, a fat binary or its wrapper, and `bytes` is SIZE_MAX if it is not known.
 * Reports call the PTX `name` where it has no line information. */
dw_cuda_error dw_cuda_code_load(dw_cuda_code *code, const char *name, const void *image,
                                size_t bytes);
void dw_cuda_code_unload(dw_cuda_code *code);

#endif

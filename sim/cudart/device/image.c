#include "cudart/device/image.h"

#include <elf.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cudart/device/properties.h"

static dw_cuda_error refuse_without_ptx(const char *name, uint32_t other_arch)
{
    const dw_arch arch = dw_cuda_target()->arch;
    char wanted[16];
    char help[256];
    (void)snprintf(wanted, sizeof wanted, "%u%s", arch / 10, arch % 10 != 0 ? "a" : "");
    (void)snprintf(help, sizeof help,
                   "build with -arch=sm_%s, or add -gencode arch=compute_%s,code=compute_%s; in "
                   "CMake, set CMAKE_CUDA_ARCHITECTURES to %s, without -real",
                   wanted, wanted, wanted, wanted);
    const dw_cuda_refusal refusal = dw_cuda_unsupported(DW_CUDA_NO_KERNEL_IMAGE_FOR_DEVICE, help);
    if (other_arch == 0) {
        return dw_cuda_refuse(refusal, "needs PTX, and %s has no PTX, only machine code", name);
    }
    return dw_cuda_refuse(refusal, "needs PTX for sm_%s or older, and %s has no PTX before sm_%u%s",
                          wanted, name, other_arch / 10, other_arch % 10 != 0 ? "a" : "");
}

static dw_cuda_error refuse_fatbin(const char *name, dw_fatbin_status status)
{
    dw_cuda_refusal refusal = dw_cuda_unsupported(DW_CUDA_INVALID_KERNEL_IMAGE, NULL);
    switch (status) {
    case DW_FATBIN_NO_DECODER:
        refusal.help = "build the program with --no-compress, or drywarp with libzstd and liblz4";
        return dw_cuda_refuse(refusal, "cannot unpack the PTX in %s", name);
    case DW_FATBIN_TOO_LARGE:
        refusal.kind = DW_KIND_LIMIT;
        return dw_cuda_refuse(
            refusal,
            "finds a fat binary in %s that is over the limit of %d MiB, or %d MiB "
            "for its PTX",
            name, DW_FATBIN_MOST_BYTES >> 20, DW_FATBIN_MOST_IMAGE_BYTES >> 20);
    case DW_FATBIN_NO_MEMORY:
        refusal.kind = DW_KIND_OUT_OF_MEMORY;
        return dw_cuda_refuse(refusal, "has no memory for the PTX in %s", name);
    default: return dw_cuda_refuse(refusal, "finds a malformed fat binary in %s", name);
    }
}

static dw_cuda_error load_text(dw_cuda_code *code, const char *name, const char *text, size_t bytes)
{
    char shown[256];
    const char *suffix = strrchr(name, '.');
    (void)snprintf(shown, sizeof shown, "%s%s", name,
                   suffix != NULL && strcmp(suffix, ".ptx") == 0 ? "" : ".ptx");
    dw_module **grown = realloc(code->modules, (code->count + 1) * sizeof(dw_module *));
    if (grown == NULL) {
        return refuse_fatbin(name, DW_FATBIN_NO_MEMORY);
    }
    code->modules = grown;
    const dw_site site = dw_cuda_site();
    if (dw_host_module_load(site.file, site.line, &grown[code->count], shown, text, bytes) !=
        DW_OK) {
        return DW_CUDA_INVALID_PTX;
    }
    code->count++;
    return DW_CUDA_SUCCESS;
}

static dw_bytes fatbin_at(const void *start, size_t most_bytes)
{
    const dw_bytes header = {start, most_bytes < DW_FATBIN_HEADER_BYTES ? most_bytes
                                                                        : DW_FATBIN_HEADER_BYTES};
    const uint64_t stated = dw_fatbin_bytes(header);
    return (dw_bytes){start, stated < most_bytes ? stated : most_bytes};
}

/* Some of the parts may be libraries that have no PTX. */
static dw_cuda_error load_parts(dw_cuda_code *code, const char *name, const void *const *parts,
                                size_t most_bytes)
{
    dw_cuda_error error = DW_CUDA_SUCCESS;
    uint32_t other_arch = 0;
    for (; *parts != NULL && error == DW_CUDA_SUCCESS; parts++) {
        dw_image ptx;
        const dw_fatbin_status status = dw_fatbin_extract(
            fatbin_at(*parts, most_bytes), DW_IMAGE_PTX, dw_cuda_target()->arch, &ptx);
        if (status == DW_FATBIN_OK) {
            error = load_text(code, name, (const char *)ptx.data, ptx.bytes);
            free(ptx.data);
        } else if (status == DW_FATBIN_OTHER_TARGET) {
            other_arch = ptx.arch;
        } else if (status != DW_FATBIN_NO_IMAGE) {
            error = refuse_fatbin(name, status);
        }
    }
    return error == DW_CUDA_SUCCESS && code->count == 0 ? refuse_without_ptx(name, other_arch)
                                                        : error;
}

dw_cuda_error dw_cuda_code_load(dw_cuda_code *code, const char *name, const void *image,
                                size_t bytes)
{
    const dw_bytes magic = {image, strnlen(image, bytes < SELFMAG ? bytes : SELFMAG)};
    const bool is_wrapped =
        bytes == SIZE_MAX && dw_bytes_number(magic, 0, 4) == DW_CUDA_WRAPPER_MAGIC;
    if (magic.count == SELFMAG && memcmp(image, ELFMAG, SELFMAG) == 0) {
        return refuse_without_ptx(name, 0);
    }
    if (!is_wrapped && !dw_is_fatbin(magic)) {
        return load_text(code, name, image, bytes == SIZE_MAX ? strlen(image) : bytes);
    }
    const dw_cuda_wrapper *wrapper = image;
    const void *const whole[] = {is_wrapped ? wrapper->fat_binary : image, NULL};
    const bool is_linked = is_wrapped && wrapper->version == DW_CUDA_WRAPPER_LINKED;
    const dw_cuda_error error = load_parts(code, name, is_linked ? wrapper->parts : whole, bytes);
    if (error == DW_CUDA_SUCCESS) {
        (void)dw_fatbin_extract(fatbin_at(whole[0], bytes), DW_IMAGE_CUBIN, dw_cuda_target()->arch,
                                &code->cubin);
    }
    return error;
}

void dw_cuda_code_unload(dw_cuda_code *code)
{
    for (size_t i = 0; i < code->count; i++) {
        dw_module_unload(code->modules[i]);
    }
    free(code->modules);
    free(code->cubin.data);
    *code = (dw_cuda_code){0};
}

dw_module *dw_cuda_code_kernel(const dw_cuda_code *code, const char *name, size_t *index)
{
    for (size_t i = 0; i < code->count; i++) {
        for (*index = 0; *index < dw_module_kernel_count(code->modules[i]); ++*index) {
            if (strcmp(dw_module_kernel_name(code->modules[i], *index), name) == 0) {
                return code->modules[i];
            }
        }
    }
    return NULL;
}

dw_module *dw_cuda_code_variable(const dw_cuda_code *code, const char *name)
{
    for (size_t i = 0; i < code->count; i++) {
        if (dw_stand_in_has_variable(code->modules[i], name)) {
            return code->modules[i];
        }
    }
    return NULL;
}

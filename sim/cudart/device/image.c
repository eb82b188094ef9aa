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

static dw_cuda_error refuse_fatbin(const char *name, dw_fatbin_status status, uint32_t arch)
{
    dw_cuda_refusal refusal = dw_cuda_unsupported(DW_CUDA_INVALID_KERNEL_IMAGE, NULL);
    switch (status) {
    case DW_FATBIN_NO_IMAGE:
    case DW_FATBIN_OTHER_TARGET: return refuse_without_ptx(name, arch);
    case DW_FATBIN_NO_DECODER:
        refusal.help = "build the program with --no-compress, or drywarp with libzstd and liblz4";
        return dw_cuda_refuse(refusal, "cannot unpack the PTX in %s", name);
    case DW_FATBIN_TOO_LARGE:
        refusal.kind = DW_KIND_LIMIT;
        return dw_cuda_refuse(refusal,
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
    const dw_site site = dw_cuda_site();
    return dw_host_module_load(site.file, site.line, &code->module, shown, text, bytes) == DW_OK
               ? DW_CUDA_SUCCESS
               : DW_CUDA_INVALID_PTX;
}

static dw_bytes fatbin_at(const void *start, size_t most_bytes)
{
    const dw_bytes header = {start, most_bytes < DW_FATBIN_HEADER_BYTES ? most_bytes
                                                                        : DW_FATBIN_HEADER_BYTES};
    const uint64_t stated = dw_fatbin_bytes(header);
    return (dw_bytes){start, stated < most_bytes ? stated : most_bytes};
}

static dw_cuda_error load_fatbin(dw_cuda_code *code, const char *name, dw_bytes fatbin)
{
    dw_image ptx;
    const dw_fatbin_status status =
        dw_fatbin_extract(fatbin, DW_IMAGE_PTX, dw_cuda_target()->arch, &ptx);
    if (status != DW_FATBIN_OK) {
        return refuse_fatbin(name, status, ptx.arch);
    }
    const dw_cuda_error error = load_text(code, name, (const char *)ptx.data, ptx.bytes);
    free(ptx.data);
    return error;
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
    const dw_cuda_wrapper *wrapper = is_wrapped ? image : NULL;
    const dw_bytes fatbin = fatbin_at(is_wrapped ? wrapper->fat_binary : image, bytes);
    const dw_cuda_error error =
        load_fatbin(code, name,
                    is_wrapped && wrapper->version == DW_CUDA_WRAPPER_LINKED
                        ? fatbin_at(wrapper->parts[0], bytes)
                        : fatbin);
    if (error == DW_CUDA_SUCCESS) {
        (void)dw_fatbin_extract(fatbin, DW_IMAGE_CUBIN, dw_cuda_target()->arch, &code->cubin);
    }
    return error;
}

void dw_cuda_code_unload(dw_cuda_code *code)
{
    dw_module_unload(code->module);
    free(code->cubin.data);
    *code = (dw_cuda_code){0};
}

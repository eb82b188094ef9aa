#include "cudart/driver/entry_points.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

#include "cudart/advice.h"
#include "cudart/device/caller.h"

enum { FOUND = 0, NOT_FOUND = 1 };

/* Any other function is at its second version if it has one, else at its first. */
static const char *suffix_of(const char *name, uint32_t version)
{
    if (strcmp(name, "cuCtxCreate") == 0 && version >= 11040) {
        return version >= 12050 ? "_v4" : "_v3";
    }
    const bool is_first = (strcmp(name, "cuGetProcAddress") == 0 && version < 12000) ||
                          (strcmp(name, "cuCtxGetDevice") == 0 && version < 13000);
    return is_first ? "" : "_v2";
}

static void *look_up(const char *name, uint32_t version)
{
    void *self = dlopen("libcuda.so.1", RTLD_NOW | RTLD_NOLOAD);
    if (self == NULL) {
        return NULL;
    }
    char versioned[128];
    (void)snprintf(versioned, sizeof versioned, "%s%s", name, suffix_of(name, version));
    void *function = dlsym(self, versioned);
    if (function == NULL) {
        function = dlsym(self, name);
    }
    (void)dlclose(self);
    return function;
}

dw_cuda_error dw_cuda_entry_point(const char *name, uint32_t version, void **function,
                                  uint32_t *outcome)
{
    if (name == NULL || function == NULL) {
        return DW_CUDA_INVALID_VALUE;
    }
    *function = strncmp(name, "cu", 2) == 0 ? look_up(name, version) : NULL;
    (void)DW_CUDA_ANSWER(outcome, *function != NULL ? FOUND : NOT_FOUND);
    return DW_CUDA_SUCCESS;
}

DW_API dw_cuda_error cuGetProcAddress_v2(const char *name, void **function, uint32_t version,
                                         uint64_t flags, uint32_t *outcome)
{
    (void)flags;
    return dw_cuda_entry_point(name, version, function, outcome);
}

DW_API dw_cuda_error cuGetProcAddress(const char *name, void **function, uint32_t version)
{
    const dw_cuda_error error = dw_cuda_entry_point(name, version, function, NULL);
    return error == DW_CUDA_SUCCESS && *function == NULL ? DW_CUDA_SYMBOL_NOT_FOUND : error;
}

static dw_cuda_error refuse_private_use(const char *object)
{
    static char reported[NAME_MAX + 1]; /* a runtime asks several times */
    if (strcmp(object, reported) == 0) {
        return DW_CUDA_NOT_SUPPORTED;
    }
    (void)snprintf(reported, sizeof reported, "%s", object);
    dw_cuda_rename_call(object, NULL);
    if (strncmp(object, "libcudart", strlen("libcudart")) == 0) {
        return dw_cuda_refuse(
            dw_cuda_unsupported(DW_CUDA_NOT_SUPPORTED,
                                "build with CUDA 12 or 13; if a library's DT_RPATH or its path "
                                "chose this file, put drywarp's of that name in LD_PRELOAD"),
            "is NVIDIA's CUDA runtime, which was loaded instead of drywarp's");
    }
    if (dw_is_toolkit_library(object)) {
        return dw_cuda_refuse(dw_cuda_unsupported(DW_CUDA_NOT_SUPPORTED, DW_LIBRARY_HELP),
                              "is called, and drywarp does not provide that library");
    }
    return dw_cuda_refuse(dw_cuda_unsupported(DW_CUDA_NOT_SUPPORTED, DW_STATIC_RUNTIME_HELP),
                          DW_STATIC_RUNTIME_PROBLEM);
}

/* NVIDIA's runtime starts by asking for the driver's undocumented tables. That tells a static
 * runtime, in whatever program or library, from a program that uses the driver itself. */
DW_API dw_cuda_error cuGetExportTable(const void **table)
{
    (void)DW_CUDA_ANSWER(table, NULL);
    return DW_CUDA_CALL_ALWAYS(
        refuse_private_use(dw_cuda_object_name(__builtin_return_address(0))));
}

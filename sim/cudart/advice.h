/* What both the stand-ins and the command say about a program that is set up wrongly. */
#ifndef DW_CUDART_ADVICE_H
#define DW_CUDART_ADVICE_H

#define DW_STATIC_RUNTIME_PROBLEM                                                                  \
    "has the CUDA runtime linked statically, so drywarp cannot replace it"
#define DW_STATIC_RUNTIME_HELP                                                                     \
    "link with `nvcc -cudart shared`; in CMake, configure with "                                   \
    "-DCMAKE_CUDA_RUNTIME_LIBRARY=Shared"

#define DW_LIBRARY_HELP                                                                            \
    "NVIDIA's libraries need a GPU; leave these calls out, or compute their results on the host"

#include <stdbool.h>
#include <string.h>

/* `name` is a file's, without its folder. */
static inline bool dw_is_toolkit_library(const char *name)
{
    static const char *const prefixes[] = {"libcublas",   "libcudnn",  "libcufft",    "libcufile",
                                           "libcupti",    "libcurand", "libcusolver", "libcusparse",
                                           "libcutensor", "libnccl",   "libnpp",      "libnvjpeg",
                                           "libnvshmem"};
    for (size_t i = 0; i < sizeof prefixes / sizeof *prefixes; i++) {
        if (strncmp(name, prefixes[i], strlen(prefixes[i])) == 0) {
            return true;
        }
    }
    return false;
}

#endif

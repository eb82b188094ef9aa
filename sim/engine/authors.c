#include "engine/authors.h"

#include <fnmatch.h>

/* The first match counts. docs/ptx-modules.md states these rules. */
static const struct {
    const char *pattern;
    dw_author author;
} authors[] = {
    {"*.cu", DW_BY_USER},
    {"*/cutlass/arch/*", DW_BY_WRAPPER},
    {"*/cute/arch/*", DW_BY_WRAPPER},
    {"*include/cutlass/*", DW_BY_LIBRARY},
    {"*include/cute/*", DW_BY_LIBRARY},
    {"*include/cub/*", DW_BY_LIBRARY},
    {"*/cccl/cub/*", DW_BY_LIBRARY},
    {"*include/thrust/*", DW_BY_LIBRARY},
    {"*/cccl/thrust/*", DW_BY_LIBRARY},
    {"*/libcudacxx/include/*", DW_BY_WRAPPER},
    {"*/targets/*/include/*", DW_BY_WRAPPER},
    {"*/bin/..*/include/*", DW_BY_WRAPPER},
    {"*/cuda/include/*", DW_BY_WRAPPER},
    {"*/cuda-[0-9]*/include/*", DW_BY_WRAPPER},
    {"*/nvidia/*/include/*", DW_BY_WRAPPER},
    {"*/include/c++/*", DW_BY_WRAPPER},
    {"*/lib/clang/*", DW_BY_WRAPPER},
    {"/usr/include/*", DW_BY_WRAPPER},
    {"*/triton/language/*", DW_BY_WRAPPER},
    {"*/hw/device/*.cuh", DW_BY_WRAPPER},
    {"*/include/drywarp/*", DW_BY_WRAPPER},
    {"*/site-packages/*", DW_BY_LIBRARY},
    {"*/dist-packages/*", DW_BY_LIBRARY},
    {"*/_deps/*", DW_BY_LIBRARY},
    {"*third_party/*", DW_BY_LIBRARY},
};

dw_author dw_author_of(const dw_location *frame)
{
    for (size_t i = 0; i < sizeof authors / sizeof *authors; i++) {
        if (fnmatch(authors[i].pattern, frame->file, 0) == 0) {
            return authors[i].author;
        }
    }
    return DW_BY_USER;
}

const dw_location *dw_first_known(const dw_location *frame)
{
    while (frame != NULL && (frame->file == NULL || frame->line == 0)) {
        frame = frame->inlined_at;
    }
    return frame;
}

const dw_location *dw_caller_of(const dw_location *frame)
{
    return dw_first_known(frame->inlined_at);
}

const dw_location *dw_own_frame(const dw_location *chain)
{
    const dw_location *own = chain;
    for (; chain != NULL && dw_author_of(own) != DW_BY_USER; chain = dw_caller_of(chain)) {
        own = dw_author_of(chain) < dw_author_of(own) ? chain : own;
    }
    return own;
}

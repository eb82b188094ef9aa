/* memcpy, memmove and memset, which the C library would run unseen. The linker's --wrap sends the
 * program's calls here; newer compilers call the __tsan_ names instead. */
#include "hooks/hooks.h"

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-identifier-naming)

void *__real_memmove(void *to, const void *from, size_t bytes);
void *__real_memset(void *to, int byte, size_t bytes);

#define COPY_HOOK(name)                                                                            \
    DW_HOOK(void *name(void *to, const void *from, size_t bytes))                                  \
    {                                                                                              \
        DW_REPORT_ACCESS(from, bytes, DW_HOOK_READ | DW_HOOK_BLOCK);                               \
        DW_REPORT_ACCESS(to, bytes, DW_HOOK_WRITE);                                                \
        return __real_memmove(to, from, bytes);                                                    \
    }

#define FILL_HOOK(name)                                                                            \
    DW_HOOK(void *name(void *to, int byte, size_t bytes))                                          \
    {                                                                                              \
        DW_REPORT_ACCESS(to, bytes, DW_HOOK_WRITE);                                                \
        return __real_memset(to, byte, bytes);                                                     \
    }

COPY_HOOK(__wrap_memcpy)
COPY_HOOK(__wrap_memmove)
COPY_HOOK(__tsan_memcpy)
COPY_HOOK(__tsan_memmove)
FILL_HOOK(__wrap_memset)
FILL_HOOK(__tsan_memset)

// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-identifier-naming)

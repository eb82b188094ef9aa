/* What the hooks, linked into a kernel's own module, call in the emulator. Outside a kernel these
 * return at once. Compiled programs hold these calls, so they never change. */
#ifndef DW_HOOKS_HOOKS_H
#define DW_HOOKS_HOOKS_H

#include <drywarp/types.h>

enum { DW_HOOK_READ = 0, DW_HOOK_WRITE = 1, DW_HOOK_VOLATILE = 2, DW_HOOK_BLOCK = 4 };

/* Comes before the access. `frame` is the bottom of the accessing function's stack frame. */
DW_API void dw_hook_access(const volatile void *pointer, size_t bytes, uint32_t flags,
                           const void *return_address, const void *frame);
DW_API void dw_hook_misaligned(const void *pointer, size_t alignment, const void *return_address);
DW_API void dw_hook_host_atomic(const void *return_address);

/* For use in the function that instrumented code calls. */
#define DW_REPORT_ACCESS(pointer, bytes, flags)                                                    \
    dw_hook_access(pointer, bytes, flags, __builtin_return_address(0), __builtin_dwarf_cfa())

/* The compiler declares hooks by itself, so each definition brings its own prototype. */
#define DW_HOOK(signature)                                                                         \
    signature;                                                                                     \
    signature

#endif

/* The loads and stores that -fsanitize=thread and -fsanitize=alignment announce. Kernel files are
 * built with those flags and linked with these functions instead of the sanitizers' runtimes. */
#include "hooks/hooks.h"

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-identifier-naming)

#define ACCESS_HOOK(name, bytes, flags)                                                            \
    DW_HOOK(void __tsan_##name##bytes(void *pointer))                                              \
    {                                                                                              \
        DW_REPORT_ACCESS(pointer, bytes, flags);                                                   \
    }

#define ACCESS_HOOKS(bytes)                                                                        \
    ACCESS_HOOK(read, bytes, DW_HOOK_READ)                                                         \
    ACCESS_HOOK(write, bytes, DW_HOOK_WRITE)                                                       \
    ACCESS_HOOK(unaligned_read, bytes, DW_HOOK_READ)                                               \
    ACCESS_HOOK(unaligned_write, bytes, DW_HOOK_WRITE)                                             \
    ACCESS_HOOK(volatile_read, bytes, DW_HOOK_READ | DW_HOOK_VOLATILE)                             \
    ACCESS_HOOK(volatile_write, bytes, DW_HOOK_WRITE | DW_HOOK_VOLATILE)                           \
    ACCESS_HOOK(unaligned_volatile_read, bytes, DW_HOOK_READ)                                      \
    ACCESS_HOOK(unaligned_volatile_write, bytes, DW_HOOK_WRITE)

ACCESS_HOOKS(1)
ACCESS_HOOKS(2)
ACCESS_HOOKS(4)
ACCESS_HOOKS(8)
ACCESS_HOOKS(16)

DW_HOOK(void __tsan_read_range(void *pointer, size_t bytes))
{
    DW_REPORT_ACCESS(pointer, bytes, DW_HOOK_READ | DW_HOOK_BLOCK);
}

DW_HOOK(void __tsan_write_range(void *pointer, size_t bytes))
{
    DW_REPORT_ACCESS(pointer, bytes, DW_HOOK_WRITE);
}

DW_HOOK(void __tsan_vptr_read(void **pointer))
{
    DW_REPORT_ACCESS(pointer, sizeof *pointer, DW_HOOK_READ);
}

DW_HOOK(void __tsan_vptr_update(void **pointer, void *value))
{
    (void)value;
    DW_REPORT_ACCESS(pointer, sizeof *pointer, DW_HOOK_WRITE);
}

DW_HOOK(void __tsan_init(void))
{
}

/* The compilers' description of a misaligned access. */
typedef struct type_mismatch {
    const char *file;
    uint32_t line;
    uint32_t column;
    const void *type;
    uint8_t log_alignment;
} type_mismatch;

/* Weak, so that a program can still link the real UndefinedBehaviorSanitizer. */
DW_HOOK(__attribute__((weak)) void __ubsan_handle_type_mismatch_v1(void *data, void *pointer))
{
    const type_mismatch *mismatch = data;
    dw_hook_misaligned(pointer, (size_t)1 << mismatch->log_alignment, __builtin_return_address(0));
}

/* A broken promise about alignment shows in the accesses that follow. */
DW_HOOK(__attribute__((weak)) void __ubsan_handle_alignment_assumption(void))
{
}

// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-identifier-naming)

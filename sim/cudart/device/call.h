/* One call of the CUDA API. There is one device, whose work is done in the order of the calls:
 * each holds the device's lock, and its work is over when it returns. Unless they say otherwise,
 * the functions of this folder are for use inside DW_CUDA_CALL. */
#ifndef DW_CUDART_DEVICE_CALL_H
#define DW_CUDART_DEVICE_CALL_H

#include "cudart/abi.h"
#include "engine/text.h"
#include "host/stand_in.h"

/* For an API function: evaluates `work`, a dw_cuda_error, unless a kernel's fault has ruined the
 * context. The second form is for what works even then. */
#define DW_CUDA_CALL(work)                                                                         \
    DW_CUDA_CALL_ALWAYS(dw_cuda_fault() == DW_CUDA_SUCCESS ? (work) : dw_cuda_fault())
#define DW_CUDA_CALL_ALWAYS(work)                                                                  \
    dw_cuda_leave((dw_cuda_enter(__func__, __builtin_return_address(0)), (work)))

/* As the library's own CALL, after waiting for the device. */
#define CALL_WAITING(work) CALL(dw_cuda_wait() == DW_CUDA_SUCCESS ? (work) : dw_cuda_fault())

/* Exports a function under a second name. */
#define DW_CUDA_ALIAS(name, second) DW_API __typeof__(name)(second) __attribute__((alias(#name)))

/* The names that `--default-stream per-thread` selects. */
#define ALSO_PTSZ(name) DW_CUDA_ALIAS(name, name##_ptsz)
#define ALSO_PTDS(name) DW_CUDA_ALIAS(name, name##_ptds)

/* Stores an answer, in an expression that is the call's result. */
#define DW_CUDA_ANSWER(pointer, value)                                                             \
    dw_cuda_require((pointer) != NULL && (*(pointer) = (value), true))

DW_API void dw_cuda_enter(const char *function, const void *return_address);
DW_API dw_cuda_error dw_cuda_leave(dw_cuda_error result);

/* Renames the call under way. A NULL `return_address` keeps its place. */
DW_API void dw_cuda_rename_call(const char *function, const void *return_address);

/* Where the program made the call. The file's name lasts. */
dw_site dw_cuda_site(void);

/* As on a GPU, a kernel's fault shows at the next call that waits, and then stays. */
void dw_cuda_set_fault(dw_cuda_error error);
bool dw_cuda_has_faulted(void);
DW_API dw_cuda_error dw_cuda_wait(void);
DW_API dw_cuda_error dw_cuda_fault(void);

/* A finding whose message starts with the function's name. It returns `error`. */
typedef struct dw_cuda_refusal {
    dw_cuda_error error;
    dw_kind kind;
    const char *help;
    const dw_allocation *allocation;
} dw_cuda_refusal;
DW_API dw_cuda_error dw_cuda_refuse(dw_cuda_refusal refusal, const char *format, ...)
    DW_PRINTF_LIKE(2);

static inline dw_cuda_refusal dw_cuda_misuse(dw_cuda_error error)
{
    const dw_cuda_refusal refusal = {error, DW_KIND_INVALID_ARGUMENT, NULL, NULL};
    return refusal;
}

static inline dw_cuda_refusal dw_cuda_unsupported(dw_cuda_error error, const char *help)
{
    const dw_cuda_refusal refusal = {error, DW_KIND_UNSUPPORTED, help, NULL};
    return refusal;
}

static inline dw_cuda_error dw_cuda_require(bool valid)
{
    return valid ? DW_CUDA_SUCCESS : DW_CUDA_INVALID_VALUE;
}

/* Reports that the function is one of those that the stand-ins lack. */
DW_API dw_cuda_error dw_cuda_absent(void);

#endif

#include "cudart/device/call.h"

#include <pthread.h>
#include <stdio.h>
#include <string.h>

#include "cudart/device/caller.h"

enum { MESSAGE_BYTES = 2048 };

/* Recursive, since exit() may run the program's destructors in the middle of a call. */
static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static const char *current_function;
static const void *current_caller;
static dw_cuda_error fault;
static bool fault_has_shown;

void dw_cuda_enter(const char *function, const void *return_address)
{
    pthread_mutex_lock(&lock);
    dw_cuda_rename_call(function, return_address);
}

dw_cuda_error dw_cuda_leave(dw_cuda_error result)
{
    pthread_mutex_unlock(&lock);
    return result;
}

void dw_cuda_rename_call(const char *function, const void *return_address)
{
    current_function = function;
    if (return_address != NULL) {
        current_caller = return_address;
    }
}

dw_site dw_cuda_site(void)
{
    return dw_cuda_caller_site(current_caller);
}

void dw_cuda_set_fault(dw_cuda_error error)
{
    fault = error;
    fault_has_shown = false;
}

bool dw_cuda_has_faulted(void)
{
    return fault != DW_CUDA_SUCCESS;
}

dw_cuda_error dw_cuda_wait(void)
{
    fault_has_shown = true;
    return fault;
}

dw_cuda_error dw_cuda_fault(void)
{
    return fault_has_shown ? fault : DW_CUDA_SUCCESS;
}

dw_cuda_error dw_cuda_refuse(dw_cuda_refusal refusal, const char *format, ...)
{
    char message[MESSAGE_BYTES];
    const int used = snprintf(message, sizeof message, "%.200s ", current_function);
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message + used, sizeof message - (size_t)used, format, arguments);
    va_end(arguments);
    dw_stand_in_report(dw_cuda_site(), refusal.kind, message, refusal.allocation, refusal.help);
    return refusal.error;
}

dw_cuda_error dw_cuda_absent(void)
{
    const char *help = "docs/cuda-runtime.md lists what is; leave this call out of the checked run";
    if (strstr(current_function, "Graph") != NULL || strstr(current_function, "Capture") != NULL) {
        help = strstr(current_function, "Graphics") != NULL
                   ? help
                   : "graphs are not modelled; launch the kernels directly";
    } else if (strstr(current_function, "Tex") != NULL ||
               strstr(current_function, "Surf") != NULL ||
               strstr(current_function, "Array") != NULL) {
        help = "textures, surfaces and arrays are not modelled; use linear memory";
    }
    return dw_cuda_refuse(dw_cuda_unsupported(DW_CUDA_NOT_SUPPORTED, help),
                          "is not provided by drywarp");
}

/* Every function of the real library must resolve, or a program that merely mentions it would not
 * start. These weak definitions report the call; one that is provided takes their place. */
#include "cudart/device/call.h"

#ifdef DW_CUDART_MAJOR
#include "cudart/runtime/api.h"
#define REMEMBER(error) dw_cudart_remember(error)
#else
#define REMEMBER(error) (error)
#endif

static dw_cuda_error report(const char *function, const void *return_address)
{
    dw_cuda_enter(function, return_address);
    return REMEMBER(dw_cuda_leave(dw_cuda_absent()));
}

#define FUNCTION(name)                                                                             \
    DW_API __attribute__((weak)) dw_cuda_error name(void)                                          \
    {                                                                                              \
        return report(#name, __builtin_return_address(0));                                         \
    }

/* CMake writes it from a list of names. */
#include DW_FUNCTIONS

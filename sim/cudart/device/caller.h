/* Places in the host program. */
#ifndef DW_CUDART_DEVICE_CALLER_H
#define DW_CUDART_DEVICE_CALLER_H

#include <drywarp/detail/forms.h>

/* The line of a call that is on this thread's stack, or of the nearest one above it that is outside
 * CUDA's headers. Without debug information it is line 0 of "PROGRAM+OFFSET". */
dw_site dw_cuda_caller_site(const void *return_address);

/* The file name, without its folder, of the executable or library that holds `address`. */
const char *dw_cuda_object_name(const void *address);

#endif

/* Looking the driver's functions up by name. */
#ifndef DW_CUDART_DRIVER_ENTRY_POINTS_H
#define DW_CUDART_DRIVER_ENTRY_POINTS_H

#include "cudart/device/call.h"

/* Sets `*function` to the form that CUDA `version` declares, or to NULL. `outcome` may be NULL. */
DW_API dw_cuda_error dw_cuda_entry_point(const char *name, uint32_t version, void **function,
                                         uint32_t *outcome);

#endif

/* Ordinary loads and stores. */
#ifndef DW_PTX_RUNTIME_ACCESS_H
#define DW_PTX_RUNTIME_ACCESS_H

#include "ptx/runtime/thread.h"

/* Checks an access and announces it. The caller then makes it through the result. */
DW_API void *dw_rt_access(const dw_site *site, dw_address address, uint32_t bytes, bool writes);

#endif

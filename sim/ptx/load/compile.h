/* From translated C to code in this process, by way of the cache. */
#ifndef DW_PTX_COMPILE_H
#define DW_PTX_COMPILE_H

#include "ptx/load/common/catalog.h"

/* A handle from dlopen, or NULL. */
void *dw_compile(const dw_text *code, dw_refusal *refusal);

#endif

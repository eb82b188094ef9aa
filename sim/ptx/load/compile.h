/* From translated C to code in this process, by way of the cache. */
#ifndef DW_PTX_COMPILE_H
#define DW_PTX_COMPILE_H

#include "ptx/load/common/catalog.h"

/* A handle from dlopen, or NULL. `whole_bytes` is the size of the code after inlining. */
void *dw_compile(const dw_text *code, size_t whole_bytes, dw_refusal *refusal);

#endif

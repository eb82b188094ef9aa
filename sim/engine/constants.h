/* Host memory that a kernel may read: its arguments, and the program's read-only segments, where
 * string literals and DW_CONSTANT tables lie. */
#ifndef DW_ENGINE_CONSTANTS_H
#define DW_ENGINE_CONSTANTS_H

#include "engine/machine.h"

/* The read-only segments of the module that holds the kernel. Release with free; NULL if memory
 * has run out. */
struct dw_constants *dw_constants_find(const dw_kernel *kernel);

bool dw_is_constant(const dw_run *run, uintptr_t address, size_t bytes);

static inline bool dw_is_argument(const dw_run *run, uintptr_t address, size_t bytes)
{
    const size_t offset = address - (uintptr_t)run->args;
    return offset < run->kernel->args_bytes && bytes <= run->kernel->args_bytes - offset;
}

#endif

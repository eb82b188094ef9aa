/* What ptxas decided for a kernel, which its PTX cannot tell but occupancy depends on. */
#ifndef DW_CUDART_BINARY_CUBIN_H
#define DW_CUDART_BINARY_CUBIN_H

#include "cudart/binary/bytes.h"

typedef struct dw_cubin_usage {
    uint32_t registers;
    uint32_t stack_bytes;
    uint32_t barriers;
} dw_cubin_usage;

/* False if the machine code is malformed or lacks the kernel. */
bool dw_cubin_find(dw_bytes cubin, const char *kernel, dw_cubin_usage *usage);

#endif

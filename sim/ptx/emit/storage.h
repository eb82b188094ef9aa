/* Where a kernel's variables lie. PTX ISA: State Spaces.
 *
 * A global, constant or kernel-parameter address is a host pointer. A shared one is the hardware's.
 * A local one is an offset in the thread's stack, and so fits in 32 bits. */
#ifndef DW_PTX_STORAGE_H
#define DW_PTX_STORAGE_H

#include "ptx/emit/translation.h"

/* A function's address is no pointer. It is the same in all kernels of a module. */
static inline uint64_t dw_function_address(const dw_ptx_function *function)
{
    return UINT64_C(0x7F0000) + 16 * (uint64_t)function->symbol->number;
}

static inline uint64_t dw_align_up(uint64_t offset, uint64_t alignment)
{
    return (offset + alignment - 1) / alignment * alignment;
}

/* Writes each parameter's offset unless `offsets` is NULL, and returns the bytes of all. */
uint64_t dw_lay_out_arguments(const dw_ptx_function *kernel, uint64_t *offsets);

void dw_lay_out_frame(dw_translation *translation, dw_routine *routine);

/* After all functions: gives the shared variables their offsets, in the C and in the result. */
void dw_lay_out_shared(dw_translation *translation);

/* The C for a symbol's address in its own state space. */
const char *dw_symbol_address(dw_emitter *e, const dw_ptx_symbol *symbol);

/* The same as a `uint8_t *`, for a parameter or a local variable. */
const char *dw_symbol_bytes(dw_emitter *e, const dw_ptx_symbol *symbol);

/* The C for the generic form of an address in `space`. */
const char *dw_generic_address(dw_emitter *e, const char *address, dw_ptx_space space);

#endif

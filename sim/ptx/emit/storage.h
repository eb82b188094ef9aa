/* Where a kernel's variables lie. PTX ISA: State Spaces.
 *
 * A global or constant address is a host pointer, and a shared one is the hardware's. That of a
 * kernel's parameter is an offset in the arguments, and a local one is an offset in the thread's
 * stack, plus DW_RT_FIRST_LOCAL. */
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

static inline bool dw_is_kernel_parameter(const dw_ptx_symbol *variable)
{
    return variable->is_formal && variable->owner->is_kernel;
}

/* A local variable, or a parameter of a device function or of a call. */
static inline bool dw_is_in_frame(const dw_ptx_symbol *variable)
{
    return (variable->space == DW_PTX_LOCAL || variable->space == DW_PTX_PARAM) &&
           !dw_is_kernel_parameter(variable);
}

/* Writes each parameter's offset unless `offsets` is NULL, and returns the bytes of all. */
uint64_t dw_lay_out_arguments(const dw_ptx_function *kernel, uint64_t *offsets);

void dw_lay_out_frame(dw_translation *translation, dw_routine *routine);

typedef struct dw_shared_slot {
    const dw_ptx_symbol *symbol;
    uint64_t offset; /* from the first variable */
} dw_shared_slot;

/* Sorts the shared variables that a kernel uses, and gives each its offset. Returns the static
 * bytes, with the padding before dynamic memory. */
uint64_t dw_place_shared(const dw_ptx_module *module, dw_shared_slot *slots, size_t count);

/* What the C calls a shared variable's offset. */
dw_phrase dw_shared_name(const dw_ptx_symbol *variable);

/* After all functions: gives the shared variables their offsets, in the C and in the result. */
void dw_lay_out_shared(dw_translation *translation);

/* The C for a symbol's address in its own state space. */
const char *dw_symbol_address(dw_emitter *e, const dw_ptx_symbol *symbol);

/* The same as a `uint8_t *`, for a parameter or a local variable. */
const char *dw_symbol_bytes(dw_emitter *e, const dw_ptx_symbol *symbol);

/* A symbol's place in a list, to which it is added if need be. */
uint32_t dw_index_in(dw_emitter *e, dw_symbol_list *list, const dw_ptx_symbol *symbol);

/* The C for an operand that is an address in `space`: as it is, and as a generic address. */
const char *dw_address_within(dw_emitter *e, const dw_ptx_operand *address, dw_ptx_space space);
const char *dw_generic_address(dw_emitter *e, const dw_ptx_operand *operand, dw_ptx_space space);

const char *dw_address_from_generic(dw_emitter *e, const char *generic, dw_ptx_space space);

/* NULL unless the brackets name bytes of a parameter, a local variable or a constant: then a
 * pointer that needs no check. */
const char *dw_known_bytes(dw_emitter *e, const dw_ptx_operand *brackets, dw_ptx_space space,
                           uint32_t bytes, bool writes);

#endif

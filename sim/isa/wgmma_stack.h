/* What watching registers must know of a thread's stack, where the kernel keeps them. */
#ifndef DW_ISA_WGMMA_STACK_H
#define DW_ISA_WGMMA_STACK_H

#include "isa/instruction.h"

/* Tells whether the function that declared an array has returned, since its place is then another
 * variable's. A later call through the very same callers counts as the same one. */
typedef struct dw_scope_mark {
    const dw_frame *frame; /* NULL if it is unknown, as in a kernel without hooks */
    uint64_t callers;
} dw_scope_mark;

/* For a thread that is in an aligned call. */
dw_scope_mark dw_mark_scope(const dw_thread *self, const void *array);

/* True if it is unknown. */
bool dw_is_in_scope(const dw_thread *self, dw_scope_mark mark);

/* The last access to each word of the stack. All zeros is empty. */
typedef struct dw_stack_trail {
    dw_where *words; /* from the top down */
    size_t capacity;
    size_t begin; /* outside these, all is DW_NOWHERE */
    size_t end;
} dw_stack_trail;

/* The bytes must be on the thread's stack, and at least one. */
void dw_trail_add(const dw_thread *self, dw_stack_trail *trail, const void *pointer, size_t bytes,
                  dw_where where);

/* An access to any of the bytes, or DW_NOWHERE. */
dw_where dw_trail_find(const dw_thread *self, const dw_stack_trail *trail, const void *pointer,
                       size_t bytes);
void dw_trail_clear(dw_stack_trail *trail);

#endif

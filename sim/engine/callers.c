#include "engine/callers.h"

#include "engine/address.h"
#include "engine/constants.h"

/* What a frame pointer points to. */
typedef struct frame {
    const struct frame *caller;
    const void *return_address;
} frame;

/* The chain ends in the emulator, whose register may hold anything. */
static bool is_frame(const dw_thread *thread, const frame *candidate, const void *callee)
{
    const uintptr_t address = (uintptr_t)candidate;
    return address > (uintptr_t)callee && address % alignof(frame) == 0 &&
           dw_is_on_own_stack(thread, address, sizeof(frame));
}

dw_parting dw_where_threads_parted(const dw_thread *first, const dw_thread *second)
{
    if (first->where != second->where) {
        return (dw_parting){first->where, second->where};
    }
    const frame *a = first->callers;
    const frame *b = second->callers;
    const frame *callee_a = NULL;
    const frame *callee_b = NULL;
    while (is_frame(first, a, callee_a) && is_frame(second, b, callee_b)) {
        if (a->return_address != b->return_address) {
            const dw_run *run = first->cluster->run;
            const bool are_calls = dw_is_constant(run, (uintptr_t)a->return_address, 1) &&
                                   dw_is_constant(run, (uintptr_t)b->return_address, 1);
            return are_calls ? (dw_parting){dw_where_called(a->return_address),
                                            dw_where_called(b->return_address)}
                             : (dw_parting){0};
        }
        callee_a = a;
        callee_b = b;
        a = a->caller;
        b = b->caller;
    }
    return (dw_parting){0};
}

#include "engine/callers.h"

#include "engine/constants.h"

__attribute__((noinline)) dw_parting dw_where_threads_parted(const dw_thread *first,
                                                             const dw_thread *second)
{
    if (first->where != second->where) {
        return (dw_parting){first->where, second->where};
    }
    const dw_frame *a = first->callers;
    const dw_frame *b = second->callers;
    while (a != NULL && b != NULL) {
        if (a->return_address != b->return_address) {
            const dw_run *run = first->cluster->run;
            const bool are_calls = dw_is_constant(run, (uintptr_t)a->return_address, 1) &&
                                   dw_is_constant(run, (uintptr_t)b->return_address, 1);
            return are_calls ? (dw_parting){dw_where_called(a->return_address),
                                            dw_where_called(b->return_address)}
                             : (dw_parting){0};
        }
        a = dw_is_frame(first, a->caller, a) ? a->caller : NULL;
        b = dw_is_frame(second, b->caller, b) ? b->caller : NULL;
    }
    return (dw_parting){0};
}

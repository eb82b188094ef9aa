/* A thread's arrays that stand for wgmma's registers: which are pending, and what has touched them
 * since the last fence.
 *
 * A fence comes before anyone knows which arrays the next wgmma will name. So from its first fence
 * on, a thread remembers the last access to each word of its stack. */
#ifndef DW_ISA_WGMMA_REGISTERS_H
#define DW_ISA_WGMMA_REGISTERS_H

#include "isa/wgmma_unit.h"

void dw_watch_registers(dw_thread *self, const void *pointer, size_t bytes, dw_access_kind kind,
                        dw_where where);

/* Call for an access to the thread's own stack. */
static inline void dw_touch_stack(dw_thread *self, const void *pointer, size_t bytes,
                                  dw_access_kind kind, dw_where where)
{
    if (__builtin_expect(dw_watches_stack(self), 0)) {
        dw_watch_registers(self, pointer, bytes, kind, where);
    }
}

void dw_fence_registers(dw_thread *self);

typedef struct dw_fence_history {
    uint32_t count;
    uint32_t issued; /* the serial of the last wgmma before the latest */
} dw_fence_history;

dw_fence_history dw_fence_history_of(const dw_thread *self);

/* The findings. After a missing fence, the thread counts as having made it. */
void dw_report_pending_registers(dw_actor actor, const char *what, bool accumulates,
                                 dw_where issue);
void dw_report_missing_fence(dw_thread *self, bool accumulates, dw_where access);
void dw_require_first_fence(dw_thread *self);

/* One thread's part in a wgmma. */
typedef struct dw_wgmma_call {
    dw_wgmma_operands operands;
    void *d;
    const uint32_t *a; /* NULL if it is in shared memory */
} dw_wgmma_call;

/* Before the issue: checks the arrays, and finds the chain that the call continues, if any. */
void dw_check_registers(dw_thread *self, dw_wgmma_call *call);

/* After it: they are pending. The thread's `callers` must be those of this call. */
void dw_lend_registers(dw_thread *self, const dw_wgmma_call *call);

/* After a wait: gives the thread the results of the chains that its warp has completed. `frame` is
 * the bottom of the kernel's frames. */
void dw_return_registers(dw_thread *self, const void *frame);

#endif

/* Showing a thread as it was at an earlier store.
 *
 * Two stores race only if their values differ, which the checker learns at the cluster's next
 * access. By then the thread has gone on, or exited. So its stack is copied at the store, and put
 * back for as long as the debugger looks. */
#ifndef DW_DEBUG_FLASHBACK_H
#define DW_DEBUG_FLASHBACK_H

#include "engine/machine.h"

/* All zeros is none. */
typedef struct dw_flashback {
    dw_thread *thread;
    dw_where where;
    dw_stack *stack;
    uint8_t *context; /* the lowest address of the copy */
    size_t bytes;
    uint8_t *copy;
} dw_flashback;

/* Replaces it with the running thread, or with none if that cannot be done. */
void dw_flashback_take(dw_flashback *kept);

/* Calls `look` while the thread is back, and seems to be suspended. */
void dw_flashback_show(dw_flashback *kept, void (*look)(void));

void dw_flashback_release(dw_flashback *kept);

#endif

/* Whether two threads that are in one API call came there through the same functions.
 *
 * Kernels wrap primitives in helpers, so two branches often share a site. Return addresses tell
 * them apart, but only in a kernel with hooks: an optimiser would duplicate and merge the calls. */
#ifndef DW_ENGINE_CALLERS_H
#define DW_ENGINE_CALLERS_H

#include "engine/machine.h"

/* What a frame pointer points to. */
typedef struct dw_frame {
    const struct dw_frame *caller;
    const void *return_address;
} dw_frame;

/* The chain ends before the kernel's entry, which all threads reach alike. An optimised function on
 * the way may have put anything in the register. */
static inline bool dw_is_frame(const dw_thread *thread, const dw_frame *candidate,
                               const dw_frame *callee)
{
    const uintptr_t address = (uintptr_t)candidate;
    return address > (uintptr_t)callee && address < thread->entry_frame &&
           address % alignof(dw_frame) == 0;
}

enum { DW_CALLER_WEIGHT = 1000003 };

/* Returns a digest of the callers, so that threads are compared in full only if theirs differ. */
static inline uint64_t dw_note_callers(dw_thread *self, const dw_frame *instruction)
{
    uint64_t digest = self->where;
    self->callers = NULL;
    if (instruction != NULL && dw_is_frame(self, instruction->caller, instruction)) {
        const dw_frame *frame = instruction;
        self->callers = frame->caller;
        do {
            frame = frame->caller;
            digest = digest * DW_CALLER_WEIGHT + (uintptr_t)frame->return_address;
        } while (dw_is_frame(self, frame->caller, frame));
    }
    return digest;
}

/* For use in the instruction that the kernel has called: what dw_meet takes for an aligned call. */
#if defined(__x86_64__) || defined(__aarch64__)
#define DW_CALLERS(self)                                                                           \
    (dw_note_callers(self, (self)->is_unoptimised ? __builtin_frame_address(0) : NULL) | 1)
#else
#define DW_CALLERS(self) (dw_note_callers(self, NULL) | 1)
#endif

typedef struct dw_parting {
    dw_where first; /* DW_NOWHERE if they did not part */
    dw_where second;
} dw_parting;

/* The innermost calls that differ, for two threads that are still in aligned calls. */
dw_parting dw_where_threads_parted(const dw_thread *first, const dw_thread *second);

#endif

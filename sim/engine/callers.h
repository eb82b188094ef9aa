/* Whether two threads that are in one API call came there through the same functions.
 *
 * Kernels wrap primitives in helpers, so two branches often share a site. Return addresses tell
 * them apart, but only in a kernel with hooks: an optimiser would duplicate and merge the calls. */
#ifndef DW_ENGINE_CALLERS_H
#define DW_ENGINE_CALLERS_H

#include "engine/machine.h"

/* For use in the instruction that the kernel has called. */
#if defined(__x86_64__) || defined(__aarch64__)
#define DW_NOTE_CALLERS(self)                                                                      \
    ((self)->callers = (self)->cluster->run->kernel->has_hooks                                     \
                           ? *(const void *const *)__builtin_frame_address(0)                      \
                           : NULL)
#else
#define DW_NOTE_CALLERS(self) ((void)(self))
#endif

typedef struct dw_parting {
    dw_where first; /* DW_NOWHERE if they did not part */
    dw_where second;
} dw_parting;

/* The innermost calls that differ, for two threads that have noted their callers and not moved. */
dw_parting dw_where_threads_parted(const dw_thread *first, const dw_thread *second);

#endif

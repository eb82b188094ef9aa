/* Findings that name a thread, and the words for threads and memory that they share. */
#ifndef DW_ENGINE_BLAME_H
#define DW_ENGINE_BLAME_H

#include "engine/machine.h"

/* A thread at a place. An async operation keeps the one that issued it. */
typedef struct dw_actor {
    const dw_thread *thread;
    dw_where where;
} dw_actor;

static inline dw_actor dw_actor_of(const dw_thread *thread)
{
    return (dw_actor){thread, thread->where};
}

/* Adds an error that names the kernel, block and thread. Execution goes on. */
__attribute__((cold)) dw_diagnosis *dw_blame(dw_actor actor, dw_kind kind, const char *format, ...)
    DW_PRINTF_LIKE(3);

/* The same for a mistake that has a second place and may recur: all but the first occurrence are
 * only counted, and give NULL. */
__attribute__((cold)) dw_diagnosis *dw_blame_once(dw_actor actor, dw_where other, dw_kind kind,
                                                  const char *format, ...) DW_PRINTF_LIKE(4);

/* Warns, once for each place, that a GPU does something else than the emulator is about to. */
void dw_warn_of_difference(const dw_thread *self, const char *difference);

/* Adds an error at the thread's current step, and ends the launch. */
_Noreturn void dw_fail(const dw_thread *self, dw_kind kind, const char *format, ...)
    DW_PRINTF_LIKE(3);

/* "block (1,0,0)"; among PEs "block (1,0,0) of PE 2", or "PE 2" if that has no other. */
dw_phrase dw_name_block(const dw_cta *cta);
dw_phrase dw_name_block_at(const dw_run *run, uint64_t cluster_index, uint32_t rank);

/* " of block (1,0,0)", or nothing where `cta` is the one that the report is `about`. */
dw_phrase dw_name_owner(const dw_cta *cta, const dw_cta *about);

/* "thread 5", with its owner. */
dw_phrase dw_name_thread(const dw_thread *thread, const dw_cta *about);

/* "`ring.full[1]`" or "dynamic shared memory + 16", with its owner. */
dw_phrase dw_name_shared(const dw_cta *cta, uint32_t offset, const dw_cta *about);

#endif

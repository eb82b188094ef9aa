/* Whether a test is simply retried until it passes, as in `while (!try_wait(...));`.
 *
 * Such a loop is a blocking wait, whatever the schedule, and one run can stand for all. To find
 * out, the thread runs ahead on a pretended answer as far as its next step, and its stack is then
 * put back. A kernel with hooks is not optimised, so the stack is all of its state. The loop is
 * simple if a failure brings the thread back to the same test in the same state.
 *
 * Translated code is optimised, so its states cannot be compared, and ptx/flow/waits.h finds its
 * simple loops. It runs ahead only to see whether the test is retried at all. */
#ifndef DW_ENGINE_PROBE_H
#define DW_ENGINE_PROBE_H

#include "engine/machine.h"

typedef enum dw_probe_result {
    DW_PRETEND_FALSE, /* the caller must return that to the kernel at once */
    DW_PRETEND_TRUE,
    DW_RETRIED_SIMPLY,
    DW_RETRIED_WITH_STATE, /* again and again, but as with a counter or a back-off */
    DW_NOT_RETRIED
} dw_probe_result;

/* May return several times. `frame` is the bottom of the kernel's frames, and `question` a hash
 * of the test's site and operands. */
dw_probe_result dw_probe_retry(dw_thread *self, void *frame, uint64_t question);

static inline bool dw_is_probing(const dw_thread *self)
{
    return self != NULL && self->cluster->probe.thread != NULL;
}

/* For a thread that is running ahead: it has come to a test, or to any other step or its end. The
 * first returns if the test is to fail once more. */
void dw_probe_meets_test(dw_thread *self, const void *frame, uint64_t question);
_Noreturn void dw_probe_meets_step(dw_thread *self);

/* A step that neither has an effect nor learns of one. */
void dw_probe_passes_step(dw_thread *self);

/* From the worker's context, when a thread has asked. Returns that thread, to be continued. */
dw_thread *dw_conduct_probe(dw_cluster *cluster);

#endif

#include "engine/probe.h"

#include <string.h>

#include "engine/polling.h"

enum {
    MOST_STACK_BYTES = 32 * 1024,
    BELOW_CONTEXT = 256, /* what a switch may keep under its saved context */
    CLEARED_BYTES = 1024,
    MOST_IDLE_STEPS = 64,
    MOST_IDLE_TRANSLATED_STEPS = 1024, /* its calls are steps too */
    PERSISTENT_RETRIES = 16
};

typedef struct saved_thread {
    dw_thread *thread;
    void *context;
    dw_where where;
    uint8_t *low;
    size_t bytes;
    size_t kernel_bytes; /* the upper part: the kernel's own frames */
    uint8_t stack[MOST_STACK_BYTES];
} saved_thread;

static void return_to_worker(dw_thread *self)
{
    dw_current = NULL;
    dw_fiber_switch(&self->fiber, &self->cluster->worker, false);
}

static struct dw_known_test *known_slot(dw_probe_state *probe, dw_where where)
{
    return &probe->not_simple[where / sizeof(dw_site) % DW_KNOWN_TESTS];
}

/* A sanitizer keeps state of its own for a stack, which cannot be put back. */
static bool can_run_ahead(const dw_thread *self)
{
#if defined(DW_UNDER_ASAN) || defined(DW_UNDER_TSAN)
    return self->is_unoptimised;
#else
    return self->is_unoptimised || dw_translation_of(self->cluster->run->kernel) != NULL;
#endif
}

dw_probe_result dw_probe_retry(dw_thread *self, void *frame, uint64_t question)
{
    dw_probe_state *probe = &self->cluster->probe;
    const struct dw_known_test *known = known_slot(probe, self->where);
    if (known->where == self->where) {
        return (dw_probe_result)known->result;
    }
    if (self->retried == question) {
        return DW_RETRIED_WITH_STATE;
    }
    if (!can_run_ahead(self)) {
        return DW_NOT_RETRIED;
    }
    probe->thread = self;
    probe->frame = frame;
    probe->question = question;
    return_to_worker(self);
    return (dw_probe_result)probe->result;
}

void dw_probe_meets_step(dw_thread *self)
{
    for (;;) {
        return_to_worker(self);
    }
}

void dw_probe_meets_test(dw_thread *self, const void *frame, uint64_t question)
{
    dw_probe_state *probe = &self->cluster->probe;
    probe->asked_again = frame == probe->frame && question == probe->question;
    if (probe->asked_again && !self->is_unoptimised && ++probe->retries < PERSISTENT_RETRIES) {
        probe->asked_again = false;
        probe->idle_steps = 0;
        return;
    }
    dw_probe_meets_step(self);
}

void dw_probe_passes_step(dw_thread *self)
{
    if (++self->cluster->probe.idle_steps ==
        (self->is_unoptimised ? MOST_IDLE_STEPS : MOST_IDLE_TRANSLATED_STEPS)) {
        dw_probe_meets_step(self);
    }
}

static void restore(const saved_thread *saved)
{
    memcpy(saved->low, saved->stack, saved->bytes);
    saved->thread->fiber.context = saved->context;
    saved->thread->where = saved->where;
}

/* Runs ahead from the test, with the kernel's frames as given. Returns whether it came back. */
static bool run_ahead(const saved_thread *saved, const uint8_t *kernel_frames,
                      dw_probe_result answer)
{
    dw_cluster *cluster = saved->thread->cluster;
    dw_probe_state *probe = &cluster->probe;
    restore(saved);
    memcpy(probe->frame, kernel_frames, saved->kernel_bytes);
    memset(saved->low - CLEARED_BYTES, 0, CLEARED_BYTES);
    probe->result = answer;
    probe->asked_again = false;
    probe->idle_steps = probe->retries = 0;
    cluster->schedule.fuel = 1;
    dw_current = saved->thread;
    dw_fiber_switch(&cluster->worker, &saved->thread->fiber, false);
    return probe->asked_again;
}

/* The whole state in which a pass leaves the thread at its next step. */
static uint64_t state_after_passing(const saved_thread *saved, const uint8_t *kernel_frames)
{
    (void)run_ahead(saved, kernel_frames, DW_PRETEND_TRUE);
    return dw_hash_stack(saved->thread, saved->thread->fiber.context);
}

static bool passes_alike(const saved_thread *saved, const uint8_t *first, const uint8_t *second)
{
    const dw_cluster *cluster = saved->thread->cluster;
    const uint64_t at_once = state_after_passing(saved, first);
    return at_once != 0 && !cluster->aborted && at_once == state_after_passing(saved, second) &&
           !cluster->aborted;
}

static dw_probe_result classify(const saved_thread *saved)
{
    const uint8_t *live = saved->thread->cluster->probe.frame;
    const uint8_t *first = saved->stack + saved->bytes - saved->kernel_bytes;
    uint8_t previous[MOST_STACK_BYTES];
    memcpy(previous, first, saved->kernel_bytes);
    for (uint32_t failures = 1; failures <= PERSISTENT_RETRIES; failures++) {
        if (!run_ahead(saved, previous, DW_PRETEND_FALSE)) {
            return DW_NOT_RETRIED;
        }
        if (memcmp(live, previous, saved->kernel_bytes) == 0) {
            /* A variable that holds the answer differs after one failure, until a pass. */
            const bool simple =
                failures == 1 || (failures == 2 && passes_alike(saved, first, previous));
            return simple ? DW_RETRIED_SIMPLY : DW_RETRIED_WITH_STATE;
        }
        memcpy(previous, live, saved->kernel_bytes);
    }
    return DW_RETRIED_WITH_STATE;
}

static dw_probe_result classify_translated(const saved_thread *saved)
{
    const dw_thread *thread = saved->thread;
    uint8_t locals[MOST_STACK_BYTES];
    if (thread->local_bytes > sizeof locals) {
        return DW_NOT_RETRIED;
    }
    memcpy(locals, thread->stack->bottom, thread->local_bytes);
    const bool is_retried =
        run_ahead(saved, saved->stack + saved->bytes - saved->kernel_bytes, DW_PRETEND_FALSE);
    memcpy(thread->stack->bottom, locals, thread->local_bytes);
    return is_retried ? DW_RETRIED_WITH_STATE : DW_NOT_RETRIED;
}

dw_thread *dw_conduct_probe(dw_cluster *cluster)
{
    dw_probe_state *probe = &cluster->probe;
    dw_thread *thread = probe->thread;
    const uint8_t *top = thread->stack->bottom + thread->stack->bytes;
    saved_thread saved;
    saved.thread = thread;
    saved.context = thread->fiber.context;
    saved.where = thread->where;
    saved.low = (uint8_t *)saved.context - BELOW_CONTEXT;
    saved.bytes = (size_t)(top - saved.low);
    saved.kernel_bytes = (size_t)(top - (const uint8_t *)probe->frame);

    dw_probe_result result = DW_NOT_RETRIED;
    if (saved.bytes <= MOST_STACK_BYTES) {
        /* What goes wrong on a pretended answer has not happened. */
        const dw_diagnoses real = cluster->diagnoses;
        const uint32_t fuel = cluster->schedule.fuel;
        cluster->diagnoses = (dw_diagnoses){0};
        memcpy(saved.stack, saved.low, saved.bytes);
        result = thread->is_unoptimised ? classify(&saved) : classify_translated(&saved);
        restore(&saved);
        dw_diagnoses_release(&cluster->diagnoses);
        cluster->diagnoses = real;
        cluster->schedule.fuel = fuel;
        cluster->aborted = false;
        cluster->fault.thread = NULL;
    }
    /* A test in a translated function has one site for all its callers. */
    if (result != DW_RETRIED_SIMPLY && thread->local_bytes == 0) {
        *known_slot(probe, saved.where) = (struct dw_known_test){saved.where, result};
    }
    probe->result = result;
    probe->thread = NULL;
    return thread;
}

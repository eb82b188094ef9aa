/* Running a launch one move at a time, in an order that a policy chooses.
 *
 * A move is an operation whose order among others can matter in a kernel without races: a strong
 * access, a signal or a test on an mbarrier, or the landing of an async signal. Everything between
 * moves runs at once, since the checker shows whether its order could have mattered.
 *
 * A thread that would only repeat a poll has no move until the polled value changes. */
#ifndef DW_ENGINE_STEPPER_H
#define DW_ENGINE_STEPPER_H

#include "engine/address.h"
#include "engine/async.h"
#include "engine/scheduler.h"

/* Any other effect is an operation that commutes with those of the same number. */
enum { DW_EFFECT_READS = 0, DW_EFFECT_WRITES = 1, DW_EFFECT_SIGNALS = 2 };

/* An actor is its cluster's index << 20, plus one of these: its thread's place in the cluster;
 * DW_LANDINGS and the number of an mbarrier, for the signals in flight to that; or DW_DELIVERIES
 * and the number of a signal to a PE. */
enum { DW_MOVER_BITS = 20, DW_LANDINGS = 1 << 19, DW_DELIVERIES = 1 << 18 };

typedef struct dw_move {
    uint64_t actor;
    const void *object;
    uint32_t bytes;
    uint32_t effect;
    dw_where where;
    dw_cluster *cluster;
    dw_thread *thread;     /* or */
    dw_async_queue *queue; /* whose head lands */
} dw_move;

/* Whether the order of two moves can matter. */
static inline bool dw_moves_conflict(const dw_move *a, const dw_move *b)
{
    const bool overlap = (uintptr_t)a->object < (uintptr_t)b->object + b->bytes &&
                         (uintptr_t)b->object < (uintptr_t)a->object + a->bytes;
    return overlap && (a->effect != b->effect || a->effect == DW_EFFECT_WRITES ||
                       (a->effect != DW_EFFECT_READS && a->bytes != b->bytes));
}

#define DW_ABANDON UINT32_MAX

/* The first member of a policy's own state. */
typedef struct dw_policy {
    /* An index among the moves, of which there is at least one; or DW_ABANDON. */
    uint32_t (*choose)(struct dw_policy *policy, const dw_move *moves, uint32_t count);
} dw_policy;

typedef struct dw_stepping {
    bool finished; /* it ran to its end or to a fatal finding */
    /* Some thread was held back that had a move, or clusters started one after another, so the
     * moves on offer were not all there were. */
    bool restricted;
    uint64_t moves;
} dw_stepping;

typedef struct dw_stepper dw_stepper;

/* For the calling pthread. NULL if memory has run out. */
dw_stepper *dw_stepper_create(const dw_run *run);
void dw_stepper_destroy(dw_stepper *stepper);

/* Runs one schedule, whose rest after `most_moves` is left to the ordinary scheduler. */
dw_stepping dw_stepper_run(dw_stepper *stepper, dw_policy *policy, uint64_t most_moves,
                           dw_diagnoses *diagnoses);

/* What a thread is about to do. */
typedef struct dw_intent {
    const void *object;
    uint32_t bytes;
    uint32_t effect;
    /* Only where the thread learns something, and so may be polling. */
    const void *watched; /* the bytes that hold the answer */
    const void *frame;   /* the bottom of the kernel's frames, or NULL if they are not its state */
    dw_wait wait;

} dw_intent;

void dw_await_move(dw_thread *self, const dw_intent *intent);

/* Call before a move. Returns when the thread may make it. */
static inline void dw_before_move(dw_thread *self, const dw_intent *intent)
{
    if (self->cluster->stepper != NULL) {
        dw_await_move(self, intent);
    } else {
        dw_maybe_yield(self);
    }
}

/* A queue of signals has got its first operation. */
void dw_offer_landing(dw_cluster *cluster, dw_async_queue *queue);

/* The one operation of a queue may now have its effect on a word of some PE. */
void dw_offer_delivery(dw_cluster *cluster, dw_async_queue *queue, const dw_place *word,
                       uint32_t effect);

/* Lets others run, in this cluster and beyond, for a thread that can do nothing until some bytes
 * change. It may return early. The caller's next look at them is a move. */
void dw_await_change(dw_thread *self, const void *watched, uint32_t bytes, dw_wait wait);

#endif

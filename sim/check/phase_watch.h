/* What the checker keeps for one mbarrier. Only for phases.c and mbarrier_life.c. */
#ifndef DW_CHECK_PHASE_WATCH_H
#define DW_CHECK_PHASE_WATCH_H

#include "check/state.h"

typedef enum use_kind {
    USE_ARRIVAL,
    USE_DELIVERY, /* lowers the tx-count */
    USE_PARTIAL,  /* an arrival that must not be the last */
    USE_HOLD,     /* raises a count, and so must not come after the last arrival */
    USE_WAIT,
    USE_TEST /* a wait that may be tried only once, so that missing its phase is no fault */
} use_kind;

typedef struct use {
    dw_actor actor;
    uint32_t time;
    uint32_t phase; /* that it signals, or that is current when it passes */
    use_kind kind;
    uint32_t released; /* for a signal, the time of its own release */
} use;

typedef struct dw_phase_watch {
    struct dw_phase_watch *next;
    const dw_cta *cta;
    uint32_t offset;
    uint32_t actor;
    /* Phases are numbered on through all lives of the barrier, so that its clock never goes back.
     */
    uint32_t phase;
    uint32_t first_phase;

    use init;
    uint32_t init_fenced_at; /* 0 if it was not */

    use *uses; /* the waits that are still open, and the signals of this phase and the last two */
    uint32_t use_count;
    uint32_t use_capacity;
    bool has_holds;
    bool has_guarded_bytes;
    uint8_t async_phases; /* bit n: the phase n + 1 before this one had an async signal */
    bool overrun;         /* its phases mean nothing now, so further findings would only be noise */
    use last_async;       /* its phase is the first that is after it */
    use last_delivery;    /* from a peer */

    dw_gather released;   /* as a waiter at CTA scope gets it */
    dw_gather from_peers; /* what cluster scope adds */
    dw_gather arrivals;   /* since the phase's first signal of another kind */
    dw_view *passed[DW_REACH_GPU];
} phase_watch;

static inline phase_watch *watch_of(const dw_seal *bar)
{
    return bar->listener_state;
}

static inline dw_phrase name_of(const phase_watch *bar, const dw_thread *reader)
{
    return dw_name_shared(bar->cta, bar->offset, reader->cta);
}

static inline uint32_t phase_number(const phase_watch *bar)
{
    return bar->phase - bar->first_phase;
}

static inline use use_now(const dw_thread *thread, uint32_t phase, use_kind kind)
{
    return (use){dw_actor_of(thread), dw_time_of(thread), phase, kind, 0};
}

static inline bool is_before(const use *earlier, const dw_clock *executed)
{
    return dw_clock_get(executed, DW_LOCAL_LEVELS, dw_actor_id(earlier->actor.thread)) >=
           earlier->time;
}

/* Whether the thread is after a wait that saw the barrier reach `phase`. */
static inline bool has_seen(const dw_thread *thread, const phase_watch *bar, uint32_t phase)
{
    return phase <= bar->first_phase ||
           dw_clock_get(dw_known_to(thread)->executed, DW_LOCAL_LEVELS, bar->actor) >= phase;
}

#endif

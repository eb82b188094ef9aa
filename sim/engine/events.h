/* What a checker may listen to. A listener adds findings and says what depends on the schedule; it
 * never changes what a kernel computes. An event comes before its effect unless it says otherwise.
 *
 * Observers hear the same events, after the listener, and also where there is none. They answer no
 * questions, may leave any event out, and change nothing. They hear the first schedule, which may
 * begin more than once, and then only one that is reported as failing or replayed; in that one
 * `run->muted` is set. A cluster that ends without having paused ran ahead in vain. */
#ifndef DW_ENGINE_EVENTS_H
#define DW_ENGINE_EVENTS_H

#include "engine/address.h"
#include "engine/async.h"
#include "engine/footprint.h"
#include "engine/remote.h"
#include "tensor/banks.h"

/* An async operation that moves data. */
typedef struct dw_transfer {
    dw_async operation;
    dw_place to;
    dw_place from;    /* no bytes, where the data came from registers */
    uint64_t data[2]; /* those registers */
    /* It completes either bytes on an mbarrier or, if that is NULL, in its issuer's own order. */
    dw_seal *signals;
    uint32_t serial; /* among its issuer's copies, counted from 1 */
    uint64_t group;  /* its issuer's commit group, counted from 1 */
    bool reduces;
    uint32_t commutes; /* as in dw_access */
} dw_transfer;

/* An operation that counts toward an mbarrier's current phase. */
typedef struct dw_signal {
    dw_order order;
    dw_scope scope;
    bool arrives;
    bool holds; /* it makes the phase wait for more, and brings no arrival that the phase needs */
    bool announces; /* it does so along with such an arrival */
    bool lands_later;
    bool must_not_complete;
    uint32_t copies; /* how many of the thread's cp.async it publishes */
} dw_signal;

typedef struct dw_phase_wait {
    dw_order order;
    dw_scope scope;
    bool by_parity;
    bool passed;
    bool blocks;  /* until it passes; it is announced again each time it is woken */
    bool resumed; /* this is such a time */
    bool insists; /* it blocks, or is retried again and again */
} dw_phase_wait;

typedef enum dw_mbarrier_change {
    DW_MBARRIER_BEGUN,
    DW_MBARRIER_ARRIVED_ON,
    DW_MBARRIER_BYTES_EXPECTED,
    DW_MBARRIER_BYTES_COMPLETED
} dw_mbarrier_change;

typedef struct dw_listener {
    bool (*schedule_begins)(dw_run *run); /* false if memory has run out */
    void (*schedule_ended)(dw_run *run, dw_diagnoses *diagnoses);
    void (*cluster_begins)(dw_cluster *cluster);
    /* Before its findings are collected, and before its storage is given up. Both come in the
     * cluster's turn, and neither may abort it. */
    void (*cluster_paused)(dw_cluster *cluster);
    void (*cluster_ended)(dw_cluster *cluster);
    void (*cta_exited)(const dw_cta *cta);

    void (*access)(const dw_thread *thread, const dw_place *place, const dw_access *access);
    void (*fence)(const dw_thread *thread, dw_order order, dw_scope scope);
    void (*transfer_issued)(const dw_transfer *transfer);
    void (*copies_completed)(const dw_thread *thread, uint32_t copies);

    void (*proxy_fence)(const dw_thread *thread, dw_proxy_space space);
    /* At its issue; one that signals an mbarrier, after that `signal`; a copy's destination, just
     * after its source. A wgmma's thread is its warp's first lane, and the warp has just met. */
    void (*async_access)(const dw_thread *thread, const dw_footprint *footprint);
    /* A wait has covered the thread's first `groups` bulk groups, or only their reads. */
    void (*bulk_groups_completed)(const dw_thread *thread, uint32_t groups, bool only_reads);
    /* The four warps from `first` on have each just met, and issue a wgmma together. Its accesses
     * have been announced. */
    void (*wgmma_issued)(const dw_warp *first, bool orders_memory);
    /* The warp has just met for a wait that covers its first `serial` wgmma. */
    void (*wgmma_completed)(const dw_warp *warp, uint32_t serial);

    void (*remote_issued)(dw_remote *remote);
    void (*signal_delivered)(const dw_remote *remote); /* it accesses its word */
    void (*remote_fence)(const dw_thread *thread, bool is_quiet);
    /* A strong write to a symmetric object's copy on `pe` is about to wait for its turn. */
    void (*copy_written)(const dw_thread *thread, uint32_t pe);
    /* Of operations in flight from one PE, and in every schedule: whether a fence keeps one behind
     * another, and whether a quiet that the thread has begun or knows of completes one. */
    bool (*is_fenced_behind)(const dw_remote *later, const dw_remote *earlier);
    bool (*knows_complete)(const dw_thread *thread, const dw_remote *remote);

    /* `lanes` may include some that have exited. */
    void (*lanes_met)(const dw_warp *warp, uint32_t lanes, bool orders_memory);
    void (*barrier_arrival)(const dw_thread *first_lane, uint32_t id, uint32_t threads);
    void (*barrier_completed)(const dw_cta *cta, uint32_t id, const uint32_t *waiting_lanes,
                              bool counted);
    void (*cluster_arrival)(const dw_warp *warp, uint32_t relaxed_lanes);
    void (*cluster_barrier_completed)(dw_cluster *cluster);
    void (*cluster_wait)(const dw_thread *thread); /* after it has passed */

    void (*mbarrier_init)(const dw_thread *thread, dw_seal *bar, const dw_place *place);
    void (*mbarrier_inval)(const dw_thread *thread, dw_seal *bar);
    void (*init_fence)(const dw_thread *thread);
    void (*signal)(const dw_thread *thread, dw_seal *bar, const dw_signal *signal);
    /* `in_flight` is an operation that has yet to signal the barrier, or NULL. */
    void (*phase_completed)(dw_seal *bar, dw_actor last, const dw_async *in_flight);
    void (*phase_wait)(const dw_thread *thread, dw_seal *bar, const dw_phase_wait *wait);
    /* Whether no schedule lets the thread find the barrier in an earlier phase than now. */
    bool (*knows_phase)(const dw_thread *thread, const dw_seal *bar);
    /* Whether in every schedule the barrier has by now come within 0 or 1 phases of this one. */
    bool (*phase_is_reached)(const dw_thread *thread, const dw_seal *bar, uint32_t within);
    /* Marks where a thread is now; and whether, in every schedule, `other` has passed its mark. */
    uint32_t (*mark)(const dw_thread *thread);
    bool (*runs_after)(const dw_thread *thread, const dw_thread *other, uint32_t mark);

    /* For observers: a lane's part in an instruction that goes through shared memory's banks if
     * the place is shared. Unlike `access`, it comes once for a whole vector. */
    void (*lane_access)(const dw_thread *thread, const dw_place *place,
                        dw_bank_operation operation);
    /* For observers: the cluster may have new findings, and none is half written. It follows every
     * event of the listener's. */
    void (*findings_ready)(dw_cluster *cluster);

    /* Only observers hear these. `next` is NULL when no thread is to run. */
    void (*thread_picked)(dw_cluster *cluster, const dw_thread *next);
    void (*async_issued)(const dw_async_queue *queue, dw_async *operation);
    void (*async_lands)(const dw_async *operation);
    void (*async_landed)(dw_cluster *cluster);
    /* After the counts have changed, and before the phase completes. */
    void (*mbarrier_changed)(dw_actor actor, const dw_seal *bar, dw_mbarrier_change change,
                             uint32_t amount);
} dw_listener;

/* Tells only the observers. */
#define DW_OBSERVE(run, event, ...)                                                                \
    do {                                                                                           \
        if (__builtin_expect((run)->observed, 0)) {                                                \
            for (uint32_t slot = 0; slot < DW_OBSERVERS; slot++) {                                 \
                const dw_listener *observer = (run)->observers[slot];                              \
                if (observer != NULL && observer->event != NULL) {                                 \
                    observer->event(__VA_ARGS__);                                                  \
                }                                                                                  \
            }                                                                                      \
        }                                                                                          \
    } while (0)

/* Call after making a finding that neither comes from the listener nor aborts the cluster. */
static inline void dw_findings_ready(dw_cluster *cluster)
{
    DW_OBSERVE(cluster->run, findings_ready, cluster);
}

#define DW_ANNOUNCE(cluster, event, ...)                                                           \
    do {                                                                                           \
        const dw_listener *listener = (cluster)->run->listener;                                    \
        if (listener != NULL) {                                                                    \
            listener->event(__VA_ARGS__);                                                          \
        }                                                                                          \
        if (__builtin_expect((cluster)->run->observed, 0)) {                                       \
            DW_OBSERVE((cluster)->run, event, __VA_ARGS__);                                        \
            dw_findings_ready(cluster);                                                            \
        }                                                                                          \
    } while (0)

/* Call just before a thread's access: checks the seals, saves what it overwrites, and tells the
 * listener. */
static inline void dw_touch(dw_thread *self, const dw_place *place, const dw_access *access)
{
    if ((place->space & DW_SPACE_DEVICE) == 0) {
        return;
    }
    dw_require_unsealed(self, place, dw_access_name(access->kind));
    if (access->kind != DW_READ) {
        self->effects += access->order == DW_WEAK;
        dw_save_before_write(self, place);
    }
    DW_ANNOUNCE(self->cluster, access, self, place, access);
}

/* Call before the launch runs. `state` is kept in `run->observer_state[slot]`. */
static inline void dw_add_observer(dw_run *run, dw_observer slot, const dw_listener *observer,
                                   void *state)
{
    run->observed = true;
    run->observers[slot] = observer;
    run->observer_state[slot] = state;
}

/* False, with nothing to end, if the listener has no memory. An observer's answer is ignored. */
static inline bool dw_begin_schedule(dw_run *run)
{
    run->schedules_begun++;
    if (run->listener != NULL && !run->listener->schedule_begins(run)) {
        return false;
    }
    DW_OBSERVE(run, schedule_begins, run);
    return true;
}

static inline void dw_end_schedule(dw_run *run, dw_diagnoses *diagnoses)
{
    if (run->listener != NULL) {
        run->listener->schedule_ended(run, diagnoses);
    }
    DW_OBSERVE(run, schedule_ended, run, diagnoses);
}

/* What keeps one schedule from standing for all. */
enum {
    DW_DEPENDS_ON_MOVES = 1,     /* the order of the operations that stepper.h calls moves */
    DW_DEPENDS_BEYOND_MOVES = 2, /* something that trying all such orders does not cover */
    DW_DEPENDS_ON_LEADER = 4,    /* which lane is elected */
    DW_DEPENDS_ON_SIGNALS = 8, /* also the order of the signals to one mbarrier among themselves */
    DW_DEPENDS_ON_HIDDEN_WRITE = 16 /* one that no hook announced, and that may therefore race */
};

static inline uint32_t dw_dependence_of(const dw_run *run)
{
    return atomic_load_explicit(&run->tally->dependence, memory_order_relaxed);
}

static inline void dw_depends_on_schedule(const dw_cluster *cluster, uint32_t reason)
{
    if ((dw_dependence_of(cluster->run) & reason) == 0) {
        atomic_fetch_or(&cluster->run->tally->dependence, reason);
    }
}

#endif

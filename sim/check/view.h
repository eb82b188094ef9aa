/* What a thread knows to have come before it, and how that knowledge passes between threads.
 *
 * A view changes only for all its owners at once, and then gets a new serial. So the threads that
 * leave one barrier share one. A thread's own times are not in its view: they are added when it
 * publishes. */
#ifndef DW_CHECK_VIEW_H
#define DW_CHECK_VIEW_H

#include "check/clock.h"

typedef struct dw_knowledge {
    dw_clock *executed; /* has run before: enough for phases and lifetimes, not for data */
    dw_clock *memory;   /* happens before, counting the idioms that production code relies on */
    dw_clock *strict;   /* happens before, by the letter of the ISA */
    dw_clock *foreign;  /* happens before, in other clusters; the cluster's index leads the actor */
    /* Happens before by way of a proxy fence. The memory that it covered leads the actor: a CTA's
     * rank, or DW_FENCED_GLOBAL. */
    dw_clock *fenced;
    dw_clock *foreign_fenced; /* the same for global memory, in the form of `foreign` */
    /* Only among PEs, and in that form too: see remote.h. */
    dw_clock *settled; /* complete for every PE */
    dw_clock *loaded;  /* over, as far as it only reads */
} dw_knowledge;

enum { DW_FENCED_GLOBAL = DW_MAX_CLUSTER_CTAS };

/* How much of its knowledge an operation passes on. Each includes those before it. */
typedef enum dw_flow { DW_FLOW_EXECUTION, DW_FLOW_IDIOM, DW_FLOW_MEMORY } dw_flow;

typedef struct dw_view {
    dw_knowledge knows;
    uint64_t serial; /* never reused in the cluster, and not 0 */
    uint32_t owners;
} dw_view;

/* A thread at one of its releases. It owns no share of the view unless its holder says so. */
typedef struct dw_moment {
    dw_view *view;
    uint32_t time;
    uint32_t copies; /* of its cp.async that it has waited for */
} dw_moment;

/* Knowledge that is being collected from several threads. All zeros is empty. */
typedef struct dw_gather {
    dw_knowledge knows;
    uint64_t last_serial; /* the view added last, and how, which the next thread probably shares */
    dw_flow last_flow;
} dw_gather;

/* A NULL view knows nothing. */
static inline dw_view *dw_view_share(dw_view *view)
{
    if (view != NULL) {
        view->owners++;
    }
    return view;
}

static inline const dw_knowledge *dw_knowledge_of(const dw_view *view)
{
    static const dw_knowledge nothing;
    return view != NULL ? &view->knows : &nothing;
}

void dw_view_release_shares(dw_view *view, uint32_t shares);

static inline void dw_view_release(dw_view *view)
{
    dw_view_release_shares(view, 1);
}

/* Makes `*slot` a share of `view`. */
void dw_view_assign(dw_view **slot, dw_view *view);
void dw_view_join(dw_cluster *cluster, dw_view **into, const dw_view *from, dw_flow flow);

void dw_gather_view(dw_cluster *cluster, dw_gather *gather, const dw_view *view, dw_flow flow);
void dw_gather_time(dw_cluster *cluster, dw_gather *gather, uint32_t actor, uint32_t time,
                    dw_flow flow);
void dw_gather_moment(dw_gather *gather, const dw_thread *thread, dw_moment moment, dw_flow flow);

/* Adds lanes of a warp as they are now, which is a release for each. */
void dw_gather_lanes(dw_gather *gather, const dw_warp *warp, uint32_t lanes, dw_flow flow);

/* Gives lanes of a warp all that has been gathered so far. */
void dw_gather_hand_out(const dw_gather *gather, const dw_warp *warp, uint32_t lanes);

/* A meeting of 32 live lanes that have one view, which it changes in place if nobody else has it.
 * False, with nothing done, if they do not, or have copies to tell each other of. */
bool dw_meet_as_one(const dw_warp *warp, dw_flow flow);

/* A view of what has been gathered so far. The caller owns it. */
dw_view *dw_gather_snapshot(dw_cluster *cluster, const dw_gather *gather);
void dw_gather_clear(dw_gather *gather);

/* Makes a release: what the thread does from now on is later than the moment returned. */
dw_moment dw_release_now(const dw_thread *thread);

#endif

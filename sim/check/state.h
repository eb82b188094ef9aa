/* What the checker keeps for a schedule, and for each of its clusters, CTAs and threads.
 *
 * Clocks pass between clusters only through strong accesses to global memory, which clusters make
 * in turn. Only the shadow of global memory is used by several workers at once. */
#ifndef DW_CHECK_STATE_H
#define DW_CHECK_STATE_H

#include "check/address_map.h"
#include "check/shadow.h"
#include "check/view.h"
#include "engine/events.h"

enum { DW_KNOWN_COVERS = 4096, DW_KNOWN_JOINS = 64, DW_RECENT_RELEASES = 256, DW_KNOWN_SCANS = 64 };

/* All that a finished cluster has published to the others. */
typedef struct dw_legacy {
    dw_clock *published;
    uint64_t releases;
    struct dw_legacy *next;
} dw_legacy;

typedef struct dw_checker_state {
    uint32_t cluster_levels; /* the digits of a cluster's index */
    dw_record_pool records;
    dw_shadow *shadows;                /* one for each allocation of the run's heap */
    dw_address_map flags;              /* global locations that carry a release */
    _Atomic(const dw_legacy *) *fates; /* by cluster; NULL until it has finished */
    dw_legacy *legacies;
    dw_known_cover *covers; /* DW_KNOWN_COVERS of them, from the first join across clusters */
    struct dw_network_watch *network; /* NULL until the first remote operation */
} dw_checker_state;

/* A thread's fences, by the reach of their scope. Each view is a share. */
typedef struct dw_fence_watch {
    dw_moment released[DW_REACHES]; /* what its strong writes now publish */
    dw_view *read[DW_REACHES];      /* what its next acquire fence will give it */
    /* The part of that from its latest flag, which an acquiring read of the flag gives it too. */
    const void *flag;
    dw_view *read_of_flag[DW_REACHES];
} dw_fence_watch;

typedef struct dw_thread_watch {
    dw_view *view;
    uint32_t released_at;
    uint32_t copies; /* of its cp.async that it has waited for */
    /* All mbarriers that this actor initialized up to this time are known to be. */
    uint32_t initializer;
    uint32_t initialized_at;
    dw_fence_watch *fences;
    struct dw_sender *sender; /* NULL until its first remote operation */
} dw_thread_watch;

typedef struct dw_cta_watch {
    dw_shadow shadow;
    struct dw_barrier_watch *barriers[DW_CTA_BARRIERS];
    struct dw_phase_watch *mbarriers;
    uint32_t cluster_arrivals; /* in the cluster barrier's current phase, a bit for each warp */
    struct dw_visit *visits;   /* by thread of the cluster; NULL until a peer comes */
    struct dw_tenant *tenants; /* its own bulk copies to and from its memory */

} dw_cta_watch;

typedef struct dw_known_join {
    uint64_t own_serial;
    uint64_t from_key;
    dw_view *result;
} dw_known_join;

/* A long chain that a view is known to be after. It holds a share of the record. */
typedef struct dw_known_scan {
    dw_link chain;
    uint64_t key; /* the view's serial, whether only for reading, and the proxy */
} dw_known_scan;

/* One side of a race. */
typedef struct dw_party {
    dw_deed deed;
    uint16_t thread;
} dw_party;

/* Two unordered stores, which are no race if the second turns out to change nothing. */
typedef struct dw_open_question {
    const dw_thread *thread; /* NULL if there is none */
    dw_place place;
    dw_party earlier;
    dw_party later;
    uint64_t old_contents;
    bool postponed;
} dw_open_question;

typedef struct dw_space_watch {
    dw_record_supply supply;
    dw_known_scan scans[DW_KNOWN_SCANS];
} dw_space_watch;

typedef struct dw_cluster_watch {
    dw_thread_watch *threads;
    dw_cta_watch *ctas;
    uint32_t now;
    uint64_t views;
    /* Until something is checked against it, the order of execution need not be kept. */
    bool tracks_execution;
    uint32_t numbered_actors; /* from DW_MBARRIER_ACTORS on */
    dw_known_join joins[DW_KNOWN_JOINS];
    dw_where recent_releases[DW_RECENT_RELEASES];

    dw_gather cluster_barrier;
    dw_view *cluster_barrier_passed;

    dw_address_map flags;
    dw_legacy legacy;

    dw_space_watch shared;
    dw_space_watch global;
    uint32_t *seen_in_tidying; /* by thread and plane */
    uint32_t tidyings;
    dw_open_question question;
    uint64_t bulk_source;       /* a digest of what the latest bulk store reads */
    dw_address_map bulk_stores; /* the latest that began at each address */
    dw_where dropped_read;      /* the last read of unwritten memory that was excused */
    uint32_t overwriter; /* for lockstep.c: the last thread to overwrite a lane's load, plus 1 */
    bool relies_on_lockstep;
    struct dw_race *races; /* whose reports are still growing */
} dw_cluster_watch;

static inline dw_checker_state *dw_checker_of(const dw_cluster *cluster)
{
    return cluster->run->listener_state;
}

/* The digits of an actor that its cluster's index leads. */
static inline uint32_t dw_foreign_levels(const dw_cluster *cluster)
{
    return dw_checker_of(cluster)->cluster_levels + DW_LOCAL_LEVELS;
}

/* What a clock in the form of `foreign` holds for an actor of the cluster with that index. */
static inline uint32_t dw_foreign_time(const dw_cluster *own, const dw_clock *foreign,
                                       uint32_t index, uint32_t actor)
{
    return dw_clock_get(foreign, dw_foreign_levels(own), (uint64_t)index << DW_ACTOR_BITS | actor);
}

static inline dw_cluster_watch *dw_watch_of(const dw_cluster *cluster)
{
    return cluster->listener_state;
}

static inline dw_cta_watch *dw_cta_watch_of(const dw_cta *cta)
{
    return &dw_watch_of(cta->cluster)->ctas[cta->rank];
}

static inline dw_thread_watch *dw_thread_watch_of(const dw_thread *thread)
{
    return &dw_watch_of(thread->cluster)->threads[thread - thread->cluster->threads];
}

static inline uint32_t dw_actor_id(const dw_thread *thread)
{
    return thread->cta->rank << DW_RANK_ACTOR_SHIFT | thread->tid;
}

/* The time of what a thread does now. */
static inline uint32_t dw_time_of(const dw_thread *thread)
{
    return dw_thread_watch_of(thread)->released_at + 1;
}

static inline const dw_knowledge *dw_known_to(const dw_thread *thread)
{
    return dw_knowledge_of(dw_thread_watch_of(thread)->view);
}

/* Whether what `other` did at `time` has run before what `thread` does now, in every schedule. */
static inline bool dw_runs_after(const dw_thread *thread, const dw_thread *other, uint32_t time)
{
    return thread == other ||
           dw_clock_get(dw_known_to(thread)->executed, DW_LOCAL_LEVELS, dw_actor_id(other)) >= time;
}

/* Without PEs, the system is one GPU. */
static inline dw_reach dw_widest_reach(const dw_run *run)
{
    return run->config.pes > 0 ? DW_REACH_SYSTEM : DW_REACH_GPU;
}

static inline dw_reach dw_reach_of(const dw_thread *thread, dw_scope scope)
{
    return scope == DW_SCOPE_CTA       ? DW_REACH_CTA
           : scope == DW_SCOPE_CLUSTER ? DW_REACH_CLUSTER
           : scope == DW_SCOPE_GPU     ? DW_REACH_GPU
                                       : dw_widest_reach(thread->cluster->run);
}

#endif

/* An access set against a chain of past ones: which are ordered before it, and how it is added. */
#ifndef DW_CHECK_CHAINS_H
#define DW_CHECK_CHAINS_H

#include "check/state.h"

/* The access that is being checked. */
typedef struct dw_accessor {
    const dw_thread *thread;
    const dw_thread_watch *own;
    const dw_place *place;
    dw_space_watch *space;
    dw_party party;
} dw_accessor;

typedef enum dw_ordering {
    DW_UNORDERED,
    DW_ORDERED_BY_IDIOM,
    DW_ORDERED_BY_VIEW,
    DW_ORDERED_BY_PROGRAM /* so not for the other threads that share the view */
} dw_ordering;

static inline uint32_t dw_actor_of_deed(const dw_deed *deed, uint16_t thread)
{
    return deed->actor < DW_MBARRIER_ACTORS ? deed->actor + thread : deed->actor;
}

static inline bool dw_clock_has(const dw_accessor *now, const dw_clock *foreign,
                                const dw_deed *past, uint32_t actor)
{
    return dw_foreign_time(now->thread->cluster, foreign, past->cluster, actor) >= past->time;
}

DW_INLINE dw_ordering dw_ordering_of(const dw_accessor *now, const dw_deed *past, uint16_t thread)
{
    const dw_knowledge *knows = dw_knowledge_of(now->own->view);
    const uint32_t actor = dw_actor_of_deed(past, thread);
    if (knows->loaded != NULL && past->kind == DW_READ &&
        dw_clock_has(now, knows->loaded, past, actor)) {
        return DW_ORDERED_BY_VIEW;
    }
    if (past->cluster != now->party.deed.cluster) {
        return dw_clock_has(now, knows->foreign, past, actor) ? DW_ORDERED_BY_VIEW : DW_UNORDERED;
    }
    if (dw_clock_get(knows->strict, DW_LOCAL_LEVELS, actor) >= past->time) {
        return DW_ORDERED_BY_VIEW;
    }
    /* A signal is delivered after its thread has gone on. */
    if (thread == now->party.thread &&
        ((past->actor == DW_THREAD_ACTORS && past->time <= now->own->released_at + 1) ||
         (past->actor == DW_COPY_ACTORS && past->time <= now->own->copies))) {
        return DW_ORDERED_BY_PROGRAM;
    }
    return knows->memory != knows->strict &&
                   dw_clock_get(knows->memory, DW_LOCAL_LEVELS, actor) >= past->time
               ? DW_ORDERED_BY_IDIOM
               : DW_UNORDERED;
}

static inline dw_reach dw_distance(const dw_deed *a, uint16_t a_thread, const dw_deed *b,
                                   uint16_t b_thread)
{
    if (a->cluster != b->cluster) {
        return a->pe == b->pe ? DW_REACH_GPU : DW_REACH_SYSTEM;
    }
    return a_thread >> DW_RANK_ACTOR_SHIFT == b_thread >> DW_RANK_ACTOR_SHIFT ? DW_REACH_CTA
                                                                              : DW_REACH_CLUSTER;
}

/* Puts the access at the head of a cell's chain, dropping what it makes redundant. */
void dw_chain_add(const dw_accessor *now, dw_open_page *open, dw_access_class which, uint32_t cell);

/* The same for DW_WEAK_READS. */
void dw_chain_add_read(const dw_accessor *now, dw_open_page *open, uint32_t cell);

/* Makes the access a cell's whole history. */
void dw_chain_restart(const dw_accessor *now, dw_open_page *open, uint32_t cell);

#endif

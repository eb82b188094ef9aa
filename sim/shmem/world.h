/* What the PEs of one launch have between them. Such a launch runs on one worker, so none of it
 * needs a lock. */
#ifndef DW_SHMEM_WORLD_H
#define DW_SHMEM_WORLD_H

#include "engine/machine.h"

enum { DW_REMEMBERED_ARRIVALS = 8 };

/* A delivery, as a deadlock report tells of it. */
typedef struct dw_arrival {
    const uint8_t *host;
    size_t bytes;
    uint64_t value; /* that it left in a word */
    const char *name;
    dw_where where;
    uint64_t serial; /* among its sender's operations */
    uint32_t sender;
    bool is_word;
} dw_arrival;

typedef struct dw_pe {
    /* As a sender. */
    struct dw_parcel *oldest; /* in flight */
    struct dw_parcel *newest;
    uint64_t issued;
    uint64_t issued_before_fence;
    uint64_t signals_delivered;

    /* As a receiver. */
    uint64_t arrival_count;
    dw_arrival arrivals[DW_REMEMBERED_ARRIVALS];
} dw_pe;

typedef struct dw_world {
    int64_t *psync; /* for sync_all and barrier_all */

    /* Of one schedule. */
    uint64_t schedule;
    dw_arena arena;
    dw_pe *pes;
    struct dw_gathering *gatherings; /* collectives that some members have yet to enter */
    struct dw_gathering *spare_gatherings;
} dw_world;

/* Gives a run with PEs its world, before the heap is viewed. False if memory has run out. */
bool dw_world_begin(dw_run *run);
void dw_world_end(dw_run *run);

/* Aborts the cluster if memory runs out, as does the next. */
dw_world *dw_world_of(dw_cluster *cluster);

/* Zeroed memory that lasts as long as the schedule. */
void *dw_world_take(dw_cluster *cluster, size_t bytes);

static inline dw_pe *dw_own_pe(dw_cluster *cluster)
{
    return &dw_world_of(cluster)->pes[cluster->pe];
}

#endif

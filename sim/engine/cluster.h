/* A cluster's life: its storage, the start of its CTAs, and its end. */
#ifndef DW_ENGINE_CLUSTER_H
#define DW_ENGINE_CLUSTER_H

#include "engine/machine.h"

/* Which cluster of the grid starts in this turn. */
uint64_t dw_index_of_ticket(const dw_run *run, uint64_t ticket);

/* The cluster that starts as number `ticket`, with no CTA started. It takes over the storage of
 * `spare`, an ended cluster, if that is not NULL; and the `idle` stacks, if it lacks some. NULL if
 * memory has run out. */
dw_cluster *dw_cluster_prepare(const dw_run *run, dw_cluster *spare, dw_stacks *idle,
                               uint64_t ticket);

/* In its turn: moves its findings so far to `diagnoses`; and ends it, whether or not it is over. */
void dw_cluster_hand_in(dw_cluster *cluster, dw_diagnoses *diagnoses);
void dw_cluster_end(dw_cluster *cluster);

/* Frees ended clusters that are linked through `next`. */
void dw_cluster_destroy_list(dw_cluster *first);

/* Starts the next CTA in the seeded order. False if all have started. */
bool dw_cluster_start_cta(dw_cluster *cluster);

/* Zeroed memory that lasts as long as the cluster. Aborts the cluster if there is none. */
void *dw_cluster_take(dw_cluster *cluster, size_t bytes);
_Noreturn void dw_cluster_out_of_memory(dw_cluster *cluster);

/* The same, from the start of a cache line, so that no vector in it lies across two. */
static inline void *dw_cluster_take_lines(dw_cluster *cluster, size_t bytes)
{
    uint8_t *memory = dw_cluster_take(cluster, bytes + DW_CACHE_LINE);
    return memory + -(uintptr_t)memory % DW_CACHE_LINE;
}

/* Stops the cluster, and so the launch. Callable from a thread and from the scheduler. */
_Noreturn void dw_cluster_abort(dw_cluster *cluster);

#endif

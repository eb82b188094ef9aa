/* A cluster's life: its storage, the start of its CTAs, and its end. */
#ifndef DW_ENGINE_CLUSTER_H
#define DW_ENGINE_CLUSTER_H

#include "engine/machine.h"

/* Storage for one cluster after another. NULL if memory has run out. */
dw_cluster *dw_cluster_create(const dw_run *run);
void dw_cluster_destroy(dw_cluster *cluster);

/* Makes it cluster `index` of the grid, with no CTA started. False if memory has run out. */
bool dw_cluster_assign(dw_cluster *cluster, uint64_t index);

/* Starts the next CTA in the seeded order. False if all have started. */
bool dw_cluster_start_cta(dw_cluster *cluster);

/* Zeroed memory that lasts as long as the cluster. Aborts the cluster if there is none. */
void *dw_cluster_take(dw_cluster *cluster, size_t bytes);
_Noreturn void dw_cluster_out_of_memory(dw_cluster *cluster);

/* Stops the cluster, and so the launch. Callable from a thread and from the scheduler. */
_Noreturn void dw_cluster_abort(dw_cluster *cluster);

#endif

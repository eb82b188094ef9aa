/* Running a cluster for as long as it can go on by itself.
 *
 * A lull is a moment when no thread is ready. Everything that the hardware may delay waits for
 * one: pollers, the next CTA's start, and operations in flight. A fair round, every so many
 * steps, does the same for a cluster that is never idle. */
#ifndef DW_ENGINE_SLICE_H
#define DW_ENGINE_SLICE_H

#include "engine/machine.h"

/* Returns when the cluster is over, or when it may be waiting for another cluster. */
void dw_run_slice(dw_cluster *cluster);

/* Another slice. Returns whether the cluster got anywhere, or could have gone on. */
bool dw_resume(dw_cluster *cluster);

/* For the stepper: lands the head of a queue unless that is NULL, then runs all that needs no move.
 */
void dw_settle(dw_cluster *cluster, struct dw_async_queue *landing);

/* Lets a parked thread go on polling for about `steps`, unless the cluster progresses first.
 * Returns whether the thread is then still polling, as opposed to blocked for good. */
bool dw_favour_poller(dw_thread *poller, uint64_t steps);

/* Lands what nobody waits for. False if nothing was in flight. */
bool dw_land_leftovers(dw_cluster *cluster);

static inline bool dw_cluster_is_over(const dw_cluster *cluster)
{
    return cluster->aborted || cluster->live_ctas == 0;
}

#endif

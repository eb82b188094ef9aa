/* The deadlock report: waiters grouped by cause, the likeliest cause first. */
#ifndef DW_ENGINE_DEADLOCK_H
#define DW_ENGINE_DEADLOCK_H

#include "engine/machine.h"

/* Adds the finding to one of the stuck clusters, and marks that one aborted. `unstarted` clusters
 * found no room on the GPU. */
void dw_report_deadlock(dw_cluster *const *clusters, size_t count, uint64_t unstarted);

#endif

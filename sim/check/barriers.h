/* Warp collectives, CTA barriers and the cluster barrier: what they order, and whether the members
 * of a CTA barrier depend on timing.
 *
 * A barrier that waits for a thread's exit orders all that the thread did. */
#ifndef DW_CHECK_BARRIERS_H
#define DW_CHECK_BARRIERS_H

#include "check/state.h"

void dw_check_lanes_met(const dw_warp *warp, uint32_t lanes, bool orders_memory);
void dw_check_barrier_arrival(const dw_thread *first_lane, uint32_t id, uint32_t threads);
void dw_check_barrier_completion(const dw_cta *cta, uint32_t id, const uint32_t *waiting_lanes,
                                 bool counted);
void dw_check_cluster_arrival(const dw_warp *warp, uint32_t relaxed_lanes);
void dw_check_cluster_completion(dw_cluster *cluster);
void dw_check_cluster_wait(const dw_thread *thread);

void dw_barriers_forget_cta(dw_cta_watch *cta);

#endif

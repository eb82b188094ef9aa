/* The recorder's parts: warps, barriers and async operations. Each function that is named for an
 * event of engine/events.h handles it, and does nothing for a cluster without a log. */
#ifndef DW_TRACE_PARTS_H
#define DW_TRACE_PARTS_H

#include "engine/events.h"
#include "trace/log.h"

/* An entry on a thread's own row, to be completed and noted. */
dw_log_entry dw_trace_deed(const dw_thread *thread, dw_entry_kind kind, const char *name);

/* Adds what a warp does now, or joins it to what its other lanes did. */
dw_entry_id dw_trace_note(dw_log *log, dw_log_entry deed);

/* The warp's entries from the newest back, for `age` below DW_RECENT_ENTRIES; 0 if none. */
dw_entry_id dw_trace_recent(const dw_warp_log *warp, uint32_t age);

/* Ends the waits for a barrier, which `log->cause` has completed. */
void dw_trace_wake(dw_log *log, uint32_t barrier);

/* Adds the waits that are left when the cluster ends. */
void dw_trace_last_waits(dw_log *log);

void dw_trace_thread_picked(dw_cluster *cluster, const dw_thread *next);
void dw_trace_fence(const dw_thread *thread, dw_order order, dw_scope scope);
void dw_trace_proxy_fence(const dw_thread *thread, dw_proxy_space space);
void dw_trace_init_fence(const dw_thread *thread);
void dw_trace_copies_completed(const dw_thread *thread, uint32_t copies);
void dw_trace_bulk_groups_completed(const dw_thread *thread, uint32_t groups, bool only_reads);

/* Makes an entry concern an mbarrier, in its present phase. */
void dw_trace_concern(dw_log *log, dw_log_entry *entry, const dw_seal *bar);

/* The same for the barrier that a thread waits for, if it is one. */
void dw_trace_concern_wait(dw_log *log, dw_log_entry *entry, const dw_thread *waiter);

/* Adds an mbarrier's counts, if they have changed. */
void dw_trace_counts(dw_log *log, const dw_seal *bar);

void dw_trace_mbarrier_changed(dw_actor actor, const dw_seal *bar, dw_mbarrier_change change,
                               uint32_t amount);
void dw_trace_mbarrier_inval(const dw_thread *thread, dw_seal *bar);
void dw_trace_phase_completed(dw_seal *bar, dw_actor last, const dw_async *in_flight);
void dw_trace_phase_wait(const dw_thread *thread, dw_seal *bar, const dw_phase_wait *wait);
void dw_trace_barrier_arrival(const dw_thread *first_lane, uint32_t id, uint32_t threads);
void dw_trace_barrier_completed(const dw_cta *cta, uint32_t id, const uint32_t *waiting_lanes,
                                bool counted);
void dw_trace_cluster_arrival(const dw_warp *warp, uint32_t relaxed_lanes);
void dw_trace_cluster_barrier_completed(dw_cluster *cluster);

void dw_trace_async_issued(const dw_async_queue *queue, dw_async *operation);
void dw_trace_async_lands(const dw_async *operation);
void dw_trace_async_landed(dw_cluster *cluster);
void dw_trace_wgmma_issued(const dw_warp *first, bool orders_memory);
void dw_trace_wgmma_completed(const dw_warp *warp, uint32_t serial);

#endif

#include "trace/recorder.h"

#include <stdlib.h>

#include "trace/parts.h"

enum { FIRST_CLUSTERS = 8, MOST_KEPT_FOR_FINDINGS = 4 };

static dw_trace *trace_of(const dw_run *run)
{
    return run->observer_state[DW_OBSERVER_TRACE];
}

static void forget_schedule(dw_trace *trace)
{
    while (trace->logs != NULL) {
        dw_log *log = trace->logs;
        trace->logs = log->next;
        dw_log_destroy(log);
    }
    dw_diagnoses_release(&trace->seen);
}

static bool begin_schedule(dw_run *run)
{
    dw_trace *trace = trace_of(run);
    forget_schedule(trace);
    *trace = (dw_trace){.schedule = trace->schedule + 1, .is_first_schedule = !run->muted};
    return true;
}

static void begin_cluster(dw_cluster *cluster)
{
    cluster->observer_state[DW_OBSERVER_TRACE] = dw_log_create(cluster);
}

static void note_access(const dw_thread *thread, const dw_place *place, const dw_access *access)
{
    (void)place;
    (void)access;
    dw_log *log = dw_log_of(thread->cluster);
    if (log != NULL) {
        log->accesses[1] = log->accesses[0];
        log->accesses[0] = (struct dw_timed_access){dw_actor_of(thread), dw_log_now(log)};
    }
}

/* The checker may judge a store only once it has seen the value, at the next access or later. */
static uint64_t time_of(const dw_log *log, const dw_diagnosis *finding)
{
    for (size_t i = 0; i < 2 && finding->kind == DW_KIND_RACE; i++) {
        const dw_actor actor = log->accesses[i].actor;
        if (actor.thread == finding->culprit && actor.where == finding->where) {
            return log->accesses[i].time;
        }
    }
    return dw_log_now(log);
}

static void pin_findings(dw_cluster *cluster)
{
    const dw_log *log = dw_log_of(cluster);
    for (dw_diagnosis *each = cluster->diagnoses.first; each != NULL; each = each->next) {
        const dw_thread *culprit = each->culprit;
        if (log != NULL && each->pin.schedule == 0 && culprit != NULL &&
            culprit->cluster == cluster) {
            each->pin = (dw_pin){trace_of(cluster->run)->schedule, dw_row_of(culprit->warp),
                                 log->index, time_of(log, each)};
        }
    }
}

static void pause_cluster(dw_cluster *cluster)
{
    dw_log *log = dw_log_of(cluster);
    dw_diagnoses *seen = &trace_of(cluster->run)->seen;
    if (log == NULL) {
        return;
    }
    trace_of(cluster->run)->clusters += !log->has_paused;
    log->has_paused = true;
    pin_findings(cluster);
    for (const dw_diagnosis *each = cluster->diagnoses.first; each != NULL; each = each->next) {
        dw_diagnosis *copy = dw_diagnoses_have(seen, each)
                                 ? NULL
                                 : dw_diagnose(seen, each->kind, each->where, "%s", "");
        if (copy != NULL) {
            copy->other = each->other;
            log->has_new_finding = true;
        }
    }
}

static bool is_worth_keeping(dw_trace *trace, const dw_log *log)
{
    if (log->cluster->ticket < FIRST_CLUSTERS && trace->plain_entries < log->most_entries) {
        trace->plain_entries += log->made;
        return true;
    }
    return log->has_new_finding &&
           (log->cluster->aborted || trace->kept_for_findings++ < MOST_KEPT_FOR_FINDINGS);
}

static void keep(dw_trace *trace, dw_log *log)
{
    dw_trace_last_waits(log);
    log->end = dw_log_tick(log);
    log->cluster = NULL;
    free(log->warps);
    log->warps = NULL;
    dw_log **link = &trace->logs;
    while (*link != NULL && (*link)->index < log->index) {
        link = &(*link)->next;
    }
    log->next = *link;
    *link = log;
}

static void end_cluster(dw_cluster *cluster)
{
    dw_log *log = dw_log_of(cluster);
    cluster->observer_state[DW_OBSERVER_TRACE] = NULL;
    if (log != NULL && log->has_paused && is_worth_keeping(trace_of(cluster->run), log)) {
        keep(trace_of(cluster->run), log);
    } else if (log != NULL) {
        dw_log_destroy(log);
    }
}

static const dw_listener recorder = {
    .schedule_begins = begin_schedule,
    .cluster_begins = begin_cluster,
    .cluster_paused = pause_cluster,
    .cluster_ended = end_cluster,
    .access = note_access,
    .findings_ready = pin_findings,
    .thread_picked = dw_trace_thread_picked,
    .fence = dw_trace_fence,
    .proxy_fence = dw_trace_proxy_fence,
    .init_fence = dw_trace_init_fence,
    .copies_completed = dw_trace_copies_completed,
    .bulk_groups_completed = dw_trace_bulk_groups_completed,
    .mbarrier_changed = dw_trace_mbarrier_changed,
    .mbarrier_inval = dw_trace_mbarrier_inval,
    .phase_completed = dw_trace_phase_completed,
    .phase_wait = dw_trace_phase_wait,
    .barrier_arrival = dw_trace_barrier_arrival,
    .barrier_completed = dw_trace_barrier_completed,
    .cluster_arrival = dw_trace_cluster_arrival,
    .cluster_barrier_completed = dw_trace_cluster_barrier_completed,
    .async_issued = dw_trace_async_issued,
    .async_lands = dw_trace_async_lands,
    .async_landed = dw_trace_async_landed,
    .wgmma_issued = dw_trace_wgmma_issued,
    .wgmma_completed = dw_trace_wgmma_completed,
};

dw_trace *dw_trace_begin(dw_run *run)
{
    dw_trace *trace = run->config.trace != NULL ? calloc(1, sizeof *trace) : NULL;
    if (trace != NULL) {
        dw_add_observer(run, DW_OBSERVER_TRACE, &recorder, trace);
    }
    return trace;
}

void dw_trace_destroy(dw_trace *trace)
{
    if (trace != NULL) {
        forget_schedule(trace);
        free(trace);
    }
}

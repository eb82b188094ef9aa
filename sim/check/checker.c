/* The checker's life, and the table that sends each event to its part. */
#include "check/checker.h"

#include <stdlib.h>

#include "check/barriers.h"
#include "check/footprints.h"
#include "check/mbarrier_life.h"
#include "check/ordering.h"
#include "check/peers.h"
#include "check/phases.h"
#include "check/proxies.h"
#include "check/race_report.h"
#include "check/races.h"
#include "check/remote.h"
#include "check/tickets.h"
#include "check/warpgroups.h"
#include "engine/cluster.h"
#include "engine/pages.h"

static size_t fates_bytes(const dw_run *run)
{
    return run->cluster_count * sizeof(const dw_legacy *);
}

static bool supersedes(const dw_diagnosis *better, const dw_diagnosis *one)
{
    /* A read that races with the store meant for it is a race, and only that. */
    if (one->kind == DW_KIND_UNINITIALIZED_READ) {
        return (better->kind == DW_KIND_RACE || better->kind == DW_KIND_ASYNC_RACE) &&
               (better->where == one->where || better->other == one->where);
    }
    /* That a fault can happen goes without saying once it has. */
    const bool predicted = one->kind == DW_KIND_MBARRIER_UNINITIALIZED ||
                           one->kind == DW_KIND_MBARRIER_OVERRUN ||
                           one->kind == DW_KIND_PEER_LIFETIME;
    return predicted && one->suppressible && !better->suppressible &&
           better->kind != DW_KIND_DEADLOCK && better->where == one->where;
}

static bool is_superseded(const dw_diagnoses *all, const dw_diagnosis *one)
{
    const dw_diagnosis *better = all->first;
    while (better != NULL && !supersedes(better, one)) {
        better = better->next;
    }
    return better != NULL;
}

static void end_schedule(dw_run *run, dw_diagnoses *diagnoses)
{
    dw_checker_state *checker = run->listener_state;
    dw_diagnoses_remove_if(diagnoses, is_superseded);
    dw_ordering_forget_run(checker);
    dw_tickets_forget_run(checker);
    for (size_t i = 0; checker->shadows != NULL && i < run->heap.count; i++) {
        dw_shadow_destroy(&checker->shadows[i], run->heap.allocations[i].bytes);
    }
    while (checker->legacies != NULL) {
        dw_legacy *legacy = checker->legacies;
        checker->legacies = legacy->next;
        dw_clock_release(legacy->published);
        free(legacy);
    }
    for (uint32_t i = 0; checker->covers != NULL && i < DW_KNOWN_COVERS; i++) {
        if (checker->covers[i].join != NULL) {
            dw_forget_cover(&checker->covers[i]);
        }
    }
    free(checker->covers);
    free(checker->shadows);
    dw_destroy_table((void *)checker->fates, fates_bytes(run));
    dw_record_pool_destroy(&checker->records);
    free(checker);
    run->listener_state = NULL;
}

static bool begin_schedule(dw_run *run)
{
    dw_checker_state *checker =
        run->cluster_count <= UINT32_MAX ? calloc(1, sizeof *checker) : NULL;
    if (checker == NULL) {
        return false;
    }
    run->listener_state = checker;
    do {
        checker->cluster_levels++;
    } while ((run->cluster_count - 1) >> checker->cluster_levels * DW_DIGIT_BITS != 0);
    checker->shadows = calloc(run->heap.count + 1, sizeof *checker->shadows);
    checker->fates = dw_create_table(fates_bytes(run));
    if (dw_record_pool_create(&checker->records) && checker->shadows != NULL &&
        checker->fates != NULL) {
        return true;
    }
    end_schedule(run, &(dw_diagnoses){0});
    return false;
}

static void begin_cluster(dw_cluster *cluster)
{
    const dw_run *run = cluster->run;
    dw_record_pool *pool = &dw_checker_of(cluster)->records;
    dw_cluster_watch *watch = dw_cluster_take(cluster, sizeof *watch);
    watch->threads = dw_cluster_take(cluster, dw_cluster_threads(run) * sizeof *watch->threads);
    watch->ctas = dw_cluster_take(cluster, run->cluster_ctas * sizeof *watch->ctas);
    watch->seen_in_tidying = dw_cluster_take(
        cluster, (size_t)DW_THREAD_PLANES * dw_cluster_threads(run) * sizeof(uint32_t));
    watch->tracks_execution = run->cluster_ctas > 1;
    watch->shared.supply.pool = pool;
    watch->global.supply.pool = pool;
    watch->global.supply.outlives_cluster = true;
    watch->global.supply.concurrent = run->config.workers > 1 && run->cluster_count > 1;
    cluster->listener_state = watch;
}

static void pause_cluster(dw_cluster *cluster)
{
    if (dw_watch_of(cluster) != NULL) {
        dw_races_settle(cluster);
        dw_finish_race_reports(cluster);
    }
}

/* Without memory for its legacy, a cluster's records are merely kept longer. */
static void leave_legacy(dw_cluster *cluster)
{
    static const dw_legacy nothing;
    dw_checker_state *checker = dw_checker_of(cluster);
    const dw_legacy *own = &dw_watch_of(cluster)->legacy;
    dw_legacy *kept = own->releases > 0 ? malloc(sizeof *kept) : NULL;
    if (kept != NULL) {
        *kept = (dw_legacy){dw_clock_share(own->published), own->releases, checker->legacies};
        checker->legacies = kept;
    }
    /* A signal publishes more than a legacy records. */
    if (cluster->run->config.pes == 0) {
        atomic_store_explicit(&checker->fates[cluster->index], own->releases > 0 ? kept : &nothing,
                              memory_order_release);
    }
    dw_clock_release(own->published);
}

static void end_cluster(dw_cluster *cluster)
{
    dw_cluster_watch *watch = dw_watch_of(cluster);
    if (watch == NULL) {
        return;
    }
    pause_cluster(cluster);
    leave_legacy(cluster);
    dw_ordering_forget_cluster(cluster);
    dw_map_clear(&watch->bulk_stores, NULL);
    for (uint32_t rank = 0; rank < cluster->run->cluster_ctas; rank++) {
        dw_barriers_forget_cta(&watch->ctas[rank]);
        dw_phases_forget_cta(&watch->ctas[rank]);
        dw_shadow_destroy(&watch->ctas[rank].shadow, cluster->run->shared_end);
    }
    for (uint32_t i = 0; i < dw_cluster_threads(cluster->run); i++) {
        dw_view_release(watch->threads[i].view);
    }
    for (uint32_t i = 0; i < DW_KNOWN_JOINS; i++) {
        dw_view_release(watch->joins[i].result);
    }
    for (uint32_t i = 0; i < DW_KNOWN_SCANS; i++) {
        dw_record_release(&watch->global.supply, watch->global.scans[i].chain.record);
    }
    dw_gather_clear(&watch->cluster_barrier);
    dw_view_release(watch->cluster_barrier_passed);
    dw_record_supply_close(&watch->shared.supply);
    dw_record_supply_close(&watch->global.supply);
    cluster->listener_state = NULL;
}

static void complete_copies(const dw_thread *thread, uint32_t copies)
{
    dw_thread_watch_of(thread)->copies = copies;
}

static uint32_t mark(const dw_thread *thread)
{
    dw_watch_of(thread->cluster)->tracks_execution = true;
    return dw_release_now(thread).time;
}

const dw_listener dw_checker = {
    .schedule_begins = begin_schedule,
    .schedule_ended = end_schedule,
    .cluster_begins = begin_cluster,
    .cluster_paused = pause_cluster,
    .cluster_ended = end_cluster,
    .cta_exited = dw_check_cta_exit,
    .access = dw_check_access,
    .fence = dw_order_fence,
    .transfer_issued = dw_check_transfer,
    .copies_completed = complete_copies,
    .proxy_fence = dw_order_proxy_fence,
    .async_access = dw_check_footprint,
    .bulk_groups_completed = dw_order_bulk_groups,
    .wgmma_issued = dw_order_wgmma_issue,
    .wgmma_completed = dw_order_wgmma_completion,
    .remote_issued = dw_check_remote_issue,
    .signal_delivered = dw_check_delivery,
    .remote_fence = dw_order_remote_fence,
    .copy_written = dw_order_copy_write,
    .is_fenced_behind = dw_is_fenced_behind,
    .knows_complete = dw_knows_complete,
    .lanes_met = dw_check_lanes_met,
    .barrier_arrival = dw_check_barrier_arrival,
    .barrier_completed = dw_check_barrier_completion,
    .cluster_arrival = dw_check_cluster_arrival,
    .cluster_barrier_completed = dw_check_cluster_completion,
    .cluster_wait = dw_check_cluster_wait,
    .mbarrier_init = dw_check_mbarrier_init,
    .mbarrier_inval = dw_check_mbarrier_inval,
    .init_fence = dw_check_init_fence,
    .signal = dw_check_signal,
    .phase_completed = dw_check_phase_completion,
    .phase_wait = dw_check_phase_wait,
    .knows_phase = dw_knows_phase,
    .phase_is_reached = dw_phase_is_reached,
    .mark = mark,
    .runs_after = dw_runs_after,
};

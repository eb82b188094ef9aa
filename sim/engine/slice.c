#include "engine/slice.h"

#include "engine/async.h"
#include "engine/cluster.h"
#include "engine/deadlock.h"
#include "engine/faults.h"
#include "engine/meeting.h"
#include "engine/patience.h"
#include "engine/polling.h"
#include "engine/scheduler.h"
#include "engine/stepper.h"
#include "engine/timekeeping.h"

/* Lulls without progress before the cluster counts as stuck. */
enum { QUIET_LULLS = 4 };
enum { NEAR_ATTEMPTS = 2 };

static bool wake_pollers(dw_cluster *cluster)
{
    const bool any = cluster->schedule.parked != NULL;
    dw_wake_list(&cluster->schedule.parked);
    return any;
}

static bool has_progressed(const dw_cluster *cluster)
{
    return cluster->polls.progress != cluster->schedule.progress_at_lull;
}

/* Makes the least change that might let a thread run. False if the cluster is stuck. */
static bool end_lull(dw_cluster *cluster)
{
    dw_schedule_state *schedule = &cluster->schedule;
    if (has_progressed(cluster)) {
        schedule->progress_at_lull = cluster->polls.progress;
        schedule->quiet_lulls = 0;
        cluster->polls.reread_global = false;
    }
    if (dw_complete_loose_meetings(cluster)) {
        return true;
    }
    const uint32_t quiet = schedule->quiet_lulls++;
    if (quiet == 0 && wake_pollers(cluster)) {
        return true;
    }
    if (dw_cluster_start_cta(cluster) || dw_async_land_awaited(cluster)) {
        return true;
    }
    dw_watch_closely(cluster);
    return quiet < QUIET_LULLS && wake_pollers(cluster);
}

/* Returns whether other clusters should have a turn. */
static bool run_fair_round(dw_cluster *cluster)
{
    dw_schedule_state *schedule = &cluster->schedule;
    dw_poll_state *polls = &cluster->polls;
    const bool idle = polls->progress == schedule->progress_at_fair_round;
    const bool needs_others = polls->polled_global || (idle && polls->reread_global);
    (void)dw_complete_loose_meetings(cluster);
    (void)dw_cluster_start_cta(cluster);
    (void)dw_async_land_awaited(cluster);
    (void)wake_pollers(cluster);
    schedule->fair_round_due = false;
    schedule->progress_at_fair_round = polls->progress;
    polls->polled_global = false;
    /* A persistent kernel may run for minutes before any cluster is done. */
    if (cluster->grid != NULL) {
        dw_show_progress(cluster->run, NULL);
    }
    return needs_others;
}

static void run_until_stuck(dw_cluster *cluster)
{
    cluster->schedule.quiet_lulls = 0;
    for (;;) {
        dw_run_ready(cluster);
        if (dw_cluster_is_over(cluster)) {
            return;
        }
        if (cluster->schedule.fair_round_due ? run_fair_round(cluster) : !end_lull(cluster)) {
            return;
        }
    }
}

/* Runs `work` with the cluster's threads and their faults under this pthread's control. */
static void drive(dw_cluster *cluster, void (*work)(dw_cluster *))
{
    jmp_buf escape;
    cluster->escape = &escape;
    dw_fiber_adopt(&cluster->worker);
    if (setjmp(escape) == 0) {
        work(cluster);
        if (cluster->fault.thread != NULL) {
            dw_report_fault(cluster);
        }
    }
    cluster->escape = NULL;
}

void dw_run_slice(dw_cluster *cluster)
{
    while (!dw_cluster_is_over(cluster)) {
        drive(cluster, run_until_stuck);
        if (dw_cluster_is_over(cluster) || cluster->schedule.ready_count > 0 ||
            cluster->polls.reread_global) {
            return;
        }
        /* It reads nothing that another cluster can change. */
        if (!dw_outwait(&cluster, 1) && !cluster->polls.reread_global) {
            dw_report_deadlock(&cluster, 1, 0);
        }
    }
}

bool dw_resume(dw_cluster *cluster)
{
    const uint64_t progress = cluster->polls.progress;
    dw_run_slice(cluster);
    return dw_cluster_is_over(cluster) || cluster->polls.progress != progress ||
           cluster->schedule.ready_count > 0;
}

static void run_until_moves(dw_cluster *cluster)
{
    if (cluster->landing != NULL) {
        dw_async_land_head(cluster->landing);
        if (cluster->landing->head != NULL) {
            dw_offer_landing(cluster, cluster->landing);
        }
    }
    while (dw_cluster_start_cta(cluster)) {
    }
    do {
        dw_run_ready(cluster);
        cluster->schedule.fair_round_due = false;
    } while (!dw_cluster_is_over(cluster) &&
             (cluster->schedule.ready_count > 0 || dw_complete_loose_meetings(cluster)));
}

void dw_settle(dw_cluster *cluster, dw_async_queue *landing)
{
    cluster->landing = landing;
    drive(cluster, run_until_moves);
}

static void unpark(dw_thread *poller)
{
    *poller->parked_link = poller->next;
    if (poller->next != NULL) {
        poller->next->parked_link = poller->parked_link;
    }
    dw_wake(poller);
}

/* Wakes the pollers of a thread's warp, then of its CTA, and on later attempts all. */
static void wake_pollers_near(const dw_thread *thread, uint32_t attempt)
{
    if (attempt >= NEAR_ATTEMPTS) {
        (void)wake_pollers(thread->cluster);
        return;
    }
    for (uint32_t warps = attempt == 0 ? 1U << thread->warp->index : thread->cta->live_warps;
         warps != 0; warps &= warps - 1) {
        const dw_warp *warp = &thread->cta->warps[dw_lowest_bit(warps)];
        for (uint32_t lanes = warp->live; lanes != 0; lanes &= lanes - 1) {
            if (warp->lanes[dw_lowest_bit(lanes)].state == DW_THREAD_PARKED) {
                unpark(&warp->lanes[dw_lowest_bit(lanes)]);
            }
        }
    }
}

/* Runs the favoured thread, and the other pollers whenever it blocks, as its loop may need them. */
static void run_favoured(dw_cluster *cluster)
{
    dw_schedule_state *schedule = &cluster->schedule;
    uint32_t rounds_without_it = 0;
    for (;;) {
        const uint64_t polls = schedule->favoured_polls;
        dw_watch_closely(cluster);
        dw_run_ready(cluster);
        if (dw_cluster_is_over(cluster) || has_progressed(cluster)) {
            return;
        }
        if (schedule->fair_round_due) {
            (void)run_fair_round(cluster);
        } else if (!dw_complete_loose_meetings(cluster)) {
            rounds_without_it = schedule->favoured_polls == polls ? rounds_without_it + 1 : 0;
            if (schedule->favoured->state == DW_THREAD_PARKED ||
                rounds_without_it == NEAR_ATTEMPTS + QUIET_LULLS) {
                return;
            }
            wake_pollers_near(schedule->favoured, rounds_without_it);
        }
    }
}

bool dw_favour_poller(dw_thread *poller, uint64_t steps)
{
    dw_cluster *cluster = poller->cluster;
    dw_schedule_state *schedule = &cluster->schedule;
    unpark(poller);
    schedule->favoured = poller;
    schedule->favoured_until = dw_steps_taken(cluster) + steps;
    drive(cluster, run_favoured);
    schedule->favoured = NULL;
    return poller->state == DW_THREAD_PARKED;
}

bool dw_land_leftovers(dw_cluster *cluster)
{
    const bool any = cluster->in_flight > 0;
    drive(cluster, dw_async_land_all);
    return any;
}

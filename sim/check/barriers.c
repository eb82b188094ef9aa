#include "check/barriers.h"

#include "check/ordering.h"
#include "engine/cluster.h"

/* The warps of one use of a barrier. */
typedef struct generation {
    uint32_t warps;
    uint32_t waiters;

    uint32_t time[DW_MAX_WARPS];
    dw_where where[DW_MAX_WARPS];
} generation;

typedef struct dw_barrier_watch {
    dw_gather gather;
    generation last;
    generation current;
    generation alone; /* all uses by one warp since the last by several */
    bool is_alone;

} barrier_watch;

/* Gives lanes a view that covers their own. With one time too, their accesses share records. */
static void adopt(dw_thread_watch *first, uint32_t lanes, dw_view *met, uint32_t now)
{
    dw_view *old = NULL;
    uint32_t old_shares = 0;
    for (; lanes != 0; lanes &= lanes - 1) {
        dw_thread_watch *lane = &first[dw_lowest_bit(lanes)];
        if (lane->view != old) {
            dw_view_release_shares(old, old_shares);
            old = lane->view;
            old_shares = 0;
        }
        old_shares++;
        lane->view = dw_view_share(met);
        lane->released_at = now;
    }
    dw_view_release_shares(old, old_shares);
}

void dw_check_lanes_met(const dw_warp *warp, uint32_t lanes, bool orders_memory)
{
    dw_cluster *cluster = warp->cta->cluster;
    if (!orders_memory && !dw_watch_of(cluster)->tracks_execution) {
        return;
    }
    const dw_flow flow = orders_memory ? DW_FLOW_MEMORY : DW_FLOW_EXECUTION;
    if (lanes == DW_FULL_MASK && warp->live == DW_FULL_MASK && dw_meet_as_one(warp, flow)) {
        return;
    }
    dw_gather gather = {0};
    dw_gather_lanes(&gather, warp, lanes, flow);
    dw_view *met = dw_gather_snapshot(cluster, &gather);
    dw_gather_clear(&gather);
    dw_thread_watch *first = dw_thread_watch_of(warp->lanes);
    if (orders_memory) {
        adopt(first, lanes & warp->live, met, dw_watch_of(cluster)->now);
    }
    for (lanes &= warp->live; !orders_memory && lanes != 0; lanes &= lanes - 1) {
        dw_view_join(cluster, &first[dw_lowest_bit(lanes)].view, met, DW_FLOW_EXECUTION);
    }
    dw_view_release(met);
}

static bool warp_runs_after(const dw_warp *warp, const dw_warp *other, uint32_t time)
{
    const uint32_t existing = dw_lanes_of_warp(warp->cta->cluster->run->cta_threads, warp->index);
    for (uint32_t lanes = existing; lanes != 0; lanes &= lanes - 1) {
        if (dw_runs_after(&warp->lanes[dw_lowest_bit(lanes)], other->lanes, time)) {
            return true;
        }
    }
    return false;
}

/* A warp that could have come before the last use completed could have been part of it. */
static void check_membership(const dw_thread *first_lane, uint32_t id, const generation *last)
{
    const dw_warp *warp = first_lane->warp;
    if ((last->waiters >> warp->index & 1) != 0) {
        return;
    }
    for (uint32_t others = last->warps; others != 0; others &= others - 1) {
        const uint32_t other = dw_lowest_bit(others);
        if (other != warp->index &&
            !warp_runs_after(warp, &warp->cta->warps[other], last->time[other])) {
            dw_diagnosis *diagnosis =
                dw_blame_once(dw_actor_of(first_lane), last->where[other], DW_KIND_BARRIER_RACE,
                              "which warps meet at barrier %u depends on timing", id);
            dw_detail(diagnosis,
                      "its last use was by %s, and nothing keeps warp %u from arriving during it",
                      dw_name_bits("warp", last->warps).phrase.text, warp->index);
            dw_note(diagnosis, last->where[other],
                    "warp %u arrived here, and could have come later", other);
            return;
        }
    }
}

static void add_warp(generation *use, const dw_thread *first_lane)
{
    const uint32_t index = first_lane->warp->index;
    use->warps |= 1U << index;
    use->time[index] = dw_watch_of(first_lane->cluster)->now;
    use->where[index] = first_lane->where;
}

void dw_check_barrier_arrival(const dw_thread *first_lane, uint32_t id, uint32_t threads)
{
    dw_cluster *cluster = first_lane->cluster;
    barrier_watch **slot = &dw_cta_watch_of(first_lane->cta)->barriers[id];
    if (*slot == NULL) {
        *slot = dw_cluster_take(cluster, sizeof **slot);
    }
    barrier_watch *barrier = *slot;
    dw_watch_of(cluster)->tracks_execution |= threads != 0;
    check_membership(first_lane, id, &barrier->last);
    /* Uses by one warp complete as they begin, so they cannot mix with each other. */
    if (threads != DW_WARP_SIZE) {
        check_membership(first_lane, id, &barrier->alone);
    }

    const dw_warp *warp = first_lane->warp;
    dw_gather_lanes(&barrier->gather, warp, DW_FULL_MASK, DW_FLOW_MEMORY);
    barrier->is_alone = threads == DW_WARP_SIZE;
    add_warp(&barrier->current, first_lane);
    if (barrier->is_alone) {
        add_warp(&barrier->alone, first_lane);
    }
}

static void gather_exited_warps(dw_gather *gather, const dw_cta *cta)
{
    for (uint32_t index = 0; index < cta->cluster->run->cta_warps; index++) {
        if (cta->warps[index].live == 0) {
            dw_gather_lanes(gather, &cta->warps[index], DW_FULL_MASK, DW_FLOW_MEMORY);
        }
    }
}

void dw_check_barrier_completion(const dw_cta *cta, uint32_t id, const uint32_t *waiting_lanes,
                                 bool counted)
{
    barrier_watch *barrier = dw_cta_watch_of(cta)->barriers[id];
    if (!counted) {
        gather_exited_warps(&barrier->gather, cta);
    }
    dw_view *met = dw_gather_snapshot(cta->cluster, &barrier->gather);
    dw_gather_clear(&barrier->gather);
    generation *done = &barrier->current;
    const uint32_t now = dw_watch_of(cta->cluster)->now;
    for (uint32_t warps = done->warps; warps != 0; warps &= warps - 1) {
        const uint32_t index = dw_lowest_bit(warps);
        dw_thread_watch *first = dw_thread_watch_of(cta->warps[index].lanes);
        done->waiters |= (uint32_t)(waiting_lanes[index] != 0) << index;
        adopt(first, waiting_lanes[index], met, now);
    }
    dw_view_release(met);
    if (!barrier->is_alone) {
        barrier->last = *done;
        barrier->alone.warps = 0;
    }
    done->warps = done->waiters = 0;
}

void dw_check_cluster_arrival(const dw_warp *warp, uint32_t relaxed_lanes)
{
    dw_gather *gather = &dw_watch_of(warp->cta->cluster)->cluster_barrier;
    dw_cta_watch_of(warp->cta)->cluster_arrivals |= 1U << warp->index;
    dw_gather_lanes(gather, warp, ~relaxed_lanes, DW_FLOW_MEMORY);
    dw_gather_lanes(gather, warp, relaxed_lanes, DW_FLOW_EXECUTION);
    const dw_reach reach =
        warp->cta->cluster->run->cluster_ctas > 1 ? DW_REACH_CLUSTER : DW_REACH_CTA;
    for (uint32_t lanes = relaxed_lanes; lanes != 0; lanes &= lanes - 1) {
        const dw_thread *lane = &warp->lanes[dw_lowest_bit(lanes)];
        dw_gather_moment(gather, lane, dw_fenced_moment(lane, reach), DW_FLOW_MEMORY);
    }
}

void dw_check_cluster_completion(dw_cluster *cluster)
{
    dw_cluster_watch *watch = dw_watch_of(cluster);
    for (uint32_t rank = 0; rank < cluster->run->cluster_ctas; rank++) {
        for (uint32_t index = 0; index < cluster->run->cta_warps; index++) {
            /* A warp that arrived and then left may have done more in between. */
            const dw_warp *warp = &cluster->ctas[rank].warps[index];
            if (warp->live == 0 && (watch->ctas[rank].cluster_arrivals >> index & 1) == 0) {
                dw_gather_lanes(&watch->cluster_barrier, warp, DW_FULL_MASK, DW_FLOW_MEMORY);
            }
        }
        watch->ctas[rank].cluster_arrivals = 0;
    }
    dw_view_assign(&watch->cluster_barrier_passed, NULL);
    watch->cluster_barrier_passed = dw_gather_snapshot(cluster, &watch->cluster_barrier);
    dw_gather_clear(&watch->cluster_barrier);
}

void dw_check_cluster_wait(const dw_thread *thread)
{
    dw_order_observe(thread, dw_watch_of(thread->cluster)->cluster_barrier_passed, DW_REACH_CLUSTER,
                     true);
}

void dw_barriers_forget_cta(dw_cta_watch *cta)
{
    for (uint32_t id = 0; id < DW_CTA_BARRIERS; id++) {
        if (cta->barriers[id] != NULL) {
            dw_gather_clear(&cta->barriers[id]->gather);
        }
    }
}

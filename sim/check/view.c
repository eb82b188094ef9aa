#include "check/view.h"

#include <stdlib.h>
#include <string.h>

#include "check/state.h"
#include "engine/cluster.h"
#include "engine/random.h"

static void forget(dw_knowledge *knows)
{
    dw_clock_release(knows->executed);
    dw_clock_release(knows->memory);
    dw_clock_release(knows->strict);
    dw_clock_release(knows->foreign);
    dw_clock_release(knows->fenced);
    dw_clock_release(knows->foreign_fenced);
    dw_clock_release(knows->settled);
    dw_clock_release(knows->loaded);
    *knows = (dw_knowledge){0};
}

static dw_knowledge share(const dw_knowledge *knows)
{
    return (dw_knowledge){dw_clock_share(knows->executed), dw_clock_share(knows->memory),
                          dw_clock_share(knows->strict),   dw_clock_share(knows->foreign),
                          dw_clock_share(knows->fenced),   dw_clock_share(knows->foreign_fenced),
                          dw_clock_share(knows->settled),  dw_clock_share(knows->loaded)};
}

static void learn(dw_cluster *cluster, dw_knowledge *into, const dw_knowledge *from, dw_flow flow)
{
    /* Until an idiom or a relaxed operation parts them, these are one clock, and are kept so. */
    const bool runs_as_one = flow != DW_FLOW_EXECUTION && into->executed == into->memory &&
                             from->executed == from->memory;
    if (!runs_as_one) {
        dw_clock_join(cluster, &into->executed, from->executed, DW_LOCAL_LEVELS);
    }
    if (flow == DW_FLOW_EXECUTION) {
        return;
    }
    const bool as_one = into->strict == into->memory && from->strict == from->memory;
    dw_clock_join(cluster, &into->memory, from->memory, DW_LOCAL_LEVELS);
    if (runs_as_one) {
        dw_clock_release(into->executed);
        into->executed = dw_clock_share(into->memory);
    }
    dw_clock_join_parts(cluster, &into->fenced, from->fenced);
    if (from->foreign != NULL) {
        dw_clock_join(cluster, &into->foreign, from->foreign, dw_foreign_levels(cluster));
        dw_clock_join(cluster, &into->foreign_fenced, from->foreign_fenced,
                      dw_foreign_levels(cluster));
    }
    if (from->settled != NULL || from->loaded != NULL) {
        dw_clock_join(cluster, &into->settled, from->settled, dw_foreign_levels(cluster));
        dw_clock_join(cluster, &into->loaded, from->loaded, dw_foreign_levels(cluster));
    }
    if (flow == DW_FLOW_MEMORY && as_one) {
        dw_clock_release(into->strict);
        into->strict = dw_clock_share(into->memory);
    } else if (flow == DW_FLOW_MEMORY) {
        dw_clock_join(cluster, &into->strict, from->strict, DW_LOCAL_LEVELS);
    }
}

/* Takes over the knowledge. */
static dw_view *create_view(dw_cluster *cluster, dw_knowledge knows)
{
    dw_view *view = malloc(sizeof *view);
    if (view == NULL) {
        forget(&knows);
        dw_cluster_out_of_memory(cluster);
    }
    *view = (dw_view){knows, ++dw_watch_of(cluster)->views, 1};
    return view;
}

void dw_view_release_shares(dw_view *view, uint32_t shares)
{
    if (view == NULL) {
        return;
    }
    view->owners -= shares;
    if (view->owners == 0) {
        forget(&view->knows);
        free(view);
    }
}

void dw_view_assign(dw_view **slot, dw_view *view)
{
    dw_view *old = *slot;
    *slot = dw_view_share(view);
    dw_view_release(old);
}

static bool is_twin(const dw_knowledge *a, const dw_knowledge *b)
{
    return a->foreign == b->foreign && a->foreign_fenced == b->foreign_fenced &&
           a->settled == b->settled && a->loaded == b->loaded &&
           dw_clock_is_twin(a->executed, b->executed) && dw_clock_is_twin(a->memory, b->memory) &&
           dw_clock_is_twin(a->strict, b->strict) && dw_clock_is_twin(a->fenced, b->fenced);
}

/* A recent join with the same view that came to the same, or NULL. */
static dw_view *find_twin(const dw_cluster_watch *watch, uint64_t from_key,
                          const dw_knowledge *knows)
{
    for (const dw_known_join *each = watch->joins; each < watch->joins + DW_KNOWN_JOINS; each++) {
        if (each->from_key == from_key && each->result != NULL &&
            is_twin(&each->result->knows, knows)) {
            return each->result;
        }
    }
    return NULL;
}

static uint64_t key_of(const dw_view *from, dw_flow flow)
{
    return from->serial * 4 + flow;
}

/* Reuses a view that equals the join, so that threads come to share again. */
static dw_view *joined_view(dw_cluster *cluster, dw_view *own, const dw_view *from, dw_flow flow)
{
    dw_knowledge knows = share(dw_knowledge_of(own));
    learn(cluster, &knows, &from->knows, flow);
    const bool is_from = memcmp(&knows, &from->knows, sizeof knows) == 0;
    if (is_from || memcmp(&knows, dw_knowledge_of(own), sizeof knows) == 0) {
        forget(&knows);
        return dw_view_share(is_from ? (dw_view *)from : own);
    }
    dw_view *twin = find_twin(dw_watch_of(cluster), key_of(from, flow), &knows);
    if (twin != NULL) {
        forget(&knows);
        return dw_view_share(twin);
    }
    return create_view(cluster, knows);
}

void dw_view_join(dw_cluster *cluster, dw_view **into, const dw_view *from, dw_flow flow)
{
    if (from == NULL || from == *into) {
        return;
    }
    const uint64_t own_serial = *into != NULL ? (*into)->serial : 0;
    const uint64_t from_key = key_of(from, flow);
    dw_known_join *known =
        &dw_watch_of(cluster)->joins[(own_serial * 61 + from_key) % DW_KNOWN_JOINS];
    if (known->own_serial != own_serial || known->from_key != from_key) {
        dw_view *result = joined_view(cluster, *into, from, flow);
        dw_view_release(known->result);
        *known = (dw_known_join){own_serial, from_key, result};
    }
    dw_view_assign(into, known->result);
}

void dw_gather_view(dw_cluster *cluster, dw_gather *gather, const dw_view *view, dw_flow flow)
{
    if (view != NULL && (view->serial != gather->last_serial || flow > gather->last_flow)) {
        learn(cluster, &gather->knows, &view->knows, flow);
        gather->last_serial = view->serial;
        gather->last_flow = flow;
    }
}

static void raise_memory(dw_cluster *cluster, dw_knowledge *knows, uint32_t actor, uint32_t lanes,
                         uint32_t time, dw_flow flow)
{
    if (flow == DW_FLOW_EXECUTION) {
        return;
    }
    if (flow == DW_FLOW_MEMORY && knows->strict == knows->memory) {
        dw_clock_release(knows->strict);
        knows->strict = NULL;
        dw_clock_raise(cluster, &knows->memory, actor, lanes, time);
        knows->strict = dw_clock_share(knows->memory);
        return;
    }
    dw_clock_raise(cluster, &knows->memory, actor, lanes, time);
    if (flow == DW_FLOW_MEMORY) {
        dw_clock_raise(cluster, &knows->strict, actor, lanes, time);
    }
}

static void raise_lanes(dw_cluster *cluster, dw_knowledge *knows, uint32_t actor, uint32_t lanes,
                        uint32_t time, dw_flow flow)
{
    const bool tracks_execution = dw_watch_of(cluster)->tracks_execution;
    if (tracks_execution && flow != DW_FLOW_EXECUTION && knows->executed == knows->memory) {
        dw_clock_release(knows->executed);
        knows->executed = NULL;
        raise_memory(cluster, knows, actor, lanes, time, flow);
        knows->executed = dw_clock_share(knows->memory);
        return;
    }
    /* Nobody asks whether a copy has merely executed. */
    if (tracks_execution && (actor & ~(DW_COPY_ACTORS - 1U)) != DW_COPY_ACTORS) {
        dw_clock_raise(cluster, &knows->executed, actor, lanes, time);
    }
    raise_memory(cluster, knows, actor, lanes, time, flow);
}

void dw_gather_time(dw_cluster *cluster, dw_gather *gather, uint32_t actor, uint32_t time,
                    dw_flow flow)
{
    raise_lanes(cluster, &gather->knows, actor, 1U << actor % DW_WARP_SIZE, time, flow);
}

static void gather_history(dw_gather *gather, const dw_thread *thread, const dw_view *view,
                           uint32_t copies, dw_flow flow)
{
    dw_gather_view(thread->cluster, gather, view, flow);
    if (copies > 0) {
        dw_gather_time(thread->cluster, gather, DW_COPY_ACTORS + dw_actor_id(thread), copies, flow);
    }
}

void dw_gather_moment(dw_gather *gather, const dw_thread *thread, dw_moment moment, dw_flow flow)
{
    if (moment.time > 0) {
        gather_history(gather, thread, moment.view, moment.copies, flow);
        dw_gather_time(thread->cluster, gather, dw_actor_id(thread), moment.time, flow);
    }
}

static uint32_t tick(const dw_thread *thread)
{
    dw_cluster_watch *watch = dw_watch_of(thread->cluster);
    if (watch->now == UINT32_MAX - 1) {
        dw_fail(thread, DW_KIND_LIMIT,
                "a cluster has synchronized more often than the checker can count; use --no-check");
    }
    watch->recent_releases[++watch->now % DW_RECENT_RELEASES] = thread->where;
    return watch->now;
}

void dw_gather_lanes(dw_gather *gather, const dw_warp *warp, uint32_t lanes, dw_flow flow)
{
    dw_cluster *cluster = warp->cta->cluster;
    const uint32_t existing = dw_lanes_of_warp(cluster->run->cta_threads, warp->index);
    if ((lanes & existing) == 0) {
        return;
    }
    const uint32_t live = lanes & warp->live;
    const uint32_t time = tick(&warp->lanes[dw_lowest_bit(live != 0 ? live : lanes)]);
    dw_thread_watch *first = dw_thread_watch_of(warp->lanes);
    const dw_view *added = NULL;
    for (uint32_t rest = lanes & existing; rest != 0; rest &= rest - 1) {
        dw_thread_watch *lane = &first[dw_lowest_bit(rest)];
        lane->released_at = time;
        if (lane->copies > 0 || lane->view != added) {
            gather_history(gather, &warp->lanes[dw_lowest_bit(rest)], lane->view, lane->copies,
                           flow);
            added = lane->view;
        }
    }
    raise_lanes(cluster, &gather->knows, dw_actor_id(warp->lanes), lanes | ~existing, time, flow);
}

bool dw_meet_as_one(const dw_warp *warp, dw_flow flow)
{
    dw_cluster *cluster = warp->cta->cluster;
    dw_thread_watch *lanes = dw_thread_watch_of(warp->lanes);
    dw_view *view = lanes->view;
    uintptr_t differences = 0;
    uint32_t copies = 0;
#pragma GCC unroll 8
    for (size_t lane = 0; lane < DW_WARP_SIZE; lane++) {
        differences |= (uintptr_t)lanes[lane].view ^ (uintptr_t)view;
        copies |= lanes[lane].copies;
    }
    if (view == NULL || differences != 0 || (copies != 0 && flow != DW_FLOW_EXECUTION)) {
        return false;
    }
    const uint32_t time = tick(warp->lanes);
    if (view->owners > DW_WARP_SIZE) {
        view = create_view(cluster, share(&view->knows));
        view->owners = DW_WARP_SIZE;
        lanes->view->owners -= DW_WARP_SIZE;
    }
#pragma GCC unroll 8
    for (size_t lane = 0; lane < DW_WARP_SIZE; lane++) {
        lanes[lane].view = view;
        lanes[lane].released_at = time;
    }
    view->serial = ++dw_watch_of(cluster)->views;
    raise_lanes(cluster, &view->knows, dw_actor_id(warp->lanes), DW_FULL_MASK, time, flow);
    return true;
}

dw_view *dw_gather_snapshot(dw_cluster *cluster, const dw_gather *gather)
{
    return create_view(cluster, share(&gather->knows));
}

void dw_gather_hand_out(const dw_gather *gather, const dw_warp *warp, uint32_t lanes)
{
    dw_cluster *cluster = warp->cta->cluster;
    dw_view *view = dw_gather_snapshot(cluster, gather);
    dw_thread_watch *first = dw_thread_watch_of(warp->lanes);
    for (; lanes != 0; lanes &= lanes - 1) {
        dw_view_join(cluster, &first[dw_lowest_bit(lanes)].view, view, DW_FLOW_MEMORY);
    }
    dw_view_release(view);
}

void dw_gather_clear(dw_gather *gather)
{
    forget(&gather->knows);
    *gather = (dw_gather){0};
}

dw_moment dw_release_now(const dw_thread *thread)
{
    dw_thread_watch *own = dw_thread_watch_of(thread);
    own->released_at = tick(thread);
    return (dw_moment){own->view, own->released_at, own->copies};
}

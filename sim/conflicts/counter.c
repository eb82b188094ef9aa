#include "conflicts/counter.h"

#include <stdlib.h>

#include "conflicts/requests.h"
#include "conflicts/table.h"
#include "engine/events.h"

/* One instruction in one warp. */
typedef struct stream {
    struct stream *next;        /* of its cluster */
    struct stream *next_active; /* of its warp, since that last met */
    bool active;
    dw_bank_site site;
    dw_requests requests;
} stream;

typedef struct cluster_count {
    dw_memo index;
    stream *streams;
    bool had_turn;
    stream *active[]; /* for each warp */
} cluster_count;

static dw_bank_count *count_of(const dw_run *run)
{
    return run->observer_state[DW_OBSERVER_BANKS];
}

/* NULL where nothing is counted. */
static cluster_count *cluster_count_of(const dw_cluster *cluster)
{
    return cluster->observer_state[DW_OBSERVER_BANKS];
}

static uint32_t place_in_cluster(const dw_warp *warp)
{
    return warp->cta->rank * warp->cta->cluster->run->cta_warps + warp->index;
}

static void forget(dw_bank_count *count)
{
    dw_memo_clear(&count->index);
    count->sites = NULL;
}

static bool schedule_begins(dw_run *run)
{
    if (!run->muted) {
        forget(count_of(run));
    }
    return true;
}

static void cluster_begins(dw_cluster *cluster)
{
    const dw_run *run = cluster->run;
    if (!run->muted) {
        const size_t warps = (size_t)run->cluster_ctas * run->cta_warps;
        cluster_count *own = calloc(1, sizeof *own + warps * sizeof(stream *));
        cluster->observer_state[DW_OBSERVER_BANKS] = own;
        count_of(run)->incomplete |= own == NULL;
    }
}

static stream *stream_at(cluster_count *own, const dw_warp *warp, const dw_bank_site *site)
{
    const uint32_t place = place_in_cluster(warp);
    stream *found = dw_memo_at(
        &own->index, dw_hash_access(dw_hash_number(site->where, place), site), sizeof *found);
    if (found != NULL && found->site.bytes == 0) {
        *found = (stream){.next = own->streams, .site = *site};
        own->streams = found;
    }
    if (found != NULL && !found->active) {
        found->active = true;
        found->next_active = own->active[place];
        own->active[place] = found;
    }
    return found;
}

/* Any other copy becomes instructions that only the GPU's compiler knows. */
static bool is_one_instruction(const dw_place *place)
{
    return place->bytes <= DW_WIDEST_BANK_ACCESS && (place->bytes & (place->bytes - 1)) == 0 &&
           dw_shared_offset(place) % place->bytes == 0;
}

static void lane_access(const dw_thread *thread, const dw_place *place, dw_bank_operation operation)
{
    cluster_count *own = cluster_count_of(thread->cluster);
    if (own == NULL || place->cta != thread->cta || !is_one_instruction(place)) {
        return;
    }
    const dw_bank_site site = {thread->where, operation, (uint32_t)place->bytes};
    stream *joined = stream_at(own, thread->warp, &site);
    if (joined == NULL) {
        count_of(thread->cluster->run)->incomplete = true;
        return;
    }
    dw_requests_join(&joined->requests, &site, thread->lane, dw_shared_offset(place),
                     thread->warp->live);
}

static void meet(const dw_warp *warp, uint32_t lanes)
{
    cluster_count *own = cluster_count_of(warp->cta->cluster);
    if (own == NULL) {
        return;
    }
    stream **active = &own->active[place_in_cluster(warp)];
    if ((warp->live & ~lanes) != 0) {
        for (stream *each = *active; each != NULL; each = each->next_active) {
            dw_requests_align(&each->requests, lanes);
        }
        return;
    }
    for (; *active != NULL; *active = (*active)->next_active) {
        dw_requests_close(&(*active)->requests);
        (*active)->active = false;
    }
}

static void lanes_met(const dw_warp *warp, uint32_t lanes, bool orders_memory)
{
    (void)orders_memory;
    meet(warp, lanes);
}

static void barrier_arrival(const dw_thread *first_lane, uint32_t id, uint32_t threads)
{
    (void)id;
    (void)threads;
    meet(first_lane->warp, DW_FULL_MASK);
}

static void cluster_arrival(const dw_warp *warp, uint32_t relaxed_lanes)
{
    (void)relaxed_lanes;
    meet(warp, DW_FULL_MASK);
}

static void cluster_paused(dw_cluster *cluster)
{
    if (cluster_count_of(cluster) != NULL) {
        cluster_count_of(cluster)->had_turn = true;
    }
}

static void add_stream(dw_bank_count *count, stream *ended)
{
    dw_requests_close(&ended->requests);
    dw_site_tally *sum =
        dw_memo_at(&count->index, dw_hash_access(ended->site.where, &ended->site), sizeof *sum);
    if (sum == NULL) {
        count->incomplete = true;
        return;
    }
    if (sum->site.bytes == 0) {
        *sum = (dw_site_tally){.next = count->sites, .site = ended->site};
        count->sites = sum;
    }
    dw_bank_tally_add(&sum->tally, &ended->requests.tally);
}

static void cluster_ended(dw_cluster *cluster)
{
    cluster_count *own = cluster_count_of(cluster);
    if (own == NULL) {
        return;
    }
    for (stream *each = own->streams; each != NULL; each = each->next) {
        if (own->had_turn) {
            add_stream(count_of(cluster->run), each);
        }
        dw_requests_release(&each->requests);
    }
    dw_memo_clear(&own->index);
    free(own);
    cluster->observer_state[DW_OBSERVER_BANKS] = NULL;
}

void dw_count_banks(dw_run *run, dw_bank_count *count)
{
    static const dw_listener counter = {.schedule_begins = schedule_begins,
                                        .cluster_begins = cluster_begins,
                                        .cluster_paused = cluster_paused,
                                        .cluster_ended = cluster_ended,
                                        .lanes_met = lanes_met,
                                        .barrier_arrival = barrier_arrival,
                                        .cluster_arrival = cluster_arrival,
                                        .lane_access = lane_access};
    dw_add_observer(run, DW_OBSERVER_BANKS, &counter, count);
}

void dw_hand_in_banks(const dw_run *run)
{
    dw_bank_count *count = count_of(run);
    if (count != NULL) {
        dw_tabulate_banks(run->kernel, count->sites, count->incomplete);
        forget(count);
    }
}

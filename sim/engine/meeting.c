#include "engine/meeting.h"

#include "engine/blame.h"
#include "engine/callers.h"
#include "engine/cluster.h"
#include "engine/events.h"
#include "engine/scheduler.h"

static dw_phrase meeting_problem(const dw_thread *waiter)
{
    const dw_meeting *meeting = waiter->wait.object;
    const dw_subject missing =
        dw_name_bits("lane", meeting->mask & waiter->warp->live & ~meeting->arrived);
    return dw_phrase_of("%s of warp %u never %s this `%s`", missing.phrase.text,
                        waiter->warp->index, dw_verb(&missing, "joins", "join"),
                        meeting->collective->name);
}

static void explain_meeting(dw_diagnosis *diagnosis, const dw_thread *waiter, bool leading)
{
    const dw_meeting *meeting = waiter->wait.object;
    dw_detail(diagnosis, "mask: 0x%08x; arrived: 0x%08x", meeting->mask, meeting->arrived);
    if (leading) {
        dw_help(diagnosis,
                "each live lane in the mask must make the same call, with the same mask");
    }
}

/* As when one lane polls for its warp, and the others wait for it. */
static bool lane_is_held_up(const dw_thread *waiter)
{
    const dw_meeting *meeting = waiter->wait.object;
    const uint32_t missing = meeting->mask & waiter->warp->live & ~meeting->arrived;
    return waiter->warp->lanes[dw_lowest_bit(missing)].wait.kind != waiter->wait.kind;
}

static const dw_wait_kind waits_for_lanes = {.rank = 0,
                                             .problem = meeting_problem,
                                             .explain = explain_meeting,
                                             .is_consequence = lane_is_held_up,
                                             .awaits = DW_AWAITS_LANES};

__attribute__((cold, noinline)) static _Noreturn void diverge(const dw_thread *self,
                                                              const dw_collective *collective,
                                                              const dw_meeting *other,
                                                              dw_parting parting)
{
    const dw_subject others = dw_name_bits("lane", other->arrived);
    dw_diagnosis *diagnosis = dw_blame((dw_actor){self, parting.second}, DW_KIND_DIVERGENCE,
                                       "the lanes of warp %u do not execute this `%s` together",
                                       self->warp->index, collective->name);
    dw_note(diagnosis, parting.first, "%s %s in `%s` here%s", others.phrase.text,
            dw_verb(&others, "waits", "wait"), other->collective->name,
            parting.first == parting.second ? ", with other operands" : "");
    dw_cluster_abort(self->cluster);
}

__attribute__((noinline)) static dw_meeting *open_meeting(dw_thread *self, dw_meeting wanted)
{
    dw_cluster *cluster = self->cluster;
    dw_meeting *meeting = cluster->spare_meetings;
    if (meeting != NULL) {
        cluster->spare_meetings = meeting->next;
    } else {
        meeting = dw_cluster_take(cluster, sizeof *meeting);
    }
    *meeting = wanted;
    meeting->next = self->warp->meetings;
    self->warp->meetings = meeting;
    cluster->loose_meetings += wanted.collective->loose;
    return meeting;
}

__attribute__((noinline)) static void complete(dw_warp *warp, dw_meeting *meeting)
{
    dw_meeting **link = &warp->meetings;
    while (*link != meeting) {
        link = &(*link)->next;
    }
    *link = meeting->next;
    meeting->collective->complete(warp, meeting);

    dw_cluster *cluster = warp->cta->cluster;
    cluster->loose_meetings -= meeting->collective->loose;
    meeting->next = cluster->spare_meetings;
    cluster->spare_meetings = meeting;
}

static bool is_full(const dw_warp *warp, const dw_meeting *meeting)
{
    return meeting->arrived == (meeting->mask & warp->live);
}

__attribute__((noinline)) static void complete_and_wait(dw_thread *self, dw_meeting *meeting)
{
    complete(self->warp, meeting);
    dw_suspend(self);
}

static inline void join(dw_thread *self, dw_meeting *meeting, void *operands)
{
    meeting->arrived |= 1U << self->lane;
    self->operands = operands;
    self->effects++;
    self->state = DW_THREAD_BLOCKED;
    self->wait = (dw_wait){&waits_for_lanes, meeting, 0};
    if (is_full(self->warp, meeting)) {
        complete_and_wait(self, meeting);
    } else {
        dw_suspend(self);
    }
}

static inline bool is_for(const dw_meeting *meeting, const dw_collective *collective,
                          uint64_t qualifiers, uint32_t mask)
{
    return meeting->collective == collective && meeting->qualifiers == qualifiers &&
           meeting->mask == mask;
}

__attribute__((noinline)) static void find_and_join(dw_thread *self,
                                                    const dw_collective *collective,
                                                    uint64_t qualifiers, uint32_t mask,
                                                    uint64_t aligned, void *operands)
{
    dw_warp *warp = self->warp;
    dw_meeting *meeting = warp->meetings;
    for (; meeting != NULL && !is_for(meeting, collective, qualifiers, mask);
         meeting = meeting->next) {
        if (aligned != 0 && meeting->aligned != 0) {
            diverge(self, collective, meeting, (dw_parting){meeting->where, self->where});
        }
    }
    if (meeting == NULL) {
        meeting = open_meeting(
            self, (dw_meeting){collective, qualifiers, mask, 0, aligned, self->where, NULL});
    } else if (aligned != meeting->aligned) {
        const dw_parting parting = dw_where_threads_parted(dw_first_lane(warp, meeting), self);
        if (parting.first != DW_NOWHERE) {
            diverge(self, collective, meeting, parting);
        }
    }
    join(self, meeting, operands);
}

/* All lanes but the first find the newest meeting to be theirs. Every call here is a tail call. */
void dw_meet(dw_thread *self, const dw_collective *collective, uint64_t qualifiers, uint32_t mask,
             uint64_t aligned, void *operands)
{
    dw_meeting *newest = self->warp->meetings;
    if (newest != NULL && is_for(newest, collective, qualifiers, mask) &&
        newest->aligned == aligned) {
        join(self, newest, operands);
    } else {
        find_and_join(self, collective, qualifiers, mask, aligned, operands);
    }
}

void dw_part(dw_warp *warp, const dw_meeting *meeting, bool orders_memory)
{
    if (!meeting->collective->loose) {
        DW_ANNOUNCE(warp->cta->cluster, lanes_met, warp, meeting->mask, orders_memory);
    }
    dw_wake_lanes(warp, meeting->arrived);
}

void dw_meetings_after_exit(dw_warp *warp)
{
    dw_meeting *meeting = warp->meetings;
    while (meeting != NULL) {
        dw_meeting *next = meeting->next;
        if (is_full(warp, meeting)) {
            complete(warp, meeting);
        }
        meeting = next;
    }
}

static uint32_t line_of(const dw_meeting *meeting)
{
    return dw_site_of(meeting->where)->line;
}

/* The one earliest in the source, whose lanes may then catch up with the others as on a GPU. */
static dw_meeting *first_loose_meeting(const dw_warp *warp)
{
    dw_meeting *first = NULL;
    for (dw_meeting *meeting = warp->meetings; meeting != NULL; meeting = meeting->next) {
        if (meeting->collective->loose && (first == NULL || line_of(meeting) < line_of(first))) {
            first = meeting;
        }
    }
    return first;
}

bool dw_complete_loose_meetings(dw_cluster *cluster)
{
    if (cluster->loose_meetings == 0) {
        return false;
    }
    for (uint32_t rank = 0; rank < cluster->run->cluster_ctas; rank++) {
        for (uint32_t index = 0; index < cluster->run->cta_warps; index++) {
            dw_warp *warp = &cluster->ctas[rank].warps[index];
            dw_meeting *meeting = first_loose_meeting(warp);
            if (meeting != NULL) {
                complete(warp, meeting);
            }
        }
    }
    return true;
}

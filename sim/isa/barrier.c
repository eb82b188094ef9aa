/* The barriers of a CTA. PTX ISA: bar, barrier.
 *
 * The live lanes of a warp meet first, and the warp then arrives as 32 threads. Measured on an
 * H200: exited warps release only a barrier that has no count. */
#include <drywarp/barrier.h>

#include "engine/meeting.h"
#include "isa/instruction.h"
#include "isa/state.h"

/* A lane's operands are packed into its `scalar`, which a reduction's result then replaces. */
enum { CALL_PREDICATE = 1, CALL_FORM_SHIFT = 1, CALL_FORM_MASK = 7, CALL_THREADS_SHIFT = 4 };

typedef struct barrier_call {
    dw_barrier_form form;
    uint32_t threads;
} barrier_call;

static uint32_t pack(barrier_call call)
{
    return call.threads << CALL_THREADS_SHIFT | (uint32_t)call.form << CALL_FORM_SHIFT;
}

static barrier_call call_of(const dw_thread *lane)
{
    return (barrier_call){(dw_barrier_form)(lane->scalar >> CALL_FORM_SHIFT & CALL_FORM_MASK),
                          lane->scalar >> CALL_THREADS_SHIFT};
}

/* One use of a barrier, from its first arrival to its completion. */
typedef struct dw_cta_barrier {
    uint32_t id;
    uint32_t arrived; /* a bit for each warp */
    uint32_t threads;
    dw_barrier_form form;
    dw_actor first;
    dw_actor first_aligned; /* the first warp that waits in an aligned form; no thread if none */
    uint32_t voters;
    uint32_t votes;
    uint32_t waiting[DW_MAX_WARPS]; /* lanes */
    dw_where arrival[DW_MAX_WARPS];
} cta_barrier;

static const char *const form_names[] = {[DW_BARRIER_SYNC] = "sync",
                                         [DW_BARRIER_ARRIVE] = "arrive",
                                         [DW_BARRIER_POPC] = "red.popc",
                                         [DW_BARRIER_AND] = "red.and",
                                         [DW_BARRIER_OR] = "red.or"};

static bool reduces(dw_barrier_form form)
{
    return form != DW_BARRIER_SYNC && form != DW_BARRIER_ARRIVE;
}

static dw_phrase name_count(uint32_t threads)
{
    return threads == DW_WHOLE_CTA ? (dw_phrase){"the whole CTA"}
                                   : dw_phrase_of("%u threads", threads);
}

static dw_phrase barrier_problem(const dw_thread *waiter)
{
    const cta_barrier *barrier = waiter->wait.object;
    return dw_phrase_of("barrier %u cannot complete", barrier->id);
}

static void explain_barrier(dw_diagnosis *diagnosis, const dw_thread *waiter, bool leading)
{
    const cta_barrier *barrier = waiter->wait.object;
    const uint32_t live = waiter->cta->live_warps;
    const dw_subject arrived = dw_name_bits("warp", barrier->arrived);
    if (barrier->threads == DW_WHOLE_CTA) {
        dw_detail(diagnosis, "arrived: %s; missing: %s", arrived.phrase.text,
                  dw_name_bits("warp", live & ~barrier->arrived).phrase.text);
        return;
    }
    dw_detail(diagnosis, "arrivals: %u of %u threads, from %s", arrived.count * DW_WARP_SIZE,
              barrier->threads, arrived.phrase.text);
    if (leading && dw_bit_count(live | barrier->arrived) * DW_WARP_SIZE < barrier->threads) {
        dw_help(diagnosis,
                "warps that have exited do not count toward a barrier with a thread count");
    }
}

static const dw_wait_kind waits_for_barrier = {
    .rank = 3, .problem = barrier_problem, .explain = explain_barrier, .awaits = DW_AWAITS_BARRIER};

static uint32_t reduction_result(const cta_barrier *barrier)
{
    switch (barrier->form) {
    case DW_BARRIER_AND: return barrier->votes == barrier->voters;
    case DW_BARRIER_OR: return barrier->votes > 0;
    default: return barrier->votes;
    }
}

static void complete_if_due(dw_cta *cta, cta_barrier *barrier)
{
    const bool due = barrier->threads == DW_WHOLE_CTA
                         ? (cta->live_warps & ~barrier->arrived) == 0
                         : dw_bit_count(barrier->arrived) * DW_WARP_SIZE == barrier->threads;
    if (!due) {
        return;
    }
    DW_ANNOUNCE(cta->cluster, barrier_completed, cta, barrier->id, barrier->waiting,
                barrier->threads != DW_WHOLE_CTA);
    for (dw_shuffle order = dw_shuffle_of(cta->cluster, barrier->arrived); order.left != 0;) {
        dw_warp *warp = &cta->warps[dw_shuffle_next(&order)];
        const uint32_t waiting = barrier->waiting[warp->index];
        for (uint32_t lanes = reduces(barrier->form) ? waiting : 0; lanes != 0;
             lanes &= lanes - 1) {
            warp->lanes[dw_lowest_bit(lanes)].scalar = reduction_result(barrier);
        }
        dw_wake_lanes(warp, waiting);
    }
    barrier->arrived = 0;
}

static _Noreturn void disagree(dw_diagnosis *diagnosis, const cta_barrier *barrier)
{
    const dw_thread *first = barrier->first.thread;
    dw_note(diagnosis, barrier->first.where, "%s arrived here, with `%s` for %s",
            dw_name_thread(first, first->cta).text, form_names[barrier->form],
            name_count(barrier->threads).text);
    dw_cluster_abort(first->cluster);
}

/* A count of the CTA's full size and no count at all name the same threads, until one exits. */
static bool same_count(const dw_cta *cta, uint32_t a, uint32_t b)
{
    const uint32_t all = cta->cluster->run->cta_warps * DW_WARP_SIZE;
    return a == b || (a + b == all && (a == DW_WHOLE_CTA || b == DW_WHOLE_CTA));
}

static void require_agreement(const dw_thread *lane, const cta_barrier *barrier)
{
    const barrier_call call = call_of(lane);
    if (!same_count(lane->cta, call.threads, barrier->threads)) {
        disagree(dw_blame(dw_actor_of(lane), DW_KIND_BARRIER_COUNT,
                          "barrier %u is given %s while it is gathering %s", barrier->id,
                          name_count(call.threads).text, name_count(barrier->threads).text),
                 barrier);
    }
    if (call.form != barrier->form && (reduces(call.form) || reduces(barrier->form))) {
        disagree(dw_blame(dw_actor_of(lane), DW_KIND_BARRIER_MIXED,
                          "barrier %u gets `%s` while it is gathering `%s`", barrier->id,
                          form_names[call.form], form_names[barrier->form]),
                 barrier);
    }
}

/* The ISA wants one aligned instruction for all the warps. Production code gives subsets of a CTA
 * several, so with a count that is only remarked on, and only under --strict. */
static void check_alignment(const dw_thread *lane, cta_barrier *barrier)
{
    const dw_actor other = barrier->first_aligned;
    if (other.thread == NULL) {
        barrier->first_aligned = dw_actor_of(lane);
        return;
    }
    const bool whole_cta = call_of(lane).threads == DW_WHOLE_CTA;
    const dw_parting parting = dw_where_threads_parted(other.thread, lane);
    if (parting.first == DW_NOWHERE || !(whole_cta || lane->cluster->run->config.strict)) {
        return;
    }
    dw_diagnosis *diagnosis =
        dw_blame_once((dw_actor){lane, parting.second}, parting.first, DW_KIND_DIVERGENCE,
                      "warps reach the aligned barrier %u through different calls", barrier->id);
    dw_note(diagnosis, parting.first, "warp %u waits here", other.thread->warp->index);
    dw_help(diagnosis, "move the barrier out of the branch, or use the unaligned dw_barrier_sync");
    if (diagnosis != NULL) {
        diagnosis->severity = whole_cta ? DW_SEVERITY_ERROR : DW_SEVERITY_WARNING;
        diagnosis->suppressible = !whole_cta;
    }
    if (whole_cta) {
        dw_cluster_abort(lane->cluster);
    }
}

static cta_barrier *admit_warp(const dw_thread *first, uint32_t id)
{
    const barrier_call call = call_of(first);
    cta_barrier **slot = &dw_cta_state(first->cta)->barriers[id];
    if (*slot == NULL) {
        *slot = dw_cluster_take(first->cluster, sizeof **slot);
    }
    cta_barrier *barrier = *slot;
    const uint32_t index = first->warp->index;
    if (barrier->arrived == 0) {
        barrier->id = id;
        barrier->threads = call.threads;
        barrier->form = call.form;
        barrier->first = dw_actor_of(first);
        barrier->first_aligned.thread = NULL;
        barrier->voters = barrier->votes = 0;
    } else if ((barrier->arrived >> index & 1) != 0) {
        dw_diagnosis *diagnosis =
            dw_blame(dw_actor_of(first), DW_KIND_BARRIER_REUSE,
                     "warp %u uses barrier %u again before it has completed", index, id);
        dw_note(diagnosis, barrier->arrival[index], "it arrived here");
        dw_cluster_abort(first->cluster);
    }
    barrier->arrived |= 1U << index;
    barrier->arrival[index] = first->where;
    return barrier;
}

static void warp_arrives(dw_warp *warp, const dw_meeting *meeting)
{
    const dw_thread *first = dw_first_lane(warp, meeting);
    cta_barrier *barrier = admit_warp(first, (uint32_t)meeting->qualifiers);
    const uint32_t usual = pack((barrier_call){barrier->form, barrier->threads});
    uint32_t waiting = barrier->form != DW_BARRIER_ARRIVE ? meeting->arrived : 0;
    uint32_t votes = 0;
    for (uint32_t lanes = meeting->arrived; lanes != 0; lanes &= lanes - 1) {
        dw_thread *lane = &warp->lanes[dw_lowest_bit(lanes)];
        if ((lane->scalar & ~(uint32_t)CALL_PREDICATE) != usual) {
            require_agreement(lane, barrier);
            waiting = (waiting & ~(1U << lane->lane)) |
                      (uint32_t)(call_of(lane).form != DW_BARRIER_ARRIVE) << lane->lane;
        }
        votes += lane->scalar & CALL_PREDICATE;
        lane->wait.kind = &waits_for_barrier;
        lane->wait.object = barrier;
    }
    barrier->votes += votes;
    barrier->voters += dw_bit_count(meeting->arrived);
    barrier->waiting[warp->index] = waiting;
    if (meeting->aligned != 0 && waiting != 0) {
        check_alignment(first, barrier);
    }
    DW_ANNOUNCE(first->cluster, barrier_arrival, first, barrier->id, barrier->threads);
    if (waiting != meeting->arrived) {
        DW_ANNOUNCE(first->cluster, lanes_met, warp, DW_FULL_MASK, false);
    }
    dw_wake_lanes(warp, meeting->arrived & ~waiting);
    complete_if_due(warp->cta, barrier);
}

static const dw_collective barrier_collective = {"barrier", warp_arrives, false};

__attribute__((noinline)) static void check_operands(const dw_thread *self, dw_barrier_form form,
                                                     uint32_t id, uint32_t threads)
{
    const uint32_t all = self->cluster->run->cta_warps * DW_WARP_SIZE;
    if (id >= DW_CTA_BARRIERS) {
        dw_fail(self, DW_KIND_BARRIER_ID, "a CTA has barriers 0 to 15, and no barrier %u", id);
    }
    if (threads % DW_WARP_SIZE != 0) {
        dw_fail(self, DW_KIND_BARRIER_COUNT, "a barrier's thread count is a multiple of 32, not %u",
                threads);
    }
    if (threads > all) {
        dw_fail(self, DW_KIND_BARRIER_COUNT,
                "barrier %u is given %u threads, and the CTA's warps make only %u", id, threads,
                all);
    }
    if (threads == DW_WHOLE_CTA && form == DW_BARRIER_ARRIVE) {
        dw_fail(self, DW_KIND_BARRIER_COUNT,
                "an arrival without a wait needs a thread count other than 0");
    }
}

/* In one frame, a blocked thread keeps little on its stack for a switch to fetch. */
__attribute__((flatten)) uint32_t dw_op_barrier(const dw_site *site, dw_barrier_form form,
                                                dw_alignment alignment, uint32_t id,
                                                uint32_t threads, bool predicate)
{
    dw_thread *self = dw_enter(site);
    if (self == NULL) {
        return 0;
    }
    if (id >= DW_CTA_BARRIERS || threads != DW_WHOLE_CTA || form == DW_BARRIER_ARRIVE) {
        check_operands(self, form, id, threads);
    }
    self->scalar = pack((barrier_call){form, threads}) | predicate;
    dw_meet(self, &barrier_collective, id, DW_FULL_MASK,
            alignment == DW_ALIGNED ? DW_CALLERS(self) : 0, NULL);
    return reduces(form) ? self->scalar : 0;
}

void dw_barriers_after_exit(dw_cta *cta)
{
    for (uint32_t id = 0; cta->isa != NULL && id < DW_CTA_BARRIERS; id++) {
        cta_barrier *barrier = cta->isa->barriers[id];
        if (barrier != NULL && barrier->arrived != 0) {
            complete_if_due(cta, barrier);
        }
    }
}

/* PTX ISA: mbarrier, sections Contents to Arrive-on operation. */
#include "isa/mbarrier_object.h"

#include <string.h>

#include "engine/events.h"
#include "isa/instruction.h"
#include "isa/state.h"

/* Measured on an H100. Each count is stored negated. */
enum {
    PHASE_SHIFT = 63,
    PENDING_SHIFT = 43,
    TX_SHIFT = 21,
    EXPECTED_SHIFT = 1,
    TX_MASK = (1 << 21) - 1
};

uint64_t dw_mbarrier_bits(const dw_mbarrier_state *bar)
{
    return bar->phase << PHASE_SHIFT |
           (uint64_t)(-bar->pending & DW_MBARRIER_MAX) << PENDING_SHIFT |
           (uint64_t)((uint32_t)-bar->tx & TX_MASK) << TX_SHIFT |
           (uint64_t)(-bar->expected & DW_MBARRIER_MAX) << EXPECTED_SHIFT;
}

uint32_t dw_mbarrier_pending_in(uint64_t bits)
{
    return -(uint32_t)(bits >> PENDING_SHIFT) & DW_MBARRIER_MAX;
}

void dw_require_mbarrier(const dw_thread *self, const char *instruction, dw_order order,
                         dw_scope scope)
{
    dw_require_sm(self, 80, instruction);
    dw_require_scope(self, scope);
    if (order == DW_RELAXED) {
        dw_require_sm(self, 90, "mbarrier.relaxed");
    }
}

static _Noreturn void reject_remote(const dw_thread *self, const void *host, const char *what)
{
    const dw_place place = dw_relocate(self, host, DW_SEAL_BYTES);
    dw_fail(self, DW_KIND_MBARRIER_REMOTE, "%s needs a barrier of the caller's own CTA, not %s",
            what, dw_name_place(&place, self->cta).text);
}

dw_place dw_mbarrier_locate(dw_thread *self, dw_address address, bool may_be_remote,
                            const char *what)
{
    const dw_place place =
        dw_locate(self, address, (dw_demand){what, DW_SEAL_BYTES, DW_SEAL_BYTES, DW_SPACE_SHARED});
    if (place.cta != self->cta && !may_be_remote) {
        reject_remote(self, place.host, what);
    }
    return place;
}

/* The seal is the state's first member. */
static dw_mbarrier_state *state_at(const dw_place *place)
{
    dw_seal *const *seals = place->cta->seals;
    return seals != NULL ? (dw_mbarrier_state *)seals[dw_shared_offset(place) / DW_SEAL_BYTES]
                         : NULL;
}

__attribute__((cold, noinline)) static _Noreturn void
reject_dead(const dw_thread *self, const dw_place *place, const char *what)
{
    const dw_mbarrier_state *bar = state_at(place);
    dw_diagnosis *diagnosis =
        dw_blame(dw_actor_of(self), DW_KIND_MBARRIER_UNINITIALIZED, "%s uses %s, which %s", what,
                 dw_name_place(place, self->cta).text,
                 bar == NULL ? "is not initialized" : "was invalidated");
    if (bar != NULL) {
        dw_note(diagnosis, bar->seal.where, "%s invalidated it here",
                dw_name_thread(bar->seal.thread, self->cta).text);
        dw_help(diagnosis, "invalidate it only after every thread has finished with it");
    }
    dw_cluster_abort(self->cluster);
}

dw_mbarrier_state *dw_mbarrier_live_at(const dw_thread *self, const dw_place *place,
                                       const char *what)
{
    dw_mbarrier_state *bar = state_at(place);
    if (bar == NULL || !bar->seal.live) {
        reject_dead(self, place, what);
    }
    return bar;
}

void dw_mbarrier_before_signal(dw_thread *self, const dw_place *place, uint32_t effect)
{
    dw_before_move(self,
                   &(dw_intent){.object = place->host, .bytes = DW_SEAL_BYTES, .effect = effect});
}

dw_mbarrier_state *dw_mbarrier_to_signal(dw_thread *self, dw_address address, bool may_be_remote,
                                         uint32_t effect, const char *what)
{
    const dw_place place = dw_mbarrier_locate(self, address, may_be_remote, what);
    dw_mbarrier_before_signal(self, &place, effect);
    dw_require_running(self, &place, what);
    return dw_mbarrier_live_at(self, &place, what);
}

static dw_mbarrier_state *create_state(const dw_place *place)
{
    dw_cta *cta = place->cta;
    if (cta->seals == NULL) {
        cta->seals = dw_cluster_take(
            cta->cluster, (cta->cluster->run->shared_end / DW_SEAL_BYTES + 1) * sizeof(dw_seal *));
        cta->sealed_begin = UINT32_MAX;
    }
    dw_mbarrier_state *bar = dw_cluster_take(cta->cluster, sizeof *bar);
    bar->cta = cta;
    bar->offset = dw_shared_offset(place);
    bar->signals.object = place->host;
    bar->signals.number = cta->rank << DW_MBARRIER_RANK_SHIFT | bar->offset / DW_SEAL_BYTES;
    bar->next = dw_cta_state(cta)->mbarriers;
    cta->isa->mbarriers = bar;
    cta->seals[bar->offset / DW_SEAL_BYTES] = &bar->seal;
    cta->sealed_begin = bar->offset < cta->sealed_begin ? bar->offset : cta->sealed_begin;
    cta->sealed_end = bar->offset < cta->sealed_end ? cta->sealed_end : bar->offset + DW_SEAL_BYTES;
    return bar;
}

static const dw_access writes_object = {.kind = DW_WRITE, .opaque = true};

void dw_mbarrier_begin(const dw_thread *self, const dw_place *place, uint32_t count)
{
    dw_mbarrier_state *bar = state_at(place);
    if (bar == NULL) {
        bar = create_state(place);
    } else if (bar->seal.live) {
        dw_diagnosis *diagnosis =
            dw_blame(dw_actor_of(self), DW_KIND_MBARRIER_REINIT,
                     "%s is initialized while it is live", dw_mbarrier_name(bar, self->cta).text);
        dw_mbarrier_show_history(diagnosis, bar, self->cta);
        dw_cluster_abort(self->cluster);
    }
    DW_ANNOUNCE(self->cluster, access, self, place, &writes_object);
    DW_ANNOUNCE(self->cluster, mbarrier_init, self, &bar->seal, place);
    bar->seal = (dw_seal){true, self, self->where, bar->seal.listener_state};
    bar->earlier_phases += bar->phase + 2;
    bar->phase = 0;
    bar->expected = bar->pending = count;
    bar->tx = 0;
    bar->previous_phase_seen = true;
    for (dw_signaller *each = bar->signallers; each != NULL; each = each->next) {
        each->amount = 0;
    }
    DW_OBSERVE(self->cluster->run, mbarrier_changed, dw_actor_of(self), &bar->seal,
               DW_MBARRIER_BEGUN, count);
}

/* Only bytes keep its last phase open, and in another order they might not have. */
static void abandon(const dw_mbarrier_state *bar)
{
    if (bar->seal.live && bar->pending == 0 && bar->tx != 0) {
        dw_depends_on_schedule(bar->cta->cluster, DW_DEPENDS_ON_SIGNALS);
    }
}

void dw_mbarriers_after_exit(const dw_cta *cta)
{
    for (dw_mbarrier_state *bar = cta->isa != NULL ? cta->isa->mbarriers : NULL; bar != NULL;
         bar = bar->next) {
        dw_async_drain(&bar->signals);
        abandon(bar);
    }
}

void dw_mbarrier_end(const dw_thread *self, const dw_place *place)
{
    dw_mbarrier_state *bar = dw_mbarrier_live_at(self, place, "`mbarrier.inval`");
    const dw_async *late = bar->signals.head;
    if (late != NULL) {
        dw_diagnosis *diagnosis = dw_blame(dw_actor_of(self), DW_KIND_ASYNC_RACE,
                                           "%s is invalidated while a `%s` has yet to signal it",
                                           dw_mbarrier_name(bar, self->cta).text, late->name);
        dw_note(diagnosis, late->issuer.where, "%s issued it here",
                dw_name_thread(late->issuer.thread, self->cta).text);
        dw_cluster_abort(self->cluster);
    }
    abandon(bar);
    DW_ANNOUNCE(self->cluster, mbarrier_inval, self, &bar->seal);
    DW_ANNOUNCE(self->cluster, access, self, place, &writes_object);
    const uint64_t bits = dw_mbarrier_bits(bar);
    memcpy(bar->cta->window + bar->offset, &bits, sizeof bits);
    bar->seal = (dw_seal){false, self, self->where, bar->seal.listener_state};
    dw_wake_list(&bar->waiters);
}

static void remember(dw_actor actor, dw_mbarrier_state *bar, dw_signal_kind kind, uint32_t amount)
{
    dw_signaller **link = &bar->signallers;
    while (*link != NULL && ((*link)->where != actor.where || (*link)->kind != kind ||
                             (*link)->cta != actor.thread->cta)) {
        link = &(*link)->next;
    }
    if (*link == NULL) {
        *link = dw_cluster_take(bar->cta->cluster, sizeof **link);
    }
    dw_signaller *signaller = *link;
    if (signaller->amount == 0 || signaller->phase != bar->phase) {
        *signaller = (dw_signaller){.next = signaller->next,
                                    .kind = kind,
                                    .where = actor.where,
                                    .cta = actor.thread->cta,
                                    .phase = bar->phase};
    }
    signaller->amount += amount;
    dw_thread_set_add(&signaller->threads, actor.thread->tid);
}

static void complete_phase_if_due(dw_actor actor, dw_mbarrier_state *bar)
{
    if (bar->pending == 0 && bar->tx == 0) {
        DW_ANNOUNCE(bar->cta->cluster, phase_completed, &bar->seal, actor, bar->signals.head);
        bar->phase++;
        bar->pending = bar->expected;
        bar->previous_phase_seen = false;
        bar->signals.awaited = false;
        dw_wake_list(&bar->waiters);
    }
}

static _Noreturn void reject(dw_diagnosis *diagnosis, dw_actor actor, const dw_mbarrier_state *bar)
{
    dw_mbarrier_show_counts(diagnosis, bar);
    dw_mbarrier_show_history(diagnosis, bar, actor.thread->cta);
    dw_cluster_abort(bar->cta->cluster);
}

static bool is_bulk_copy(const dw_async *operation)
{
    return operation->tx_bytes > 0 && !operation->is_transfer;
}

/* A copy completes its bytes piece by piece, so with too few announced a GPU may end the phase in
 * the middle of it. */
static void require_bytes_announced(dw_mbarrier_state *bar, const dw_async *landing)
{
    const dw_async *copy = landing;
    int64_t coming = landing != NULL ? landing->tx_bytes : 0;
    for (const dw_async *each = bar->signals.head; each != NULL; each = each->next) {
        coming += each->tx_bytes;
        copy = copy == NULL && is_bulk_copy(each) ? each : copy;
    }
    if (copy == NULL || coming <= bar->tx) {
        return;
    }
    if (landing != NULL) {
        remember(landing->issuer, bar, DW_SIGNAL_COMPLETE, landing->tx_bytes);
    }
    for (const dw_async *each = bar->signals.head; each != NULL; each = each->next) {
        if (each->tx_bytes > 0) {
            remember(each->issuer, bar, DW_SIGNAL_COMPLETE, each->tx_bytes);
        }
    }
    reject(dw_blame(copy->issuer, DW_KIND_TX_MISMATCH,
                    "phase %llu of %s gets %lld bytes more than were announced",
                    (unsigned long long)bar->phase,
                    dw_mbarrier_name(bar, copy->issuer.thread->cta).text,
                    (long long)(coming - bar->tx)),
           copy->issuer, bar);
}

void dw_mbarrier_require_pending(dw_actor actor, const dw_mbarrier_state *bar, uint32_t count)
{
    const dw_cta *about = actor.thread->cta;
    const unsigned long long phase = bar->phase;
    if (count > bar->pending) {
        reject(dw_blame(actor, DW_KIND_MBARRIER_COUNT,
                        "%s gets %u arrival%s in phase %llu, with %u pending",
                        dw_mbarrier_name(bar, about).text, count, count == 1 ? "" : "s", phase,
                        bar->pending),
               actor, bar);
    }
}

void dw_mbarrier_count_arrivals(dw_actor actor, dw_mbarrier_state *bar, uint32_t count)
{
    const dw_cta *about = actor.thread->cta;
    const unsigned long long phase = bar->phase;
    dw_mbarrier_require_pending(actor, bar, count);
    /* A checker finds this in every schedule, and lets the launch go on to show what follows. */
    if (!bar->previous_phase_seen && bar->cta->cluster->run->listener == NULL) {
        reject(dw_blame(
                   actor, DW_KIND_MBARRIER_OVERRUN,
                   "%s gets an arrival in phase %llu before any wait has seen phase %llu complete",
                   dw_mbarrier_name(bar, about).text, phase, phase - 1),
               actor, bar);
    }
    remember(actor, bar, DW_SIGNAL_ARRIVAL, count);
    bar->pending -= count;
    DW_OBSERVE(bar->cta->cluster->run, mbarrier_changed, actor, &bar->seal, DW_MBARRIER_ARRIVED_ON,
               count);
    if (bar->pending == 0 && bar->tx == 0) {
        require_bytes_announced(bar, NULL);
    }
    complete_phase_if_due(actor, bar);
}

void dw_mbarrier_count_bytes(dw_actor actor, dw_mbarrier_state *bar, dw_signal_kind kind,
                             uint32_t bytes)
{
    const int64_t tx = bar->tx + (kind == DW_SIGNAL_EXPECT ? (int64_t)bytes : -(int64_t)bytes);
    if (tx > DW_MBARRIER_MAX || tx < -DW_MBARRIER_MAX) {
        reject(dw_blame(actor, DW_KIND_MBARRIER_TX, "the tx-count of %s would be %lld",
                        dw_mbarrier_name(bar, actor.thread->cta).text, (long long)tx),
               actor, bar);
    }
    if (bytes > 0) {
        remember(actor, bar, kind, bytes);
        bar->tx = (int32_t)tx;
        DW_OBSERVE(bar->cta->cluster->run, mbarrier_changed, actor, &bar->seal,
                   kind == DW_SIGNAL_EXPECT ? DW_MBARRIER_BYTES_EXPECTED
                                            : DW_MBARRIER_BYTES_COMPLETED,
                   bytes);
        complete_phase_if_due(actor, bar);
    }
}

void dw_mbarrier_deliver_copy(const dw_async *copy, dw_mbarrier_state *bar)
{
    /* Only the copy that ends the phase, or overshoots its end, need add up those behind it. */
    if (bar->pending == 0 && (int64_t)copy->tx_bytes >= bar->tx) {
        require_bytes_announced(bar, copy);
    }
    dw_mbarrier_count_bytes(copy->issuer, bar, DW_SIGNAL_COMPLETE, copy->tx_bytes);
}

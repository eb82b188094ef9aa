#include "shmem/network.h"

#include <drywarp/shmem.h>

#include "isa/atomic.h"
#include "isa/instruction.h"
#include "shmem/parcel.h"
#include "shmem/symmetric.h"

/* Which parcels a thread waits for. */
typedef bool parcel_filter(const dw_thread *self, const dw_parcel *parcel, const dw_parcel *own);

static bool is_forerunner(const dw_thread *self, const dw_parcel *parcel, const dw_parcel *own)
{
    (void)self;
    return dw_must_follow(own, parcel);
}

static bool is_foreign_forerunner(const dw_thread *self, const dw_parcel *parcel,
                                  const dw_parcel *own)
{
    return dw_sender_of(parcel) != self->cluster && dw_must_follow(own, parcel);
}

static bool is_covered(const dw_thread *self, const dw_parcel *parcel, const dw_parcel *own)
{
    const dw_listener *listener = self->cluster->run->listener;
    return parcel->serial <= own->fenced_up_to &&
           (listener == NULL || listener->knows_complete(self, &parcel->remote));
}

static bool is_covered_at_pe(const dw_thread *self, const dw_parcel *parcel, const dw_parcel *own)
{
    return parcel->remote.pe == own->remote.pe && !parcel->remote.gets &&
           is_covered(self, parcel, own);
}

static bool is_from_cluster(const dw_thread *self, const dw_parcel *parcel, const dw_parcel *own)
{
    (void)own;
    return dw_sender_of(parcel) == self->cluster;
}

static dw_phrase delivery_problem(const dw_thread *waiter)
{
    (void)waiter;
    return (dw_phrase){"a remote operation has yet to be delivered"};
}

static void explain_delivery(dw_diagnosis *diagnosis, const dw_thread *waiter, bool leading)
{
    (void)waiter;
    (void)leading;
    dw_detail(diagnosis, "it is only late");
}

static const dw_wait_kind awaits_delivery = {.rank = 3,
                                             .problem = delivery_problem,
                                             .explain = explain_delivery,
                                             .awaits = DW_AWAITS_DELIVERY,
                                             .is_endless = true};

/* A thread may itself deliver the signals of its own cluster, unless they are moves. */
static bool has_to_wait(const dw_thread *self, parcel_filter *wanted, const dw_parcel *own)
{
    const dw_cluster *cluster = self->cluster;
    for (const dw_parcel *each = dw_own_pe(self->cluster)->oldest;
         each != NULL && each->serial <= own->fenced_up_to; each = each->newer) {
        if (dw_is_signal(each) && (cluster->stepper != NULL || dw_sender_of(each) != cluster) &&
            wanted(self, each, own)) {
            return true;
        }
    }
    return false;
}

static void await_signals(dw_thread *self, parcel_filter *wanted, const dw_parcel *own)
{
    const uint64_t *count = &dw_own_pe(self->cluster)->signals_delivered;
    while (has_to_wait(self, wanted, own)) {
        dw_await_change(self, count, sizeof *count, (dw_wait){&awaits_delivery, count, 0});
    }
}

/* Delivers the wanted parcels, from the oldest or the newest. */
static void complete(dw_thread *self, parcel_filter *wanted, const dw_parcel *own)
{
    const dw_pe *sender = dw_own_pe(self->cluster);
    await_signals(self, wanted, own);
    const bool in_order = dw_choose(self->cluster, 2) == 0;
    dw_parcel *due = NULL;
    for (dw_parcel *each = in_order ? sender->newest : sender->oldest; each != NULL;
         each = in_order ? each->older : each->newer) {
        if (wanted(self, each, own)) {
            each->next_due = due;
            due = each;
        }
    }
    for (; due != NULL; due = due->next_due) {
        dw_async_drain(&due->queue);
    }
}

static void complete_so_far(dw_thread *self, parcel_filter *wanted)
{
    complete(self, wanted, &(dw_parcel){.fenced_up_to = dw_own_pe(self->cluster)->issued});
}

void dw_network_flush(dw_thread *self)
{
    complete_so_far(self, is_from_cluster);
}

void dw_network_yield_to_fenced(dw_thread *self, const dw_place *place)
{
    const uint64_t fenced = dw_own_pe(self->cluster)->issued_before_fence;
    if (fenced > 0 && place->space == DW_SPACE_GLOBAL && place->allocation->use == DW_FOR_PES) {
        const uint32_t pe = dw_position_in(place->allocation, (uintptr_t)place->host).pe;
        DW_ANNOUNCE(self->cluster, copy_written, self, pe);
        complete(self, is_covered_at_pe, &(dw_parcel){.remote.pe = pe, .fenced_up_to = fenced});
    }
}

void dw_aim_at_word(dw_remote *remote, const dw_place *word, const dw_word_update *update)
{
    const bool stores = update->operation == DW_EXCH;
    remote->word = *word;
    remote->kind = stores ? DW_WRITE : DW_UPDATE;
    remote->commutes =
        stores ? 0 : dw_commuting_class_of(update->operation, dw_data_type_of(update->type));
}

static void begin(dw_thread *self, dw_parcel *draft, const dw_remote *remote,
                  const dw_word_update *update)
{
    *draft = (dw_parcel){.remote = *remote,
                         .update = update != NULL ? *update : (dw_word_update){0},
                         .fenced_up_to = dw_own_pe(self->cluster)->issued_before_fence};
    draft->remote.operation.issuer = dw_actor_of(self);
    dw_require_unsealed(self, &remote->to, remote->operation.name);
    dw_require_unsealed(self, &remote->from, remote->operation.name);
    dw_save_before_write(self, &remote->to);
    dw_save_before_write(self, &remote->word);
    DW_ANNOUNCE(self->cluster, remote_issued, &draft->remote);
}

void dw_network_send(dw_thread *self, const dw_remote *remote, const void *data,
                     const dw_word_update *update)
{
    dw_parcel draft;
    begin(self, &draft, remote, update);
    self->effects++;
    /* A cluster delivers only its own signals, so this waits where the network would. */
    if (self->cluster->run->pe_clusters > 1 && has_to_wait(self, is_foreign_forerunner, &draft)) {
        dw_depends_on_schedule(self->cluster, DW_DEPENDS_BEYOND_MOVES);
        await_signals(self, is_foreign_forerunner, &draft);
    }
    dw_parcel_dispatch(&draft, data);
}

uint64_t dw_network_fetch(dw_thread *self, const dw_remote *remote, const dw_word_update *update,
                          const void *frame)
{
    const dw_place *word = &remote->word;
    dw_parcel own;
    begin(self, &own, remote, update);
    await_signals(self, is_forerunner, &own);
    dw_deliver_forerunners(&own);
    dw_before_move(self, &(dw_intent){word->host, (uint32_t)word->bytes,
                                      update == NULL ? DW_EFFECT_READS : DW_EFFECT_WRITES,
                                      word->host, frame, dw_memory_poll(word)});
    if (update == NULL && self->cluster->stepper == NULL) {
        dw_poll_before_read(self, word);
    }
    const uint64_t old = dw_deliver_word(&own);
    if (update != NULL && self->cluster->stepper == NULL) {
        dw_poll_after_update(self, word, old, dw_peek(word->host, word->bytes));
    }
    return old;
}

void dw_op_shmem_fence(const dw_site *site)
{
    dw_thread *self = dw_enter(site);
    if (self != NULL) {
        dw_require_pe(self, 0, "`dw_shmem_fence`");
        dw_pe *sender = dw_own_pe(self->cluster);
        sender->issued_before_fence = sender->issued;
        DW_ANNOUNCE(self->cluster, remote_fence, self, false);
    }
}

void dw_op_shmem_quiet(const dw_site *site)
{
    dw_thread *self = dw_enter(site);
    if (self != NULL) {
        dw_require_pe(self, 0, "`dw_shmem_quiet`");
        DW_ANNOUNCE(self->cluster, remote_fence, self, true);
        complete_so_far(self, is_covered);
    }
}

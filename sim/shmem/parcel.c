#include "shmem/parcel.h"

#include <string.h>

#include "isa/atomic.h"
#include "isa/instruction.h"

enum { SIZE_CLASSES = 64, LEAST_SIZE_CLASS = 5 };

/* What a cluster keeps for its next parcels. */
typedef struct dw_outbox {
    dw_async *spare_parcels;
    void *spare_data[SIZE_CLASSES]; /* by log2 of the size, each linked through its first word */
    uint32_t signals;
} dw_outbox;

static void **spare_data_for(const dw_cluster *cluster, size_t bytes)
{
    uint32_t size_class = LEAST_SIZE_CLASS;
    while ((size_t)1 << size_class < bytes) {
        size_class++;
    }
    return &cluster->outbox->spare_data[size_class];
}

static void *copy_of_data(dw_cluster *cluster, const void *data, size_t bytes)
{
    void **spare = spare_data_for(cluster, bytes);
    void *copy = *spare;
    if (copy != NULL) {
        *spare = *(void **)copy;
    } else {
        copy = dw_cluster_take(cluster, (size_t)1 << (spare - cluster->outbox->spare_data));
    }
    return memcpy(copy, data, bytes);
}

bool dw_must_follow(const dw_parcel *later, const dw_parcel *earlier)
{
    const dw_listener *listener = dw_sender_of(later)->run->listener;
    return earlier->serial <= later->fenced_up_to && earlier->remote.pe == later->remote.pe &&
           !earlier->remote.gets && !later->remote.gets &&
           (listener == NULL || listener->is_fenced_behind(&later->remote, &earlier->remote));
}

/* Whatever a forerunner must follow is a forerunner too, and older. */
void dw_deliver_forerunners(const dw_parcel *parcel)
{
    dw_parcel *each = dw_own_pe(dw_sender_of(parcel))->oldest;
    while (each != NULL && each->serial <= parcel->fenced_up_to) {
        dw_parcel *next = each->newer;
        if (dw_must_follow(parcel, each)) {
            dw_async_land_head(&each->queue);
        }
        each = next;
    }
}

static void note_arrival(const dw_parcel *parcel, const dw_place *place)
{
    dw_cluster *cluster = dw_sender_of(parcel);
    dw_pe *receiver = &dw_world_of(cluster)->pes[parcel->remote.pe];
    receiver->arrivals[receiver->arrival_count++ % DW_REMEMBERED_ARRIVALS] =
        (dw_arrival){place->host,
                     place->bytes,
                     dw_peek(place->host, place->bytes),
                     parcel->remote.operation.name,
                     parcel->remote.operation.issuer.where,
                     parcel->serial,
                     cluster->pe,
                     place == &parcel->remote.word};
}

uint64_t dw_deliver_word(dw_parcel *parcel)
{
    const dw_place *word = &parcel->remote.word;
    const dw_word_update *update = &parcel->update;
    DW_ANNOUNCE(dw_sender_of(parcel), signal_delivered, &parcel->remote);
    const uint64_t old = dw_peek(word->host, word->bytes);
    if (parcel->remote.kind == DW_READ || (update->operation == DW_CAS && old != update->compare)) {
        return old;
    }
    if (update->operation >= DW_EXCH) {
        dw_atomic_store(word->host, word->bytes, &update->value);
    } else {
        (void)dw_atomic_reduce(word->host, update->operation, dw_data_type_of(update->type),
                               update->value, true);
    }
    note_arrival(parcel, word);
    return old;
}

/* Lets a signal be delivered, unless it must wait for another. */
static void release(dw_parcel *parcel)
{
    for (dw_parcel *each = parcel->fenced_up_to > 0 ? parcel->older : NULL; each != NULL;
         each = each->older) {
        if (dw_is_signal(each) && dw_must_follow(parcel, each)) {
            parcel->next_follower = each->followers;
            each->followers = parcel;
            return;
        }
    }
    dw_cluster *cluster = dw_sender_of(parcel);
    const dw_remote *remote = &parcel->remote;
    dw_async_await_out_of_order(cluster, &parcel->queue);
    if (cluster->stepper != NULL) {
        dw_offer_delivery(cluster, &parcel->queue, &remote->word,
                          remote->commutes != 0 ? remote->commutes : DW_EFFECT_WRITES);
    }
}

static void retire(dw_parcel *parcel)
{
    dw_cluster *cluster = dw_sender_of(parcel);
    dw_pe *sender = dw_own_pe(cluster);
    *(parcel->older != NULL ? &parcel->older->newer : &sender->oldest) = parcel->newer;
    *(parcel->newer != NULL ? &parcel->newer->older : &sender->newest) = parcel->older;
    sender->signals_delivered += dw_is_signal(parcel);
    parcel->queue.awaited = false;
    while (parcel->followers != NULL) {
        dw_parcel *follower = parcel->followers;
        parcel->followers = follower->next_follower;
        /* One that is being delivered has left its queue, and has demanded this delivery. */
        if (follower->queue.head != NULL) {
            release(follower);
        }
    }
    if (parcel->data != NULL) {
        void **spare = spare_data_for(cluster, parcel->remote.to.bytes);
        *(void **)parcel->data = *spare;
        *spare = parcel->data;
    }
    dw_async_recycle(&cluster->outbox->spare_parcels, &parcel->remote.operation);
}

static void land(dw_async *operation)
{
    dw_parcel *parcel = (dw_parcel *)operation;
    const dw_remote *remote = &parcel->remote;
    dw_deliver_forerunners(parcel);
    if (parcel->data != NULL) {
        memcpy(remote->to.host, parcel->data, remote->to.bytes);
    }
    if (dw_is_signal(parcel)) {
        (void)dw_deliver_word(parcel);
    } else if (!remote->gets) {
        note_arrival(parcel, &remote->to);
    }
    retire(parcel);
}

void dw_parcel_dispatch(const dw_parcel *draft, const void *data)
{
    dw_cluster *cluster = dw_sender_of(draft);
    dw_pe *sender = dw_own_pe(cluster);
    if (cluster->outbox == NULL) {
        cluster->outbox = dw_cluster_take(cluster, sizeof *cluster->outbox);
    }
    dw_parcel *parcel = dw_async_obtain(cluster, &cluster->outbox->spare_parcels, sizeof *parcel);
    const dw_async_queue listed = parcel->queue;
    *parcel = *draft;
    parcel->queue = listed;
    parcel->remote.operation.land = land;
    if (draft->remote.to.bytes > 0) {
        parcel->data = copy_of_data(cluster, data, draft->remote.to.bytes);
    }
    parcel->serial = ++sender->issued;
    parcel->older = sender->newest;
    *(sender->newest != NULL ? &sender->newest->newer : &sender->oldest) = parcel;
    sender->newest = parcel;
    dw_async_issue(&parcel->queue, &parcel->remote.operation);
    if (dw_is_signal(parcel)) {
        parcel->queue.number = cluster->outbox->signals++ % DW_DELIVERIES;
        release(parcel);
    }
}

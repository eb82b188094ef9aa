/* Accesses to memory that an async operation of the same cluster is still using.
 *
 * Each end of a transfer lies within one aligned 16-byte granule, and is hashed by it. */
#include "check/checker.h"

#include "engine/cluster.h"
#include "engine/random.h"

enum { GRANULE_SHIFT = 4, BUCKET_BITS = 12 };

typedef struct claim {
    struct claim *next;
    struct claim **link;
    const dw_transfer *transfer;
    const dw_place *place;
} claim;

typedef struct claim_pair {
    claim to;
    claim from;
    struct claim_pair *next_spare;
} claim_pair;

typedef struct claims {
    claim *buckets[1 << BUCKET_BITS];
    claim_pair *spare;
} claims;

static claim **bucket_of(claims *all, uintptr_t granule)
{
    return &all->buckets[granule * DW_GOLDEN_RATIO >> (64 - BUCKET_BITS)];
}

static bool overlap(const dw_place *a, const dw_place *b)
{
    return (uintptr_t)a->host < (uintptr_t)b->host + b->bytes &&
           (uintptr_t)b->host < (uintptr_t)a->host + a->bytes;
}

static void report_race(dw_actor actor, const char *what, const dw_place *place, const claim *held)
{
    const dw_async *operation = &held->transfer->operation;
    const dw_cta *about = actor.thread->cta;
    dw_diagnosis *diagnosis = dw_blame_once(
        actor, operation->issuer.where, DW_KIND_ASYNC_RACE,
        "%s at %s meets a `%s` that is still %s there", what, dw_name_place(place, about).text,
        operation->name, held->place == &held->transfer->to ? "writing" : "reading");
    dw_note(diagnosis, operation->issuer.where, "%s issued it here",
            dw_name_thread(operation->issuer.thread, about).text);
}

static void on_access(const dw_thread *thread, const dw_place *place, dw_access_kind kind)
{
    claims *all = thread->cluster->listener_state;
    if (all == NULL || thread->cluster->in_flight == 0) {
        return;
    }
    const uintptr_t last = ((uintptr_t)place->host + place->bytes - 1) >> GRANULE_SHIFT;
    for (uintptr_t granule = (uintptr_t)place->host >> GRANULE_SHIFT; granule <= last; granule++) {
        for (const claim *held = *bucket_of(all, granule); held != NULL; held = held->next) {
            const bool writes = held->place == &held->transfer->to;
            const bool both_atomic = kind == DW_UPDATE && held->transfer->reduces;
            if ((writes || kind != DW_READ) && !both_atomic && overlap(place, held->place)) {
                report_race(dw_actor_of(thread), dw_access_name(kind), place, held);
                return;
            }
        }
    }
}

/* Reductions commute, and two copies of the same bytes leave the same result in either order. */
static bool may_share_destination(const dw_transfer *a, const dw_transfer *b)
{
    if (a->to.host != b->to.host || a->to.bytes != b->to.bytes) {
        return false;
    }
    const bool same_copy = a->group != 0 && b->group != 0 && a->from.host == b->from.host &&
                           a->from.bytes == b->from.bytes;
    return same_copy || (a->reduces && b->reduces);
}

static void check_destination(claims *all, const dw_transfer *transfer)
{
    const dw_actor issuer = transfer->operation.issuer;
    for (const claim *held = *bucket_of(all, (uintptr_t)transfer->to.host >> GRANULE_SHIFT);
         held != NULL; held = held->next) {
        const dw_transfer *other = held->transfer;
        if (!overlap(&transfer->to, held->place)) {
            continue;
        }
        if (transfer->group != 0 && other->group == transfer->group &&
            other->operation.issuer.thread == issuer.thread) {
            dw_diagnosis *diagnosis =
                dw_blame_once(issuer, other->operation.issuer.where, DW_KIND_COPY_OVERLAP,
                              "two copies of one group write to %s",
                              dw_name_place(&transfer->to, issuer.thread->cta).text);
            dw_note(diagnosis, other->operation.issuer.where, "the other was issued here");
            return;
        }
        if (!may_share_destination(transfer, other)) {
            report_race(issuer, dw_phrase_of("a `%s`", transfer->operation.name).text,
                        &transfer->to, held);
            return;
        }
    }
}

static void stake(claims *all, claim *entry, const dw_transfer *transfer, const dw_place *place)
{
    *entry = (claim){.transfer = transfer, .place = place};
    if (place->bytes > 0) {
        entry->link = bucket_of(all, (uintptr_t)place->host >> GRANULE_SHIFT);
        entry->next = *entry->link;
        if (entry->next != NULL) {
            entry->next->link = &entry->next;
        }
        *entry->link = entry;
    }
}

static void withdraw(const claim *entry)
{
    if (entry->link != NULL) {
        *entry->link = entry->next;
        if (entry->next != NULL) {
            entry->next->link = entry->link;
        }
    }
}

static void on_issue(dw_transfer *transfer)
{
    dw_cluster *cluster = transfer->operation.issuer.thread->cluster;
    if (cluster->listener_state == NULL) {
        cluster->listener_state = dw_cluster_take(cluster, sizeof(claims));
    }
    claims *all = cluster->listener_state;
    check_destination(all, transfer);
    claim_pair *pair = all->spare;
    if (pair != NULL) {
        all->spare = pair->next_spare;
    } else {
        pair = dw_cluster_take(cluster, sizeof *pair);
    }
    stake(all, &pair->to, transfer, &transfer->to);
    stake(all, &pair->from, transfer, &transfer->from);
    transfer->listener_state = pair;
}

static void on_landing(dw_transfer *transfer)
{
    claims *all = transfer->operation.issuer.thread->cluster->listener_state;
    claim_pair *pair = transfer->listener_state;
    withdraw(&pair->to);
    withdraw(&pair->from);
    pair->next_spare = all->spare;
    all->spare = pair;
}

const dw_listener dw_checker = {on_access, on_issue, on_landing};

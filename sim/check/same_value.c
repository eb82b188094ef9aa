#include "check/same_value.h"

#include <string.h>

#include "check/checker.h"
#include "check/race_report.h"
#include "engine/random.h"

enum { MOST_TRANSFER_BYTES = 16 };

static uint64_t digest(const dw_place *place)
{
    uint64_t hash = 0;
    uint64_t word = 0;
    size_t done = 0;
    for (; done + sizeof word <= place->bytes; done += sizeof word) {
        memcpy(&word, place->host + done, sizeof word);
        hash = dw_mix(hash ^ word);
    }
    if (done < place->bytes) {
        word = 0;
        memcpy(&word, place->host + done, place->bytes - done);
        hash = dw_mix(hash ^ word);
    }
    return hash;
}

uint64_t dw_digest_footprint(uint64_t hash, const dw_footprint *footprint)
{
    for (size_t i = 0; i < footprint->piece_count; i++) {
        const dw_place piece = {.host = footprint->pieces[i].host,
                                .bytes = footprint->pieces[i].bytes};
        const uint64_t part = footprint->kind == DW_READ ? digest(&piece) : (uintptr_t)piece.host;
        hash = dw_mix(dw_mix(hash + part) + piece.bytes);
    }
    return hash;
}

static const dw_transfer *in_flight_over(const dw_cluster *cluster, const dw_place *place)
{
    for (const dw_async_queue *queue = cluster->queues; queue != NULL; queue = queue->next) {
        for (const dw_async *operation = queue->head; operation != NULL;
             operation = operation->next) {
            const dw_transfer *transfer =
                operation->is_transfer ? (const dw_transfer *)operation : NULL;
            if (transfer != NULL && transfer->to.host < place->host + place->bytes &&
                place->host < transfer->to.host + transfer->to.bytes) {
                return transfer;
            }
        }
    }
    return NULL;
}

static void bytes_of(const dw_transfer *transfer, uint8_t bytes[MOST_TRANSFER_BYTES])
{
    memset(bytes, 0, MOST_TRANSFER_BYTES);
    if (transfer->signals != NULL) {
        memcpy(bytes, transfer->data, transfer->to.bytes);
    } else if (transfer->from.bytes > 0) {
        memcpy(bytes, transfer->from.host, transfer->from.bytes);
    }
}

/* An async store's value is known at once, and so is that of another still in flight. */
static bool repeats_value(const dw_transfer *transfer, const dw_party *rival)
{
    const dw_actor issuer = transfer->operation.issuer;
    const dw_transfer *other = in_flight_over(issuer.thread->cluster, &transfer->to);
    if (other != NULL && transfer->group != 0 && other->group == transfer->group &&
        other->operation.issuer.thread == issuer.thread) {
        dw_diagnosis *diagnosis =
            dw_blame_once(issuer, other->operation.issuer.where, DW_KIND_COPY_OVERLAP,
                          "two copies of one group write to %s",
                          dw_name_place(&transfer->to, issuer.thread->cta).text);
        dw_note(diagnosis, other->operation.issuer.where, "the other was issued here");
        return true;
    }
    if (issuer.thread->cluster->run->config.strict || rival->deed.actor == DW_THREAD_ACTORS ||
        (other != NULL &&
         (other->to.host != transfer->to.host || other->to.bytes != transfer->to.bytes))) {
        return false;
    }
    uint8_t own[MOST_TRANSFER_BYTES];
    uint8_t theirs[MOST_TRANSFER_BYTES];
    bytes_of(transfer, own);
    if (other != NULL) {
        bytes_of(other, theirs);
    }
    return memcmp(own, other != NULL ? theirs : transfer->to.host, transfer->to.bytes) == 0;
}

bool dw_may_repeat_value(const dw_accessor *now, const dw_transfer *transfer, const dw_party *rival)
{
    dw_cluster *cluster = now->thread->cluster;
    if (!dw_is_generic(&rival->deed)) {
        return false;
    }
    /* The earlier store has replaced the history that this one should be checked against. */
    dw_depends_on_schedule(cluster, DW_DEPENDS_BEYOND_MOVES);
    if (transfer != NULL) {
        return repeats_value(transfer, rival);
    }
    if (cluster->run->config.strict || rival->deed.actor != DW_THREAD_ACTORS) {
        return false;
    }
    dw_open_question *question = &dw_watch_of(cluster)->question;
    if (question->thread != NULL && question->place.host != now->place->host) {
        dw_answer_question(cluster, NULL, 0);
    }
    if (question->thread == NULL) {
        *question = (dw_open_question){now->thread, *now->place,        *rival,
                                       now->party,  digest(now->place), false};
    }
    return true;
}

dw_actor dw_store_in_doubt(const dw_cluster *cluster)
{
    const dw_cluster_watch *watch = dw_watch_of(cluster);
    return watch != NULL ? (dw_actor){watch->question.thread, watch->question.later.deed.where}
                         : (dw_actor){NULL, DW_NOWHERE};
}

void dw_answer_question(dw_cluster *cluster, const dw_thread *next, size_t read_bytes)
{
    dw_open_question *question = &dw_watch_of(cluster)->question;
    const dw_thread *thread = question->thread;
    if (thread == NULL) {
        return;
    }
    const bool changed = digest(&question->place) != question->old_contents;
    /* For a struct copy gcc announces the store, then the load, and only then copies. */
    if (!changed && next == thread && read_bytes == question->place.bytes && !question->postponed) {
        question->postponed = true;
        return;
    }
    question->thread = NULL;
    if (changed) {
        const dw_accessor store = {thread, dw_thread_watch_of(thread), &question->place, NULL,
                                   question->later};
        dw_report_conflict(&store, 0, &question->earlier, false);
    }
}

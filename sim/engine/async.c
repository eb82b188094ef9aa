#include "engine/async.h"

#include "engine/cluster.h"
#include "engine/events.h"
#include "engine/stepper.h"

void *dw_async_obtain(dw_cluster *cluster, dw_async **spares, size_t bytes)
{
    dw_async *operation = *spares;
    if (operation == NULL) {
        return dw_cluster_take(cluster, bytes);
    }
    *spares = operation->next;
    return operation;
}

void dw_async_recycle(dw_async **spares, dw_async *operation)
{
    operation->next = *spares;
    *spares = operation;
}

void dw_async_issue(dw_async_queue *queue, dw_async *operation)
{
    dw_cluster *cluster = operation->issuer.thread->cluster;
    if (!queue->listed) {
        queue->listed = true;
        queue->next = cluster->queues;
        cluster->queues = queue;
    }
    operation->next = NULL;
    *(queue->head == NULL ? &queue->head : &queue->tail->next) = operation;
    queue->tail = operation;
    cluster->in_flight++;
    DW_OBSERVE(cluster->run, async_issued, queue, operation);
    if (cluster->stepper != NULL && queue->object != NULL && queue->head == operation) {
        dw_offer_landing(cluster, queue);
    }
}

void dw_async_land_head(dw_async_queue *queue)
{
    dw_async *operation = queue->head;
    dw_cluster *cluster = operation->issuer.thread->cluster;
    queue->head = operation->next;
    for (size_t line = 0; line < 2; line++) {
        __builtin_prefetch((const void *)((uintptr_t)queue->head + line * DW_CACHE_LINE));
    }
    cluster->in_flight--;
    cluster->polls.progress++;
    DW_OBSERVE(cluster->run, async_lands, operation);
    operation->land(operation);
    DW_OBSERVE(cluster->run, async_landed, cluster);
}

void dw_async_drain(dw_async_queue *queue)
{
    while (queue->head != NULL) {
        dw_async_land_head(queue);
    }
}

static void await_behind(dw_cluster *cluster, dw_async_queue *queue, uint32_t others)
{
    queue->awaited = true;
    if (queue->listed_as_awaited) {
        return;
    }
    dw_async_queue **link = &cluster->awaited_queues;
    for (; *link != NULL && others > 0; others--) {
        link = &(*link)->next_awaited;
    }
    queue->listed_as_awaited = true;
    queue->next_awaited = *link;
    *link = queue;
}

void dw_async_await(dw_cluster *cluster, dw_async_queue *queue)
{
    await_behind(cluster, queue, UINT32_MAX);
}

void dw_async_await_out_of_order(dw_cluster *cluster, dw_async_queue *queue)
{
    enum { PLACES = 3 };
    await_behind(cluster, queue, dw_choose(cluster, PLACES));
}

bool dw_async_land_awaited(dw_cluster *cluster)
{
    dw_async_queue **link = &cluster->awaited_queues;
    while (*link != NULL) {
        dw_async_queue *queue = *link;
        if (queue->awaited && queue->head == NULL) {
            link = &queue->next_awaited;
            continue;
        }
        const bool due = queue->awaited;
        while (queue->awaited && queue->head != NULL) {
            dw_async_land_head(queue);
        }
        /* A landing may have listed others in front of it. */
        while (*link != queue) {
            link = &(*link)->next_awaited;
        }
        if (!queue->awaited) {
            queue->listed_as_awaited = false;
            *link = queue->next_awaited;
        }
        if (due) {
            return true;
        }
    }
    return false;
}

void dw_async_land_all(dw_cluster *cluster)
{
    for (dw_async_queue *queue = cluster->queues; queue != NULL; queue = queue->next) {
        dw_async_drain(queue);
    }
}

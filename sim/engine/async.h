/* Operations in flight.
 *
 * One that landed when it was issued would hide the bugs that users come for, so each lands as
 * late as it can: when its issuer's wait demands it, or when a thread waits for its signal and
 * nothing else can run. */
#ifndef DW_ENGINE_ASYNC_H
#define DW_ENGINE_ASYNC_H

#include "engine/blame.h"

/* The first member of an operation's own record. */
typedef struct dw_async {
    struct dw_async *next;
    void (*land)(struct dw_async *operation);
    dw_actor issuer;
    const char *name;
    uint32_t tx_bytes; /* that it completes on an mbarrier */
    bool is_transfer;  /* it begins a dw_transfer */
    uint64_t traced;   /* the tracer's own */
} dw_async;

/* An mbarrier's number is its rank, shifted by this, and its shared offset / 8. */
enum { DW_MBARRIER_RANK_SHIFT = 15 };

/* Operations that land in order. All zeros is an empty queue. */
typedef struct dw_async_queue {
    dw_async *head;
    dw_async *tail;
    /* What its operations signal, and a number for that within the cluster; NULL if nothing. */
    const void *object;
    uint32_t number;
    bool awaited; /* its owner clears this once the waiters have what they wanted */
    bool listed;
    bool listed_as_awaited;
    struct dw_async_queue *next;
    struct dw_async_queue *next_awaited;
} dw_async_queue;

/* A record of `bytes` from a list of landed ones of that size, or a new one; and back. */
void *dw_async_obtain(dw_cluster *cluster, dw_async **spares, size_t bytes);
void dw_async_recycle(dw_async **spares, dw_async *operation);

void dw_async_issue(dw_async_queue *queue, dw_async *operation);

/* The queue must not be empty. */
void dw_async_land_head(dw_async_queue *queue);
void dw_async_drain(dw_async_queue *queue);

/* Says that a thread is waiting for what this queue's operations signal. */
void dw_async_await(dw_cluster *cluster, dw_async_queue *queue);

/* The same, but it goes before most of those that are awaited already, as the seed decides. */
void dw_async_await_out_of_order(dw_cluster *cluster, dw_async_queue *queue);

/* Lands operations of the queue that has been awaited longest, while it is awaited. False if no
 * awaited queue has any. */
bool dw_async_land_awaited(dw_cluster *cluster);

void dw_async_land_all(dw_cluster *cluster);

#endif

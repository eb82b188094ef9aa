/* The record of one remote operation in flight, and its delivery. */
#ifndef DW_SHMEM_PARCEL_H
#define DW_SHMEM_PARCEL_H

#include "shmem/network.h"
#include "shmem/world.h"

typedef struct dw_parcel {
    dw_remote remote;
    dw_word_update update;
    uint64_t serial;       /* among its PE's operations, from 1 */
    uint64_t fenced_up_to; /* no later serial can have been fenced before it */
    void *data;
    struct dw_parcel *older; /* among its PE's operations in flight */
    struct dw_parcel *newer;
    struct dw_parcel *followers; /* signals that wait for this one */
    struct dw_parcel *next_follower;
    struct dw_parcel *next_due;
    dw_async_queue queue; /* of this one alone, since any may overtake any other */
} dw_parcel;

static inline bool dw_is_signal(const dw_parcel *parcel)
{
    return parcel->remote.word.bytes > 0;
}

static inline dw_cluster *dw_sender_of(const dw_parcel *parcel)
{
    return parcel->remote.operation.issuer.thread->cluster;
}

/* Whether a fence keeps `later` behind `earlier`. */
bool dw_must_follow(const dw_parcel *later, const dw_parcel *earlier);

/* Puts a copy of `draft` in flight, with a copy of the data. */
void dw_parcel_dispatch(const dw_parcel *draft, const void *data);

/* Delivers all that must come before a parcel. */
void dw_deliver_forerunners(const dw_parcel *parcel);

/* Makes a signal's access to its word, and returns what that held. */
uint64_t dw_deliver_word(dw_parcel *parcel);

#endif

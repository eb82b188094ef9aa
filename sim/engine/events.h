/* What a checker may listen to. A listener adds findings, and never changes execution. */
#ifndef DW_ENGINE_EVENTS_H
#define DW_ENGINE_EVENTS_H

#include "engine/address.h"
#include "engine/async.h"

/* The memory that an async operation uses from its issue until it lands. */
typedef struct dw_transfer {
    dw_async operation;
    dw_place to;
    dw_place from;  /* no bytes, where the data came from registers */
    uint64_t group; /* the issuer's commit group, counted from 1; 0 if it has none */
    bool reduces;
    void *listener_state;
} dw_transfer;

typedef struct dw_listener {
    void (*access)(const dw_thread *thread, const dw_place *place, dw_access_kind kind);
    void (*transfer_issued)(dw_transfer *transfer);
    void (*transfer_landed)(dw_transfer *transfer);
} dw_listener;

#define DW_ANNOUNCE(cluster, event, ...)                                                           \
    do {                                                                                           \
        const dw_listener *listener = (cluster)->run->listener;                                    \
        if (listener != NULL) {                                                                    \
            listener->event(__VA_ARGS__);                                                          \
        }                                                                                          \
    } while (0)

#endif

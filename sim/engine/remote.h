/* An operation on the symmetric memory of some PE: a put, a get or an atomic. */
#ifndef DW_ENGINE_REMOTE_H
#define DW_ENGINE_REMOTE_H

#include "engine/async.h"
#include "engine/footprint.h"

/* A place that the operation does not have is left with no bytes. */
typedef struct dw_remote {
    dw_async operation;
    uint32_t pe; /* at the other end */
    bool gets;
    dw_place to;
    dw_place from; /* only if it must stay as it is until the operation is complete */

    /* What it accesses atomically, after any data. */
    dw_place word;
    dw_access_kind kind;
    uint32_t commutes; /* as in dw_access */
    bool fetches;      /* its issuer waits for the old value */
    bool is_put;       /* of one word, which is atomic only with the waits for it */

    void *listener_state;
} dw_remote;

#endif

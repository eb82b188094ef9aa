/* The memory that one operation of the async proxy reads or writes: a bulk copy, or a wgmma. */
#ifndef DW_ENGINE_FOOTPRINT_H
#define DW_ENGINE_FOOTPRINT_H

#include "engine/address.h"

/* What made an access. */
typedef enum dw_origin {
    DW_ORIGIN_THREAD,
    DW_ORIGIN_CP_ASYNC,
    DW_ORIGIN_ST_ASYNC,
    DW_ORIGIN_PUT,
    DW_ORIGIN_GET,
    DW_ORIGIN_SIGNAL, /* a remote atomic, or a put's signal */
    /* From here on, not through the generic proxy. */
    DW_ORIGIN_BULK_COPY,
    DW_ORIGIN_TENSOR_COPY,
    DW_ORIGIN_WGMMA,
    DW_ORIGIN_TENSOR_MAP /* a tensor copy reads its map */
} dw_origin;

/* How a thread learns that such an access is over. */
typedef enum dw_completion {
    DW_COMPLETES_ON_MBARRIER,
    DW_COMPLETES_WITH_BULK_READS,  /* cp.async.bulk.wait_group, with or without .read */
    DW_COMPLETES_WITH_BULK_WRITES, /* the same, without .read */
    DW_COMPLETES_WITH_WGMMA
} dw_completion;

typedef struct dw_piece {
    uint8_t *host;
    size_t bytes;
} dw_piece;

typedef struct dw_footprint {
    dw_origin origin;
    dw_access_kind kind;
    dw_place region;        /* holds all the pieces: one CTA's shared memory, or one allocation */
    const dw_piece *pieces; /* quickest in ascending order, with neighbours joined */
    size_t piece_count;
    bool is_stored; /* of a read: the next footprint writes these bytes to global memory, as they
                       are */

    dw_completion completion;
    dw_seal *signals; /* that mbarrier */
    /* Or else, counted from 1: the thread's bulk group, or the place among its warp's wgmma. */
    uint32_t serial;

    /* Of a reduction, whose elements are each a relaxed atomic at gpu scope. */
    uint32_t element_bytes;
    uint32_t commutes; /* as in dw_access */
} dw_footprint;

#endif

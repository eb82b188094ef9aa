/* What bulk copies and tensor copies share. An instruction describes its copy; bulk_inward.c and
 * bulk_outward.c keep it in flight; bulk_footprint.c announces it; and bulk_data.c moves its bytes,
 * only when it lands. */
#ifndef DW_ISA_BULK_COPY_H
#define DW_ISA_BULK_COPY_H

#include "engine/async.h"
#include "engine/footprint.h"
#include "tensor/box.h"

typedef struct dw_bulk_name {
    const char *plain;
    const char *quoted;
    const char *read; /* "a `cp.async.bulk` read" */
    const char *write;
} dw_bulk_name;

#define DW_BULK_NAME(name)                                                                         \
    {                                                                                              \
        name, "`" name "`", "a `" name "` read", "a `" name "` write"                              \
    }

#define DW_NO_REDUCTION ((dw_operation)0)

typedef struct dw_bulk_copy {
    dw_async operation;
    const dw_bulk_name *name;
    dw_origin origin;
    dw_box box;
    dw_place tile;
    dw_place
        far; /* global memory, or the source of a copy to a peer; no bytes if all are clipped */
    dw_place map; /* no bytes unless it has one in global memory */
    dw_operation reduction;
    dw_data_type type;
    dw_oob_fill fill;

    struct dw_mbarrier_state *bar; /* of an inward copy */
    uint32_t group;                /* of an outward one */
    uint8_t *staged;               /* its tile, once a wait has made it read that */
} dw_bulk_copy;

/* Where an inward copy goes. */
typedef struct dw_bulk_target {
    dw_address tile;
    dw_address bar;
    bool multicast;
    uint16_t mask;
} dw_bulk_target;

/* Each issues a copy that lacks only its tile: to shared memory, and to global memory. */
void dw_bulk_issue_inward(dw_thread *self, const dw_bulk_copy *copy, dw_bulk_target target);
void dw_bulk_issue_outward(dw_thread *self, const dw_bulk_copy *copy, dw_address tile);

/* A record of the copy, whose tile is in one of `spaces`. Ends the launch if it does not fit. */
dw_bulk_copy *dw_bulk_begin(dw_thread *self, const dw_bulk_copy *copy, dw_address tile,
                            uint32_t spaces, const char *what);

/* Each checks for live mbarriers, saves what will be overwritten, and tells the listener. */
void dw_bulk_announce_inward(const dw_thread *self, const dw_bulk_copy *copy);
void dw_bulk_announce_outward(const dw_thread *self, const dw_bulk_copy *copy);

void dw_bulk_move_inward(const dw_bulk_copy *copy);
void dw_bulk_move_outward(const dw_bulk_copy *copy);

/* As dw_access has it. */
uint32_t dw_bulk_commuting_class(const dw_bulk_copy *copy);

/* How many bytes an outward copy writes of the row at `far`. The hardware clips only whole chunks,
 * so it writes up to 15 bytes beyond the tensor. Those beyond the allocation can harm nothing. */
static inline uint32_t dw_bulk_stored_bytes(const dw_bulk_copy *copy, const uint8_t *far)
{
    const uint32_t chunks = (copy->box.axes[0].inside + DW_CHUNK_BYTES - 1) / DW_CHUNK_BYTES;
    const uint32_t bytes = chunks * DW_CHUNK_BYTES;
    const size_t room = copy->far.allocation->bytes - (size_t)(far - copy->far.allocation->base);
    return bytes < room ? bytes : (uint32_t)room;
}

#endif

/* The exact bytes that a bulk or tensor copy touches at each end. */
#include <string.h>

#include "engine/events.h"
#include "isa/bulk_copy.h"
#include "isa/mbarrier_object.h"
#include "isa/state.h"

enum { FIRST_CAPACITY = 16 };

/* A cluster has one, which each footprint reuses. */
typedef struct dw_piece_list {
    dw_cluster *cluster;
    dw_piece *pieces;
    size_t count;
    size_t capacity;
} piece_list;

static piece_list *empty_list(dw_cluster *cluster)
{
    dw_isa_cluster *state = dw_cluster_state(cluster);
    if (state->bulk_pieces == NULL) {
        state->bulk_pieces = dw_cluster_take(cluster, sizeof(piece_list));
        state->bulk_pieces->cluster = cluster;
    }
    state->bulk_pieces->count = 0;
    return state->bulk_pieces;
}

static void grow(piece_list *list)
{
    const dw_piece *old = list->pieces;
    list->capacity = old == NULL ? FIRST_CAPACITY : 2 * list->capacity;
    list->pieces = dw_cluster_take(list->cluster, list->capacity * sizeof *old);
    if (old != NULL) {
        memcpy(list->pieces, old, list->count * sizeof *old);
    }
}

static void add(piece_list *list, dw_piece piece)
{
    dw_piece *last = list->count > 0 ? &list->pieces[list->count - 1] : NULL;
    if (last != NULL && last->host + last->bytes == piece.host) {
        last->bytes += piece.bytes;
        return;
    }
    if (list->count == list->capacity) {
        grow(list);
    }
    list->pieces[list->count++] = piece;
}

/* The first `bytes` of a row. A swizzle keeps a full row together, and scatters a part of one. */
static void add_tile_row(piece_list *list, const dw_bulk_copy *copy, uint32_t row, uint32_t bytes)
{
    const dw_box *box = &copy->box;
    if (box->swizzle == DW_SWIZZLE_NONE || bytes == box->pitch) {
        add(list, (dw_piece){copy->tile.host + (size_t)row * box->pitch, bytes});
        return;
    }
    const uint32_t address = dw_shared_offset(&copy->tile);
    for (uint32_t byte = 0; byte < bytes; byte += DW_CHUNK_BYTES) {
        add(list, (dw_piece){copy->tile.host + dw_box_tile_offset(box, address, row, byte),
                             DW_CHUNK_BYTES});
    }
}

static bool is_inward(const dw_bulk_copy *copy)
{
    return copy->bar != NULL;
}

static piece_list *tile_pieces(dw_cluster *cluster, const dw_bulk_copy *copy)
{
    piece_list *list = empty_list(cluster);
    for (uint32_t row = 0; row < copy->box.rows; row++) {
        if (is_inward(copy)) {
            add_tile_row(list, copy, row, copy->box.axes[0].count);
            continue;
        }
        const uint8_t *far = dw_box_far_row(&copy->box, row);
        if (far != NULL) {
            add_tile_row(list, copy, row, dw_bulk_stored_bytes(copy, far));
        }
    }
    return list;
}

static piece_list *far_pieces(dw_cluster *cluster, const dw_bulk_copy *copy)
{
    piece_list *list = empty_list(cluster);
    for (uint32_t row = 0; row < copy->box.rows; row++) {
        uint8_t *far = dw_box_far_row(&copy->box, row);
        if (far != NULL) {
            add(list, (dw_piece){far, is_inward(copy) ? copy->box.axes[0].inside
                                                      : dw_bulk_stored_bytes(copy, far)});
        }
    }
    return list;
}

static dw_footprint read_of(const dw_bulk_copy *copy, const dw_place *region,
                            const piece_list *list)
{
    return (dw_footprint){.origin = copy->origin,
                          .kind = DW_READ,
                          .region = *region,
                          .pieces = list->pieces,
                          .piece_count = list->count,
                          .completion = is_inward(copy) ? DW_COMPLETES_ON_MBARRIER
                                                        : DW_COMPLETES_WITH_BULK_READS,
                          .signals = is_inward(copy) ? &copy->bar->seal : NULL,
                          .serial = copy->group};
}

static dw_footprint write_of(const dw_bulk_copy *copy, const dw_place *region,
                             const piece_list *list)
{
    dw_footprint footprint = read_of(copy, region, list);
    footprint.kind = DW_WRITE;
    if (!is_inward(copy)) {
        footprint.completion = DW_COMPLETES_WITH_BULK_WRITES;
    }
    if (copy->reduction != DW_NO_REDUCTION) {
        footprint.kind = DW_UPDATE;
        footprint.element_bytes = dw_data_type_bytes(copy->type);
        footprint.commutes = dw_bulk_commuting_class(copy);
    }
    return footprint;
}

static void announce(const dw_thread *self, const dw_bulk_copy *copy, dw_footprint footprint)
{
    const bool writes = footprint.kind != DW_READ;
    dw_place place = footprint.region;
    for (size_t i = 0; i < footprint.piece_count; i++) {
        place.host = footprint.pieces[i].host;
        place.bytes = footprint.pieces[i].bytes;
        dw_require_unsealed(self, &place, writes ? copy->name->write : copy->name->read);
        if (writes) {
            dw_save_before_write(self, &place);
        }
    }
    DW_ANNOUNCE(self->cluster, async_access, self, &footprint);
}

static void announce_map(const dw_thread *self, const dw_bulk_copy *copy)
{
    if (copy->map.bytes != 0) {
        piece_list *list = empty_list(self->cluster);
        add(list, (dw_piece){copy->map.host, copy->map.bytes});
        dw_footprint footprint = read_of(copy, &copy->map, list);
        footprint.origin = DW_ORIGIN_TENSOR_MAP;
        announce(self, copy, footprint);
    }
}

void dw_bulk_announce_inward(const dw_thread *self, const dw_bulk_copy *copy)
{
    announce_map(self, copy);
    if (self->cluster->run->listener != NULL || copy->far.cta != NULL) {
        announce(self, copy, read_of(copy, &copy->far, far_pieces(self->cluster, copy)));
    }
    announce(self, copy, write_of(copy, &copy->tile, tile_pieces(self->cluster, copy)));
}

void dw_bulk_announce_outward(const dw_thread *self, const dw_bulk_copy *copy)
{
    announce_map(self, copy);
    dw_footprint source = read_of(copy, &copy->tile, tile_pieces(self->cluster, copy));
    source.is_stored = copy->reduction == DW_NO_REDUCTION;
    announce(self, copy, source);
    announce(self, copy, write_of(copy, &copy->far, far_pieces(self->cluster, copy)));
}

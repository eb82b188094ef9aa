/* The bytes that a bulk or tensor copy delivers when it lands. What the ISA leaves open here is as
 * measured; docs/bulk-copies.md lists it. */
#include <string.h>

#include "isa/atomic.h"
#include "isa/bulk_copy.h"
#include "tensor/format.h"

enum {
    NAN_FILL = 0x7FF7, /* in every 16 bits, which makes a NaN of every type */
    TF32_SHIFT = 13
};

uint32_t dw_bulk_commuting_class(const dw_bulk_copy *copy)
{
    return dw_commuting_class_of(copy->reduction, copy->type);
}

/* Unlike an atomic, and despite the ISA, a sum of f32 keeps subnormals. */
static void reduce_into(const dw_bulk_copy *copy, uint8_t *to, const uint8_t *from, uint32_t bytes)
{
    const uint32_t size = dw_data_type_bytes(copy->type);
    for (uint32_t at = 0; at + size <= bytes; at += size) {
        uint64_t value = 0;
        dw_atomic_load(from + at, size, &value);
        (void)dw_atomic_reduce(to + at, copy->reduction, copy->type, value, true);
    }
}

static void deliver(const dw_bulk_copy *copy, uint8_t *to, const uint8_t *from, uint32_t bytes)
{
    if (copy->reduction == DW_NO_REDUCTION) {
        memcpy(to, from, bytes);
    } else {
        reduce_into(copy, to, from, bytes);
    }
}

static bool rounds_to_tf32(const dw_bulk_copy *copy)
{
    return copy->type == DW_DATA_TF32 || copy->type == DW_DATA_TF32_FTZ;
}

static uint32_t rounded_to_tf32(uint32_t bits)
{
    const dw_number number = dw_decode(&dw_format_f32, bits);
    if (number.kind != DW_FINITE) {
        return number.kind == DW_NAN ? dw_canonical_nan(&dw_format_tf32) << TF32_SHIFT : bits;
    }
    return dw_round(&dw_format_tf32, DW_NEAREST_EVEN, dw_value_of(&dw_format_f32, number))
           << TF32_SHIFT;
}

/* A row of a tensor that is partly fill, or must be rounded. */
static const uint8_t *compose_row(const dw_bulk_copy *copy, const uint8_t *far, uint8_t *row)
{
    const dw_box_axis *bytes = &copy->box.axes[0];
    const uint16_t fill = copy->fill == DW_OOB_FILL_NAN ? NAN_FILL : 0;
    for (uint32_t at = 0; at < bytes->count; at += sizeof fill) {
        memcpy(row + at, &fill, sizeof fill);
    }
    if (far != NULL) {
        memcpy(row + bytes->first, far, bytes->inside);
    }
    for (uint32_t at = 0; far != NULL && rounds_to_tf32(copy) && at < bytes->inside;
         at += sizeof(uint32_t)) {
        uint32_t word = 0;
        memcpy(&word, far + at, sizeof word);
        word = rounded_to_tf32(word);
        memcpy(row + bytes->first + at, &word, sizeof word);
    }
    return row;
}

void dw_bulk_move_inward(const dw_bulk_copy *copy)
{
    const dw_box box = copy->box; /* a local, which the stores below cannot alias */
    const uint32_t address = dw_shared_offset(&copy->tile);
    const uint32_t bytes = box.axes[0].count;
    const bool as_it_is = box.axes[0].inside == bytes && !rounds_to_tf32(copy);
    uint8_t *tile = copy->tile.host;
    uint8_t composed[DW_MOST_ROW_BYTES];
    for (uint32_t row = 0; row < box.rows; row++) {
        const uint8_t *from = dw_box_far_row(&box, row);
        from = from != NULL && as_it_is ? from : compose_row(copy, from, composed);
        if (box.swizzle == DW_SWIZZLE_NONE) {
            deliver(copy, tile + (size_t)row * box.pitch, from, bytes);
            continue;
        }
        for (uint32_t at = 0; at < bytes; at += DW_CHUNK_BYTES) {
            memcpy(tile + dw_box_tile_offset(&box, address, row, at), from + at, DW_CHUNK_BYTES);
        }
    }
}

void dw_bulk_move_outward(const dw_bulk_copy *copy)
{
    const dw_box box = copy->box;
    const uint32_t address = dw_shared_offset(&copy->tile);
    const uint8_t *tile = copy->staged != NULL ? copy->staged : copy->tile.host;
    alignas(DW_CHUNK_BYTES) uint8_t unswizzled[DW_MOST_ROW_BYTES];
    for (uint32_t row = 0; row < box.rows; row++) {
        uint8_t *to = dw_box_far_row(&box, row);
        if (to == NULL) {
            continue;
        }
        const uint32_t bytes = dw_bulk_stored_bytes(copy, to);
        if (box.swizzle == DW_SWIZZLE_NONE) {
            deliver(copy, to, tile + (size_t)row * box.pitch, bytes);
            continue;
        }
        for (uint32_t at = 0; at < bytes; at += DW_CHUNK_BYTES) {
            memcpy(unswizzled + at, tile + dw_box_tile_offset(&box, address, row, at),
                   DW_CHUNK_BYTES);
        }
        deliver(copy, to, unswizzled, bytes);
    }
}

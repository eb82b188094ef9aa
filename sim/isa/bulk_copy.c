/* The tile of a bulk or tensor copy. */
#include "isa/bulk_copy.h"

#include "engine/events.h"
#include "isa/state.h"

enum { TENSOR_TILE_ALIGNMENT = 128 };

/* A tile may be loaded in several equal boxes, of which only the first is aligned to the period. So
 * a box is suspect only where no row of such boxes could have put it. */
static void warn_of_broken_pattern(const dw_thread *self, const dw_bulk_copy *copy)
{
    const uint32_t period = dw_swizzle_period(copy->box.swizzle);
    const uint32_t sizes = period | copy->box.rows * copy->box.pitch;
    const uint32_t common_factor = sizes & -sizes;
    if (copy->tile.cta == NULL) {
        __builtin_unreachable(); /* a tile is in shared memory, which the analyzer cannot see */
    }
    const uint32_t offset = dw_shared_offset(&copy->tile);
    if (offset % common_factor == 0) {
        return;
    }
    dw_diagnosis *diagnosis = dw_blame_once(
        dw_actor_of(self), DW_NOWHERE, DW_KIND_SWIZZLE_ALIGNMENT,
        "the swizzled tile at %s is %u bytes past a multiple of %u, so it starts in mid-pattern",
        dw_name_place(&copy->tile, self->cta).text, offset % period, period);
    dw_help(diagnosis, "align it to %u bytes, or swizzle its shared addresses and not its offsets",
            period);
    if (diagnosis != NULL) {
        diagnosis->severity = DW_SEVERITY_WARNING;
        diagnosis->suppressible = true;
        dw_findings_ready(self->cluster);
    }
}

dw_bulk_copy *dw_bulk_begin(dw_thread *self, const dw_bulk_copy *copy, dw_address tile,
                            uint32_t spaces, const char *what)
{
    /* A shared pointer has the low bits of its address. */
    const dw_demand demand = {
        what, dw_box_tile_span(&copy->box, (uint32_t)tile),
        copy->origin == DW_ORIGIN_TENSOR_COPY ? TENSOR_TILE_ALIGNMENT : DW_CHUNK_BYTES, spaces};
    const dw_place place = dw_locate(self, tile, demand);
    dw_bulk_copy *record = dw_async_obtain(
        self->cluster, &dw_cluster_state(self->cluster)->spare_bulk_copies, sizeof *record);
    *record = *copy;
    record->operation = (dw_async){.issuer = dw_actor_of(self), .name = copy->name->plain};
    record->tile = place;
    if (self->cluster->run->listener != NULL && copy->box.swizzle != DW_SWIZZLE_NONE) {
        warn_of_broken_pattern(self, record);
    }
    self->effects++;
    return record;
}

/* Bulk and tensor copies to shared memory, which complete their bytes on an mbarrier. */
#include "isa/bulk_copy.h"
#include "isa/instruction.h"
#include "isa/mbarrier_object.h"
#include "isa/state.h"

static void land(dw_async *operation)
{
    const dw_bulk_copy *copy = (const dw_bulk_copy *)operation;
    dw_bulk_move_inward(copy);
    dw_mbarrier_deliver_copy(operation, copy->bar);
    dw_async_recycle(&copy->tile.cta->cluster->isa->spare_bulk_copies, operation);
}

/* The ISA forbids this only to a plain copy. A GPU faults on a reduction that has no cluster. */
static void require_may_stay_at_home(const dw_thread *self, const dw_bulk_copy *copy)
{
    const char *what = copy->name->quoted;
    if (copy->reduction == DW_NO_REDUCTION) {
        dw_fail(self, DW_KIND_ASYNC_TARGET, "%s cannot copy within the caller's own CTA", what);
    }
    if (self->cluster->run->cluster_ctas == 1) {
        dw_fail(self, DW_KIND_ASYNC_TARGET,
                "%s to shared memory needs a cluster of more than one CTA", what);
    }
}

static void issue_to_one(dw_thread *self, const dw_bulk_copy *described, dw_address tile,
                         dw_address bar)
{
    const char *what = described->name->quoted;
    dw_bulk_copy *copy =
        dw_bulk_begin(self, described, tile, DW_SPACE_SHARED, described->name->write);
    const dw_place signal = dw_mbarrier_locate(self, bar, true, what);
    if (signal.cta != copy->tile.cta) {
        dw_fail(self, DW_KIND_ASYNC_TARGET, "%s writes to %s, but its barrier is in %s", what,
                dw_name_block(copy->tile.cta).text, dw_name_block(signal.cta).text);
    }
    if (copy->far.cta == copy->tile.cta) {
        require_may_stay_at_home(self, copy);
    }
    dw_mbarrier_before_signal(self, &signal, DW_EFFECT_SIGNALS);
    dw_require_running(self, &copy->tile, what);
    copy->bar = dw_mbarrier_live_at(self, &signal, what);
    copy->operation.land = land;
    copy->operation.tx_bytes = (uint32_t)dw_box_bytes(&copy->box);
    DW_ANNOUNCE(self->cluster, signal, self, &copy->bar->seal,
                &(dw_signal){.order = DW_RELAXED, .lands_later = true});
    dw_bulk_announce_inward(self, copy);
    dw_async_issue(&copy->bar->signals, &copy->operation);
}

static dw_address in_rank(uint32_t address, uint32_t rank)
{
    return dw_address_of_integer(rank << DW_RANK_SHIFT | (address & DW_OFFSET_MASK));
}

void dw_bulk_issue_inward(dw_thread *self, const dw_bulk_copy *copy, dw_bulk_target target)
{
    if (!target.multicast) {
        issue_to_one(self, copy, target.tile, target.bar);
        return;
    }
    const uint32_t ranks = self->cluster->run->cluster_ctas;
    if (target.mask >> ranks != 0) {
        dw_fail(self, DW_KIND_CLUSTER_RANK,
                "%s has the multicast mask 0x%x, but the cluster has %u CTA%s", copy->name->quoted,
                target.mask, ranks, ranks == 1 ? "" : "s");
    }
    const uint32_t tile = dw_shared_address(self, target.tile, copy->name->quoted);
    const uint32_t bar = dw_shared_address(self, target.bar, copy->name->quoted);
    for (uint32_t rest = target.mask; rest != 0; rest &= rest - 1) {
        const uint32_t rank = dw_lowest_bit(rest);
        issue_to_one(self, copy, in_rank(tile, rank), in_rank(bar, rank));
    }
}

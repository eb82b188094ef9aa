#include "ptx/runtime/signalling.h"

#include "isa/instruction.h"
#include "isa/mbarrier_object.h"

dw_address dw_rt_own_mbarrier(const dw_site *site, dw_address bar)
{
    (void)dw_mbarrier_locate(dw_enter(site), bar, false, "a `.shared::cta` instruction");
    return bar;
}

dw_address dw_rt_own_destination(const dw_site *site, dw_address to)
{
    const dw_thread *self = dw_enter(site);
    const uint32_t rank = (uint32_t)to >> DW_RANK_SHIFT;
    if (rank != self->cta->rank && rank < self->cluster->run->cluster_ctas) {
        dw_fail(self, DW_KIND_ASYNC_TARGET, "a copy to `.shared::cta` is given an address in %s",
                dw_name_block(&self->cluster->ctas[rank]).text);
    }
    return to;
}

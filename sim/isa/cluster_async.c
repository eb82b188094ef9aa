/* Stores and reductions that complete bytes on an mbarrier. PTX ISA: st.async, red.async. */
#include <string.h>

#include "engine/events.h"
#include "isa/combine.h"
#include "isa/instruction.h"
#include "isa/mbarrier_object.h"
#include "isa/state.h"

typedef struct remote_store {
    dw_transfer transfer;
    dw_mbarrier_state *bar;
    dw_operation operation; /* if the transfer reduces */
    dw_type type;
} remote_store;

static void land_store(dw_async *operation)
{
    remote_store *store = (remote_store *)operation;
    const dw_place *to = &store->transfer.to;
    dw_cluster *cluster = to->cta->cluster;

    if (store->transfer.reduces) {
        uint64_t old = 0;
        memcpy(&old, to->host, to->bytes);
        store->transfer.data[0] =
            dw_combine(store->operation, store->type, old, store->transfer.data[0]);
    }
    memcpy(to->host, store->transfer.data, to->bytes);
    dw_mbarrier_count_bytes(operation->issuer, store->bar, DW_SIGNAL_COMPLETE, (uint32_t)to->bytes);
    dw_async_recycle(&cluster->isa->spare_stores, operation);
}

static remote_store *prepare(dw_thread *self, bool reduces, dw_address to, dw_address bar,
                             uint32_t bytes)
{
    const char *name = reduces ? "red.async" : "st.async";
    const char *what = reduces ? "`red.async`" : "`st.async`";
    dw_require_sm(self, 90, name);

    const dw_place place = dw_locate(self, to, (dw_demand){what, bytes, bytes, DW_SPACE_SHARED});
    const dw_place signal = dw_mbarrier_locate(self, bar, true, what);
    if (signal.cta != place.cta) {
        dw_fail(self, DW_KIND_ASYNC_TARGET, "%s writes to %s, but its barrier is in %s", what,
                dw_name_block(place.cta).text, dw_name_block(signal.cta).text);
    }
    if (reduces && place.cta == self->cta) {
        dw_fail(self, DW_KIND_ASYNC_TARGET, "`red.async` cannot write to the caller's own CTA");
    }
    if (self->cluster->run->cluster_ctas == 1) {
        dw_fail(self, DW_KIND_ASYNC_TARGET, "`st.async` needs a cluster of more than one CTA");
    }
    dw_mbarrier_before_signal(self, &signal, DW_EFFECT_SIGNALS);
    dw_require_running(self, &place, what);
    dw_require_unsealed(self, &place, what);
    dw_mbarrier_state *state = dw_mbarrier_live_at(self, &signal, what);
    remote_store *store = dw_async_obtain(
        self->cluster, &dw_cluster_state(self->cluster)->spare_stores, sizeof *store);
    *store = (remote_store){.transfer = {.operation = {.land = land_store,
                                                       .issuer = dw_actor_of(self),
                                                       .name = name,
                                                       .tx_bytes = bytes,
                                                       .is_transfer = true},
                                         .signals = &state->seal,
                                         .to = place,
                                         .reduces = reduces},
                            .bar = state};
    return store;
}

static void issue(const dw_thread *self, remote_store *store)
{
    DW_ANNOUNCE(self->cluster, signal, self, &store->bar->seal,
                &(dw_signal){.order = DW_RELAXED, .lands_later = true});
    DW_ANNOUNCE(self->cluster, transfer_issued, &store->transfer);
    dw_async_issue(&store->bar->signals, &store->transfer.operation);
}

void dw_op_st_async(const dw_site *site, dw_type type, uint32_t elements, dw_address to,
                    dw_address bar, uint64_t x, uint64_t y, uint64_t z, uint64_t w)
{
    dw_thread *self = dw_enter(site);
    if (self == NULL) {
        return;
    }
    const bool wide = DW_TYPE_BYTES(type) == sizeof(uint64_t);
    remote_store *store = prepare(self, false, to, bar, elements * DW_TYPE_BYTES(type));
    store->transfer.data[0] = wide ? x : x | y << 32;
    store->transfer.data[1] = wide ? y : z | w << 32;
    issue(self, store);
}

void dw_op_red_async(const dw_site *site, dw_operation operation, dw_type type, dw_address to,
                     dw_address bar, uint64_t value)
{
    dw_thread *self = dw_enter(site);
    if (self == NULL) {
        return;
    }
    remote_store *store = prepare(self, true, to, bar, DW_TYPE_BYTES(type));
    store->operation = operation;
    store->type = type;
    store->transfer.commutes = dw_commuting_class(operation, type);
    store->transfer.data[0] = value;
    issue(self, store);
}

void dw_remote_stores_after_exit(dw_cta *cta)
{
    for (const dw_mbarrier_state *bar = cta->isa != NULL ? cta->isa->mbarriers : NULL; bar != NULL;
         bar = bar->next) {
        for (const dw_async *late = bar->signals.head; late != NULL; late = late->next) {
            if (late->tx_bytes == 0 || late->issuer.thread->cta == cta) {
                continue;
            }
            dw_diagnosis *diagnosis =
                dw_blame(late->issuer, DW_KIND_PEER_LIFETIME,
                         "this `%s` is still in flight when its target, %s, exits", late->name,
                         dw_name_block(cta).text);
            dw_help(diagnosis, "the target must wait on %s before it exits",
                    dw_mbarrier_name(bar, cta).text);
            dw_cluster_abort(cta->cluster);
        }
    }
}

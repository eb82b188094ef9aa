/* Remote atomics. OpenSHMEM: Atomic Memory Operations. */
#include <drywarp/shmem.h>

#include "isa/instruction.h"
#include "shmem/network.h"
#include "shmem/symmetric.h"

void dw_op_shmem_atomic(const dw_site *site, dw_operation operation, dw_type type,
                        volatile void *to, uint64_t value, int32_t pe)
{
    dw_thread *self = dw_enter(site);
    if (self == NULL) {
        return;
    }
    const char *name = operation == DW_EXCH ? "an atomic set" : "a remote atomic";
    const dw_place word = dw_locate_remote(self, to, pe, dw_word_demand(name, type));
    const dw_word_update update = {operation, type, value, 0};
    dw_remote atomic = {.operation.name = name, .pe = (uint32_t)pe};
    dw_aim_at_word(&atomic, &word, &update);
    dw_network_send(self, &atomic, NULL, &update);
}

static dw_remote fetch_of(const dw_thread *self, dw_type type, const volatile void *at, int32_t pe)
{
    const char *name = "a remote atomic";
    return (dw_remote){.operation.name = name,
                       .pe = (uint32_t)pe,
                       .word = dw_locate_remote(self, at, pe, dw_word_demand(name, type)),
                       .kind = DW_READ,
                       .fetches = true};
}

uint64_t dw_op_shmem_fetch_op(const dw_site *site, dw_operation operation, dw_type type,
                              volatile void *at, uint64_t value, uint64_t compare, int32_t pe)
{
    dw_thread *self = dw_enter(site);
    if (self == NULL) {
        return 0;
    }
    const dw_word_update update = {operation, type, value, compare};
    dw_remote atomic = fetch_of(self, type, at, pe);
    atomic.kind = DW_UPDATE;
    return dw_network_fetch(self, &atomic, &update, DW_KERNEL_FRAMES(self));
}

uint64_t dw_op_shmem_fetch(const dw_site *site, dw_type type, const volatile void *at, int32_t pe)
{
    dw_thread *self = dw_enter(site);
    if (self == NULL) {
        return 0;
    }
    const dw_remote atomic = fetch_of(self, type, at, pe);
    return dw_network_fetch(self, &atomic, NULL, DW_KERNEL_FRAMES(self));
}

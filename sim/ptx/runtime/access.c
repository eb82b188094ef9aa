#include "ptx/runtime/access.h"

#include <string.h>

#include "engine/constants.h"
#include "engine/pages.h"
#include "isa/atomic.h"
#include "isa/instruction.h"
#include "isa/memory.h"

enum { DISCARDED_BYTES = 128 };

/* A compiler merges neighbouring loads, so any of them may cover padding. */
static const dw_access weak[] = {
    [DW_READ] = {.kind = DW_READ, .aggregate = true}, [DW_WRITE] = {.kind = DW_WRITE}};

static inline bool is_in_live_frame(const dw_rt_thread *c, dw_address address, size_t bytes)
{
    const dw_rt_frame *frame = address >= c->local_window ? c->frame : NULL;
    for (; frame != NULL; frame = frame->caller) {
        if (address >= (uintptr_t)frame->bytes) {
            const size_t offset = address - (uintptr_t)frame->bytes;
            return offset < frame->size && bytes <= frame->size - offset;
        }
    }
    return false;
}

/* The engine takes the whole stack for local memory, registers and return addresses included. */
static dw_place locate(const dw_rt_thread *c, const dw_thread *self, dw_address address,
                       dw_demand demand)
{
    const bool is_local = demand.spaces == DW_SPACE_LOCAL ||
                          address - c->local_window < self->stack_top - c->local_window;
    if (is_local && !is_in_live_frame(c, address, demand.bytes)) {
        dw_fail(self, DW_KIND_OUT_OF_BOUNDS,
                "%s of %zu byte%s in local memory is outside the variables of the active functions",
                demand.what, demand.bytes, demand.bytes == 1 ? "" : "s");
    }
    if (demand.spaces == (DW_SPACE_CONSTANT | DW_SPACE_LOCAL) && !is_local &&
        !dw_is_argument(self->cluster->run, address, demand.bytes)) {
        dw_fail(self, DW_KIND_OUT_OF_BOUNDS, "%s is outside the kernel's %zu bytes of parameters",
                demand.what, self->cluster->run->kernel->args_bytes);
    }
    return dw_locate(self, address, demand);
}

static inline dw_demand demand_for(dw_access_kind kind, uint32_t bytes, uint32_t spaces)
{
    return (dw_demand){dw_access_name(kind), bytes, bytes, spaces};
}

static inline void *access_weakly(const dw_rt_thread *c, const dw_site *site, dw_address address,
                                  uint32_t bytes, uint32_t spaces, dw_access_kind kind)
{
    if ((spaces & DW_SPACE_LOCAL) != 0 && (address & (bytes - 1)) == 0 &&
        is_in_live_frame(c, address, bytes)) {
        return (void *)(uintptr_t)address;
    }
    dw_thread *self = dw_enter(site);
    const dw_place place = locate(c, self, address, demand_for(kind, bytes, spaces));
    dw_begin_weak(self, &place, &weak[kind], NULL);
    return place.host;
}

void *dw_rt_load(const dw_rt_thread *c, const dw_site *site, dw_address address, uint32_t bytes,
                 uint32_t spaces)
{
    return access_weakly(c, site, address, bytes, spaces, DW_READ);
}

void *dw_rt_store(const dw_rt_thread *c, const dw_site *site, dw_address address, uint32_t bytes,
                  uint32_t spaces)
{
    return access_weakly(c, site, address, bytes, spaces, DW_WRITE);
}

const void *dw_rt_load_within_step(const dw_rt_thread *c, uint64_t address, uint32_t bytes)
{
    const dw_place place = locate(c, dw_current, dw_address_of_pointer((void *)address),
                                  demand_for(DW_READ, bytes, DW_SPACE_ANY));
    dw_touch(dw_current, &place, &weak[DW_READ]);
    return place.host;
}

/* Whether nothing but the caller has to know of a read. */
static inline bool goes_unseen(const dw_cluster *cluster)
{
    return cluster->run->listener == NULL && !cluster->run->observed && cluster->polls.watch == 0;
}

static void *access_in(dw_thread *self, dw_address address, uint32_t bytes, uint32_t spaces,
                       dw_access_kind kind)
{
    const dw_place place = dw_locate(self, address, demand_for(kind, bytes, spaces));
    dw_begin_weak(self, &place, &weak[kind], NULL);
    return place.host;
}

static inline void *access_global(const dw_site *site, uint64_t address, uint32_t bytes,
                                  dw_access_kind kind)
{
    dw_thread *self = dw_current;
    dw_step(self, dw_where_site(site));
    const dw_allocation *recent = dw_recent_allocation(self->cluster, address, bytes);
    if (recent == NULL || recent->use != DW_FOR_ANYTHING || (address & (bytes - 1)) != 0) {
        /* The GPU's windows for constants and arguments lie within the global one. */
        return access_in(self, address & ~DW_ADDRESS_IS_SHARED, bytes,
                         DW_SPACE_GLOBAL | (kind == DW_READ ? DW_SPACE_CONSTANT : 0), kind);
    }
    uint8_t *host = (uint8_t *)(uintptr_t)address;
    if (kind != DW_READ || !goes_unseen(self->cluster)) {
        dw_begin_weak(self, &(dw_place){host, bytes, DW_SPACE_GLOBAL, NULL, recent}, &weak[kind],
                      NULL);
    }
    return host;
}

void *dw_rt_load_global(const dw_site *site, uint64_t address, uint32_t bytes)
{
    return access_global(site, address, bytes, DW_READ);
}

void *dw_rt_store_global(const dw_site *site, uint64_t address, uint32_t bytes)
{
    return access_global(site, address, bytes, DW_WRITE);
}

static inline void *access_shared(const dw_site *site, uint32_t address, uint32_t bytes,
                                  dw_access_kind kind)
{
    dw_thread *self = dw_current;
    dw_step(self, dw_where_site(site));
    const dw_run *run = self->cluster->run;
    dw_cta *cta = self->cta;
    const uint64_t offset = address - (cta->rank << DW_RANK_SHIFT);
    if (offset < run->shared_begin || offset + bytes > run->shared_end ||
        (offset & (bytes - 1)) != 0) {
        return access_in(self, dw_address_of_integer(address), bytes, DW_SPACE_OWN_SHARED, kind);
    }
    uint8_t *host = cta->window + offset;
    if (kind != DW_READ || dw_may_be_sealed(cta, offset, bytes) || !goes_unseen(self->cluster)) {
        dw_begin_weak(self, &(dw_place){host, bytes, DW_SPACE_OWN_SHARED, cta, NULL}, &weak[kind],
                      NULL);
    }
    return host;
}

void *dw_rt_load_shared(const dw_site *site, uint32_t address, uint32_t bytes)
{
    return access_shared(site, address, bytes, DW_READ);
}

void *dw_rt_store_shared(const dw_site *site, uint32_t address, uint32_t bytes)
{
    return access_shared(site, address, bytes, DW_WRITE);
}

void *dw_rt_load_speculatively(const dw_site *site, uint32_t address, uint32_t bytes)
{
    static const dw_access load = {.kind = DW_READ, .aggregate = true, .speculative = true};
    dw_thread *self = dw_enter(site);
    const dw_place place = dw_locate(self, dw_address_of_integer(address),
                                     demand_for(DW_READ, bytes, DW_SPACE_OWN_SHARED));
    dw_begin_weak(self, &place, &load, NULL);
    return place.host;
}

static dw_place begin_strong(const dw_rt_thread *c, const dw_site *site, dw_address address,
                             dw_rt_strong form, dw_access_kind kind)
{
    dw_thread *self = dw_enter(site);
    const dw_access access = {.kind = kind,
                              .order = (dw_order)form.order,
                              .scope = (dw_scope)form.scope,
                              .aggregate = kind == DW_READ};
    dw_require_scope(self, access.scope);
    const dw_place place = locate(c, self, address, demand_for(kind, form.bytes, form.spaces));
    dw_begin_strong(self, &place, form.element_bytes, &access, NULL);
    return place;
}

void dw_rt_load_strong(const dw_rt_thread *c, const dw_site *site, dw_address address,
                       dw_rt_strong form, void *values)
{
    dw_atomic_load(begin_strong(c, site, address, form, DW_READ).host, form.bytes, values);
}

void dw_rt_load_guess(const dw_rt_thread *c, const dw_site *site, dw_address address,
                      dw_rt_strong form, void *value)
{
    if (dw_current->cluster->run->config.strict) {
        memcpy(value, dw_rt_load(c, site, address, form.bytes, form.spaces), form.bytes);
    } else {
        dw_rt_load_strong(c, site, address, form, value);
    }
}

void dw_rt_store_strong(const dw_rt_thread *c, const dw_site *site, dw_address address,
                        dw_rt_strong form, const void *values)
{
    dw_atomic_store(begin_strong(c, site, address, form, DW_WRITE).host, form.bytes, values);
}

void dw_rt_update(const dw_rt_thread *c, const dw_site *site, dw_address address, dw_rt_strong form,
                  const void *values, void *old)
{
    dw_thread *self = dw_enter(site);
    const dw_update update = {(dw_operation)form.operation,
                              (dw_data_type)form.type,
                              (dw_order)form.order,
                              (dw_scope)form.scope,
                              values,
                              form.operation == DW_CAS ? (const uint8_t *)values + form.bytes
                                                       : NULL,
                              old};
    const dw_place place = locate(c, self, address, demand_for(DW_UPDATE, form.bytes, form.spaces));
    if (place.space == DW_SPACE_PEER_SHARED && form.bytes == sizeof(uint32_t) &&
        dw_data_type_bytes(update.type) < form.bytes) {
        dw_warn_of_difference(self,
                              "an H200 with ptxas 13.0 adds a pair of halves in another CTA's "
                              "memory as one integer; here the sum is the ISA's");
    }
    dw_make_update(self, &place, &update, NULL);
}

void dw_rt_discard(const dw_site *site, dw_address address)
{
    dw_thread *self = dw_enter(site);
    const dw_place place = dw_locate(
        self, address, (dw_demand){"`discard`", DISCARDED_BYTES, DISCARDED_BYTES, DW_SPACE_GLOBAL});
    dw_begin_weak(self, &place, &(dw_access){.kind = DW_WRITE, .opaque = true}, NULL);
    memset(place.host, DW_POISON, place.bytes);
}

/* The checker has one order for all memory, so it may miss a race, and can prove nothing. */
void dw_rt_restricted_fence(const dw_site *site, dw_order order)
{
    dw_op_fence(site, order, DW_SCOPE_CLUSTER);
    dw_depends_on_schedule(dw_current->cluster, DW_DEPENDS_BEYOND_MOVES);
}

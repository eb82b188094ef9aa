/* Addresses, loads, stores, atomics and fences. PTX ISA: cvta, ld, st, atom, red, membar/fence.
 *
 * Execution is sequentially consistent, so orders, scopes and fences change no value. They matter
 * only to the checker. */
#include "isa/memory.h"

#include <string.h>

#include "engine/grid.h"
#include "engine/sample.h"
#include "isa/atomic.h"
#include "isa/instruction.h"

static dw_demand demand_for(dw_access_kind kind, size_t bytes, uint32_t alignment)
{
    static const uint32_t spaces[] = {
        [DW_READ] = DW_SPACE_ANY, [DW_WRITE] = DW_SPACE_WRITABLE, [DW_UPDATE] = DW_SPACE_DEVICE};
    return (dw_demand){dw_access_name(kind), bytes, alignment, spaces[kind]};
}

dw_place dw_prepare_weak(dw_thread *self, dw_address address, size_t bytes, uint32_t alignment,
                         const dw_access *access, const void *frame)
{
    const dw_place place = dw_locate(self, address, demand_for(access->kind, bytes, alignment));
    dw_begin_weak(self, &place, access, frame);
    return place;
}

static bool learns(const dw_access *access)
{
    return access->kind != DW_WRITE && !access->is_reduction;
}

static void await_turn(dw_thread *self, const dw_place *place, const dw_access *access,
                       const void *frame)
{
    const uint32_t effect = access->kind == DW_READ ? DW_EFFECT_READS
                            : access->commutes != 0 ? access->commutes
                                                    : DW_EFFECT_WRITES;
    dw_before_move(self,
                   &(dw_intent){place->host, (uint32_t)place->bytes, effect,
                                learns(access) ? place->host : NULL, frame, dw_memory_poll(place)});
    if (place->space == DW_SPACE_GLOBAL) {
        dw_take_turn(self->cluster);
        if (learns(access)) {
            dw_note_learning(self->cluster->run);
        }
    } else {
        dw_require_running(self, place, dw_access_name(access->kind));
    }
}

void dw_begin_strong(dw_thread *self, const dw_place *place, size_t element_bytes,
                     const dw_access *access, const void *frame)
{
    if ((place->space & DW_SPACE_DEVICE) == 0) {
        return;
    }
    if (access->kind != DW_READ && self->cluster->run->before_strong_write != NULL) {
        self->cluster->run->before_strong_write(self, place);
    }
    await_turn(self, place, access, frame);
    if (access->kind == DW_READ && self->cluster->stepper == NULL) {
        dw_poll_before_read(self, place);
    } else if (!learns(access) && self->cluster->polls.watch > 0) {
        /* A reduction teaches its thread nothing, so it is no more progress than a store is. */
        dw_watch_access(self, place, DW_WRITE, NULL);
    }
    dw_observe_lane(self, place, access->kind);
    dw_place element = *place;
    for (element.bytes = element_bytes; element.host < place->host + place->bytes;
         element.host += element_bytes) {
        dw_touch(self, &element, access);
    }
}

dw_place dw_prepare_strong(dw_thread *self, dw_access_form form, dw_address address, size_t bytes,
                           const dw_access *access, const void *frame)
{
    dw_demand demand = demand_for(access->kind, bytes, (uint32_t)bytes);
    if (form == DW_ACCESS_ORDERED) {
        demand.spaces = DW_SPACE_DEVICE;
    }
    const dw_place place = dw_locate(self, address, demand);
    dw_begin_strong(self, &place, bytes, access, frame);
    return place;
}

void *dw_op_dynamic_shared(const dw_site *site)
{
    const dw_thread *self = dw_enter_pure(site);
    return self != NULL ? self->cta->window + self->cluster->run->dynamic_begin : NULL;
}

uint32_t dw_op_cvta_to_shared(const dw_site *site, const volatile void *pointer)
{
    const dw_thread *self = dw_enter_pure(site);
    return self != NULL
               ? dw_shared_address(self, dw_address_of_pointer(pointer), "`cvta.to.shared`")
               : 0;
}

void *dw_op_cvta_from_shared(const dw_site *site, uint32_t address)
{
    const dw_thread *self = dw_enter_pure(site);
    return self != NULL ? dw_shared_pointer(self, address) : NULL;
}

static dw_place prepare_shared_word(dw_thread *self, dw_address address, dw_access_kind kind,
                                    const void *frame)
{
    const uint32_t shared =
        dw_shared_address(self, address, kind == DW_READ ? "`ld.shared`" : "`st.shared`");
    return dw_prepare_weak(self, dw_address_of_integer(shared), sizeof(uint32_t), sizeof(uint32_t),
                           &(dw_access){.kind = kind}, frame);
}

uint32_t dw_op_ld_shared(const dw_site *site, dw_address from)
{
    dw_thread *self = dw_enter(site);
    uint32_t value = 0;
    if (self != NULL) {
        memcpy(&value, prepare_shared_word(self, from, DW_READ, DW_KERNEL_FRAMES(self)).host,
               sizeof value);
    }
    return value;
}

void dw_op_st_shared(const dw_site *site, dw_address to, uint32_t value)
{
    dw_thread *self = dw_enter(site);
    if (self != NULL) {
        memcpy(prepare_shared_word(self, to, DW_WRITE, NULL).host, &value, sizeof value);
    }
}

uint64_t dw_op_ld(const dw_site *site, dw_access_form form, dw_order order, dw_scope scope,
                  dw_type type, const volatile void *from)
{
    dw_thread *self = dw_enter(site);
    if (self == NULL) {
        return 0;
    }
    dw_require_scope(self, scope);
    const dw_place place = dw_prepare_strong(
        self, form, dw_address_of_pointer(from), DW_TYPE_BYTES(type),
        &(dw_access){.kind = DW_READ, .order = order, .scope = scope}, DW_KERNEL_FRAMES(self));
    uint64_t value = 0;
    dw_atomic_load(place.host, place.bytes, &value);
    return value;
}

void dw_op_st(const dw_site *site, dw_access_form form, dw_order order, dw_scope scope,
              dw_type type, volatile void *to, uint64_t value)
{
    dw_thread *self = dw_enter(site);
    if (self == NULL) {
        return;
    }
    dw_require_scope(self, scope);
    const dw_place place =
        dw_prepare_strong(self, form, dw_address_of_pointer(to), DW_TYPE_BYTES(type),
                          &(dw_access){.kind = DW_WRITE, .order = order, .scope = scope}, NULL);
    dw_atomic_store(place.host, place.bytes, &value);
}

static void swap(const dw_place *place, const dw_update *update, void *old)
{
    if (update->compare != NULL) {
        memcpy(old, update->compare, place->bytes);
    }
    while (!dw_atomic_replace(place->host, place->bytes, old, update->value) &&
           update->operation == DW_EXCH) {
    }
}

static void reduce(const dw_place *place, const dw_update *update, uint8_t *old)
{
    const bool is_global = place->space == DW_SPACE_GLOBAL;
    const dw_data_type type =
        update->type == DW_DATA_F32 && is_global ? DW_DATA_F32_FTZ : update->type;
    const uint32_t bytes = dw_data_type_bytes(type);
    for (size_t at = 0; at < place->bytes; at += bytes) {
        const uint64_t was =
            dw_atomic_reduce(place->host + at, update->operation, type,
                             dw_peek((const uint8_t *)update->value + at, bytes), is_global);
        memcpy(old + at, &was, bytes);
    }
}

void dw_make_update(dw_thread *self, const dw_place *place, const dw_update *update,
                    const void *frame)
{
    const bool swaps = update->operation >= DW_EXCH;
    const bool is_reduction = update->old == NULL;
    const uint32_t commutes = dw_commuting_class_of(update->operation, update->type);
    const dw_access access = {
        DW_UPDATE,
        update->order,
        update->scope,
        is_reduction ? commutes : 0,
        is_reduction,
        .accumulates = is_reduction || (update->operation == DW_ADD && commutes == 0)};
    dw_require_scope(self, update->scope);
    dw_begin_strong(self, place, swaps ? place->bytes : dw_data_type_bytes(update->type), &access,
                    frame);
    uint64_t old[2] = {0};
    if (swaps) {
        swap(place, update, old);
    } else {
        reduce(place, update, (uint8_t *)old);
    }
    if (is_reduction) {
        return;
    }
    memcpy(update->old, old, place->bytes);
    if (self->cluster->stepper == NULL) {
        dw_poll_after_update(self, place, dw_peek(old, place->bytes),
                             dw_peek(place->host, place->bytes));
    }
}

static void update_at(dw_thread *self, volatile void *at, dw_type type, dw_update update,
                      const void *frame)
{
    const dw_place place =
        dw_locate(self, dw_address_of_pointer(at),
                  demand_for(DW_UPDATE, DW_TYPE_BYTES(type), DW_TYPE_BYTES(type)));
    update.type = dw_data_type_of(type);
    dw_make_update(self, &place, &update, frame);
}

uint64_t dw_op_atom(const dw_site *site, dw_operation operation, dw_order order, dw_scope scope,
                    dw_type type, volatile void *at, uint64_t value, uint64_t compare)
{
    dw_thread *self = dw_enter(site);
    uint64_t old = 0;
    if (self != NULL) {
        update_at(self, at, type,
                  (dw_update){operation, .order = order, scope, &value, &compare, &old},
                  DW_KERNEL_FRAMES(self));
    }
    return old;
}

void dw_op_red(const dw_site *site, dw_operation operation, dw_order order, dw_scope scope,
               dw_type type, volatile void *at, uint64_t value)
{
    dw_thread *self = dw_enter(site);
    if (self != NULL) {
        update_at(self, at, type, (dw_update){operation, .order = order, scope, &value}, NULL);
    }
}

void dw_op_fence(const dw_site *site, dw_order order, dw_scope scope)
{
    const dw_thread *self = dw_enter(site);
    if (self == NULL) {
        return;
    }
    dw_require_scope(self, scope);
    if (order == DW_ACQUIRE || order == DW_RELEASE) {
        dw_require_sm(self, 90, order == DW_ACQUIRE ? "fence.acquire" : "fence.release");
    }
    DW_ANNOUNCE(self->cluster, fence, self, order, scope);
}

void dw_op_fence_mbarrier_init(const dw_site *site)
{
    const dw_thread *self = dw_enter(site);
    if (self != NULL) {
        dw_require_sm(self, 90, "fence.mbarrier_init");
        DW_ANNOUNCE(self->cluster, init_fence, self);
    }
}

void dw_op_fence_proxy_async(const dw_site *site, dw_proxy_space space)
{
    const dw_thread *self = dw_enter(site);
    if (self != NULL) {
        dw_require_sm(self, 90, "fence.proxy.async");
        DW_ANNOUNCE(self->cluster, proxy_fence, self, space);
    }
}

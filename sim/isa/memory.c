/* Addresses, loads, stores, atomics and fences. PTX ISA: cvta, ld, st, atom, red, membar/fence.
 *
 * Execution is sequentially consistent, so orders, scopes and fences change no value. They matter
 * only to the checker. */
#include "isa/memory.h"

#include <string.h>

#include "engine/grid.h"
#include "engine/polling.h"
#include "isa/combine.h"
#include "isa/instruction.h"
#include "tensor/float_add.h"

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
    if (self->cluster->polls.watch > 0 && (place.space & DW_SPACE_DEVICE) != 0) {
        dw_watch_access(self, &place, access->kind, frame);
    }
    dw_touch(self, &place, access);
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
    } else {
        dw_require_running(self, place, dw_access_name(access->kind));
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
    if ((place.space & DW_SPACE_DEVICE) == 0) {
        return place;
    }
    await_turn(self, &place, access, frame);
    if (access->kind == DW_READ && self->cluster->stepper == NULL) {
        dw_poll_before_read(self, &place);
    } else if (!learns(access) && self->cluster->polls.watch > 0) {
        /* A reduction teaches its thread nothing, so it is no more progress than a store is. */
        dw_watch_access(self, &place, DW_WRITE, NULL);
    }
    dw_touch(self, &place, access);
    return place;
}

/* Real atomics, since launches from other host threads may share the memory. */
static uint64_t load(const dw_place *place)
{
    void *word = place->host;
    return place->bytes == sizeof(uint32_t) ? atomic_load((_Atomic uint32_t *)word)
                                            : atomic_load((_Atomic uint64_t *)word);
}

static bool replace(const dw_place *place, uint64_t old, uint64_t value)
{
    void *word = place->host;
    uint32_t narrow = (uint32_t)old;
    return place->bytes == sizeof(uint32_t)
               ? atomic_compare_exchange_weak((_Atomic uint32_t *)word, &narrow, (uint32_t)value)
               : atomic_compare_exchange_weak((_Atomic uint64_t *)word, &old, value);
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
    return load(&place);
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
    while (!replace(&place, load(&place), value)) {
    }
}

static bool is_nan_f64(uint64_t bits)
{
    return bits << 1 > UINT64_C(0x7FF0000000000000) << 1;
}

/* Measured on an H200: global memory prefers the operand's NaN and passes it on as it is; shared
 * memory prefers the old NaN and makes it quiet. */
uint64_t dw_atomic_sum_f64(uint64_t old, uint64_t value, bool global)
{
    const uint64_t preferred = global ? value : old;
    const uint64_t other = global ? old : value;
    if (is_nan_f64(preferred) || is_nan_f64(other)) {
        return (is_nan_f64(preferred) ? preferred : other) | (global ? 0 : UINT64_C(1) << 51);
    }
    const uint64_t sum = dw_bits_of_f64(dw_bits_as_f64(old) + dw_bits_as_f64(value));
    return is_nan_f64(sum) ? UINT64_C(0xFFF8000000000000) : sum;
}

static uint64_t updated(const dw_place *place, dw_operation operation, dw_type type, uint64_t old,
                        uint64_t value)
{
    if (operation == DW_ADD && type == DW_TYPE_F32) {
        return dw_add_f32((uint32_t)old, (uint32_t)value, place->space == DW_SPACE_GLOBAL);
    }
    if (operation == DW_ADD && type == DW_TYPE_F64) {
        return dw_atomic_sum_f64(old, value, place->space == DW_SPACE_GLOBAL);
    }
    return dw_combine(operation, type, old, value);
}

typedef struct atomic_call {
    dw_operation operation;
    dw_type type;
    uint64_t value;
    uint64_t compare;
} atomic_call;

static uint64_t update(dw_thread *self, volatile void *at, atomic_call call,
                       const dw_access *access, const void *frame)
{
    dw_require_scope(self, access->scope);
    const dw_place place = dw_prepare_strong(self, DW_ACCESS_ORDERED, dw_address_of_pointer(at),
                                             DW_TYPE_BYTES(call.type), access, frame);
    uint64_t old = 0;
    uint64_t result = 0;
    do {
        old = load(&place);
        result = call.operation == DW_CAS && old != call.compare
                     ? old
                     : updated(&place, call.operation, call.type, old, call.value);
    } while (!replace(&place, old, result));
    if (learns(access) && self->cluster->stepper == NULL) {
        dw_poll_after_update(self, &place, old, result);
    }
    return old;
}

uint64_t dw_op_atom(const dw_site *site, dw_operation operation, dw_order order, dw_scope scope,
                    dw_type type, volatile void *at, uint64_t value, uint64_t compare)
{
    dw_thread *self = dw_enter(site);
    const dw_access access = {.kind = DW_UPDATE,
                              .order = order,
                              .scope = scope,
                              .accumulates = operation == DW_ADD && DW_TYPE_IS_FLOAT(type)};
    return self != NULL ? update(self, at, (atomic_call){operation, type, value, compare}, &access,
                                 DW_KERNEL_FRAMES(self))
                        : 0;
}

void dw_op_red(const dw_site *site, dw_operation operation, dw_order order, dw_scope scope,
               dw_type type, volatile void *at, uint64_t value)
{
    dw_thread *self = dw_enter(site);
    const dw_access access = {
        DW_UPDATE,          order, scope, dw_commuting_class(operation, type), .is_reduction = true,
        .accumulates = true};
    if (self != NULL) {
        (void)update(self, at, (atomic_call){operation, type, value, 0}, &access, NULL);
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

/* Addresses, loads, stores, atomics and fences. PTX ISA: cvta, ld, st, atom, red, membar/fence.
 *
 * Execution is sequentially consistent, so orders, scopes and fences change no value. */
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
                         dw_access_kind kind, const void *frame)
{
    const dw_place place = dw_locate(self, address, demand_for(kind, bytes, alignment));
    if (self->cluster->polls.watch > 0 && (place.space & DW_SPACE_DEVICE) != 0) {
        dw_watch_access(self, &place, kind, frame);
    }
    dw_touch(self, &place, kind);
    return place;
}

dw_place dw_prepare_strong(dw_thread *self, dw_access_form form, dw_address address, size_t bytes,
                           dw_access_kind kind)
{
    dw_maybe_yield(self);
    dw_demand demand = demand_for(kind, bytes, (uint32_t)bytes);
    if (form == DW_ACCESS_ORDERED) {
        demand.spaces = DW_SPACE_DEVICE;
    }
    const dw_place place = dw_locate(self, address, demand);
    if ((place.space & DW_SPACE_DEVICE) == 0) {
        return place;
    }
    if (place.space == DW_SPACE_GLOBAL) {
        dw_take_turn(self->cluster);
    }
    if (kind == DW_READ) {
        dw_poll_before_read(self, &place);
    } else if (kind == DW_WRITE && self->cluster->polls.watch > 0) {
        dw_watch_access(self, &place, kind, NULL);
    }
    dw_touch(self, &place, kind);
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
    const dw_thread *self = dw_enter(site);
    return self != NULL ? self->cta->window + self->cluster->run->dynamic_begin : NULL;
}

uint32_t dw_op_cvta_to_shared(const dw_site *site, const volatile void *pointer)
{
    const dw_thread *self = dw_enter(site);
    return self != NULL
               ? dw_shared_address(self, dw_address_of_pointer(pointer), "`cvta.to.shared`")
               : 0;
}

void *dw_op_cvta_from_shared(const dw_site *site, uint32_t address)
{
    const dw_thread *self = dw_enter(site);
    return self != NULL ? dw_shared_pointer(self, address) : NULL;
}

static dw_place prepare_shared_word(dw_thread *self, dw_address address, dw_access_kind kind,
                                    const void *frame)
{
    const uint32_t shared =
        dw_shared_address(self, address, kind == DW_READ ? "`ld.shared`" : "`st.shared`");
    return dw_prepare_weak(self, dw_address_of_integer(shared), sizeof(uint32_t), sizeof(uint32_t),
                           kind, frame);
}

uint32_t dw_op_ld_shared(const dw_site *site, dw_address from)
{
    dw_thread *self = dw_enter(site);
    uint32_t value = 0;
    if (self != NULL) {
        /* A kernel with hooks is not optimised, so its frames hold all its state. */
        const void *frame = self->cluster->run->kernel->has_hooks ? __builtin_dwarf_cfa() : NULL;
        memcpy(&value, prepare_shared_word(self, from, DW_READ, frame).host, sizeof value);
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
    (void)order;
    dw_thread *self = dw_enter(site);
    if (self == NULL) {
        return 0;
    }
    dw_require_scope(self, scope);
    const dw_place place =
        dw_prepare_strong(self, form, dw_address_of_pointer(from), DW_TYPE_BYTES(type), DW_READ);
    return load(&place);
}

void dw_op_st(const dw_site *site, dw_access_form form, dw_order order, dw_scope scope,
              dw_type type, volatile void *to, uint64_t value)
{
    (void)order;
    dw_thread *self = dw_enter(site);
    if (self == NULL) {
        return;
    }
    dw_require_scope(self, scope);
    const dw_place place =
        dw_prepare_strong(self, form, dw_address_of_pointer(to), DW_TYPE_BYTES(type), DW_WRITE);
    while (!replace(&place, load(&place), value)) {
    }
}

static bool is_nan_f64(uint64_t bits)
{
    return bits << 1 > UINT64_C(0x7FF0000000000000) << 1;
}

/* Measured on an H200: global memory prefers the operand's NaN and passes it on as it is; shared
 * memory prefers the old NaN and makes it quiet. */
static uint64_t add_f64(uint64_t old, uint64_t value, bool global)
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
        return add_f64(old, value, place->space == DW_SPACE_GLOBAL);
    }
    return dw_combine(operation, type, old, value);
}

static uint64_t update(const dw_site *site, dw_operation operation, dw_order order, dw_scope scope,
                       dw_type type, volatile void *at, uint64_t value, uint64_t compare,
                       bool returns)
{
    (void)order;
    dw_thread *self = dw_enter(site);
    if (self == NULL) {
        return 0;
    }
    dw_require_scope(self, scope);
    const dw_place place = dw_prepare_strong(self, DW_ACCESS_ORDERED, dw_address_of_pointer(at),
                                             DW_TYPE_BYTES(type), DW_UPDATE);
    uint64_t old = 0;
    uint64_t result = 0;
    do {
        old = load(&place);
        result = operation == DW_CAS && old != compare
                     ? old
                     : updated(&place, operation, type, old, value);
    } while (!replace(&place, old, result));
    if (returns) {
        dw_poll_after_update(self, &place, old, result);
    } else if (self->cluster->polls.watch > 0) {
        /* The thread learns nothing, so this is no more progress than a store is. */
        dw_watch_access(self, &place, DW_WRITE, NULL);
    }
    return old;
}

uint64_t dw_op_atom(const dw_site *site, dw_operation operation, dw_order order, dw_scope scope,
                    dw_type type, volatile void *at, uint64_t value, uint64_t compare)
{
    return update(site, operation, order, scope, type, at, value, compare, true);
}

void dw_op_red(const dw_site *site, dw_operation operation, dw_order order, dw_scope scope,
               dw_type type, volatile void *at, uint64_t value)
{
    (void)update(site, operation, order, scope, type, at, value, 0, false);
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
}

void dw_op_fence_mbarrier_init(const dw_site *site)
{
    const dw_thread *self = dw_enter(site);
    if (self != NULL) {
        dw_require_sm(self, 90, "fence.mbarrier_init");
    }
}

void dw_op_fence_proxy_async(const dw_site *site, dw_proxy_space space)
{
    (void)space;
    const dw_thread *self = dw_enter(site);
    if (self != NULL) {
        dw_require_sm(self, 90, "fence.proxy.async");
    }
}

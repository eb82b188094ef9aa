/* PTX ISA: ld, ld.global.nc, ldu, st. */
#include "ptx/instructions/access.h"

#include "engine/address.h"
#include "isa/atomic.h"
#include "ptx/emit/storage.h"
#include "ptx/instructions/families.h"
#include "ptx/instructions/guesses.h"
#include "ptx/instructions/signalling.h"
#include "ptx/instructions/speculation.h"

#define OF_WIDTH(bits) (DW_PTX_SET(B##bits) | DW_PTX_SET(U##bits) | DW_PTX_SET(S##bits))
#define MEMORY_TYPES                                                                               \
    (OF_WIDTH(8) | OF_WIDTH(16) | OF_WIDTH(32) | OF_WIDTH(64) | DW_PTX_SET(B128) |                 \
     DW_PTX_SET(F32) | DW_PTX_SET(F64))

typedef struct transfer {
    bool stores;
    dw_ptx_space space;
    uint32_t spaces; /* a set of dw_space */
    dw_order order;
    dw_scope scope;
    dw_ptx_type type;
    uint32_t count;
    uint32_t bytes;
    const dw_ptx_operand *address;
    const dw_ptx_operand *values;
} transfer;

dw_scope dw_take_scope(dw_emitter *e, dw_scope absent)
{
    static const char *const scopes[] = {"cta", "cluster", "gpu", "sys", NULL};
    const uint32_t index = dw_take_choice(e, scopes, UINT32_MAX);
    return index != UINT32_MAX ? (dw_scope)(DW_SCOPE_CTA + index) : absent;
}

dw_order dw_take_order(dw_emitter *e, uint32_t orders, dw_order absent)
{
    static const char *const names[] = {"relaxed", "acquire", "release", "acq_rel", "sc"};
    for (dw_order order = DW_RELAXED; order <= DW_SC; order++) {
        if ((orders >> order & 1) != 0 && dw_take(e, names[order - DW_RELAXED])) {
            return order;
        }
    }
    return absent;
}

uint32_t dw_take_vector(dw_emitter *e, dw_ptx_type type)
{
    static const char *const vectors[] = {"v1", "v2", "v4", "v8", NULL};
    const uint32_t count = 1U << dw_take_choice(e, vectors, 0);
    if (count * dw_ptx_bytes(type) > DW_MOST_ACCESS_BYTES) {
        dw_refuse(e, "up to sm_90a, an access has at most %d bytes", DW_MOST_ACCESS_BYTES);
    }
    return count;
}

uint32_t dw_spaces_named_by(dw_ptx_space space)
{
    switch (space) {
    case DW_PTX_GLOBAL: return DW_SPACE_GLOBAL | DW_SPACE_CONSTANT;
    case DW_PTX_CONST: return DW_SPACE_CONSTANT;
    case DW_PTX_SHARED: return DW_SPACE_OWN_SHARED;
    case DW_PTX_SHARED_CLUSTER: return DW_SPACE_SHARED;
    case DW_PTX_LOCAL: return DW_SPACE_LOCAL;
    case DW_PTX_PARAM: return DW_SPACE_CONSTANT | DW_SPACE_LOCAL;
    default: return DW_SPACE_ANY;
    }
}

const char *dw_read_elements(dw_emitter *e, const dw_ptx_operand *vector, uint32_t count,
                             dw_ptx_type type)
{
    const dw_ptx_operand *items = dw_vector_items(e, vector, count);
    const char *list = dw_read(e, items, type);
    for (uint32_t i = 1; i < count; i++) {
        list = dw_format(e, "%s, %s", list, dw_read(e, &items[i], type));
    }
    return list;
}

void dw_write_elements(dw_emitter *e, const dw_ptx_operand *vector, uint32_t count,
                       dw_ptx_type type)
{
    const dw_ptx_operand *items = dw_vector_items(e, vector, count);
    for (uint32_t i = 0; i < count; i++) {
        dw_write(e, &items[i], type, "at[%u]", i);
    }
}

static void skip_cache_hints(dw_emitter *e, bool stores)
{
    static const char *const of_loads[] = {"ca", "cg", "cs", "lu", "cv", NULL};
    static const char *const of_stores[] = {"wb", "cg", "cs", "wt", NULL};
    static const char *const evictions[] = {"L1::evict_normal", "L1::evict_unchanged",
                                            "L1::evict_first",  "L1::evict_last",
                                            "L1::no_allocate",  NULL};
    static const char *const prefetches[] = {"L2::64B", "L2::128B", "L2::256B", NULL};
    (void)dw_take_choice(e, stores ? of_stores : of_loads, 0);
    (void)dw_take_choice(e, evictions, 0);
    if (!stores) {
        (void)dw_take_choice(e, prefetches, 0);
    }
}

static void take_strength(dw_emitter *e, transfer *t)
{
    if (dw_take(e, "weak") || (!t->stores && t->space == DW_PTX_GLOBAL && dw_take(e, "nc"))) {
        return;
    }
    if (dw_take(e, "volatile")) {
        t->order = DW_RELAXED;
        t->scope = DW_SCOPE_SYS;
        return;
    }
    const bool is_mmio = dw_take(e, "mmio");
    t->order =
        dw_take_order(e, 1U << DW_RELAXED | 1U << (t->stores ? DW_RELEASE : DW_ACQUIRE), DW_WEAK);
    if (t->order == DW_WEAK && !is_mmio) {
        return;
    }
    t->scope = dw_take_scope(e, (dw_scope)DW_NO_SCOPE);
    if (t->order == DW_WEAK || t->scope < (is_mmio ? DW_SCOPE_SYS : DW_SCOPE_CTA)) {
        dw_refuse(e, "it needs %s", is_mmio ? "`.relaxed.sys`" : "a scope");
    }
    t->spaces &= is_mmio ? DW_SPACE_GLOBAL : DW_SPACE_DEVICE;
}

static void take_operands(dw_emitter *e, transfer *t)
{
    t->type = dw_take_type(e, MEMORY_TYPES);
    t->count = dw_take_vector(e, t->type);
    t->bytes = t->count * dw_ptx_bytes(t->type);
    const dw_ptx_operand *operands = dw_operands_before_policy(e, 2, 2).items;
    t->address = &operands[!t->stores];
    t->values = &operands[t->stores];
    if (t->spaces == 0) {
        dw_refuse(e, "that state space does not take such an access");
    }
}

/* The C for a pointer through which the access can be made. */
static const char *reach_weakly(dw_emitter *e, const transfer *t)
{
    const char *verb = t->stores ? "store" : "load";
    const char *known = dw_known_bytes(e, t->address, t->space, t->bytes, t->stores);
    if (known != NULL) {
        return known;
    }
    if (t->space == DW_PTX_SHARED && !t->stores && dw_is_only_selected(e, t->values, t->count)) {
        return dw_format(e, "dw_rt_load_speculatively(%s, %s, %u)", dw_site_here(e),
                         dw_address_within(e, t->address, t->space), t->bytes);
    }
    if (t->space == DW_PTX_GLOBAL || t->space == DW_PTX_SHARED) {
        return dw_format(e, "dw_rt_%s_%s(%s, %s, %u)", verb,
                         t->space == DW_PTX_GLOBAL ? "global" : "shared", dw_site_here(e),
                         dw_address_within(e, t->address, t->space), t->bytes);
    }
    return dw_format(e, "dw_rt_%s(c, %s, %s, %u, %u)", verb, dw_site_here(e),
                     dw_lone_address(e, t->address, t->space), t->bytes, t->spaces);
}

static void emit_weak(dw_emitter *e, const transfer *t)
{
    dw_emit(e, "%s *at = (void *)%s;", dw_c_type(t->type), reach_weakly(e, t));
    if (!t->stores) {
        dw_write_elements(e, t->values, t->count, t->type);
        return;
    }
    const dw_ptx_operand *items = dw_vector_items(e, t->values, t->count);
    for (uint32_t i = 0; i < t->count; i++) {
        /* nvcc leaves a hole where an argument has padding. */
        if (items[i].kind != DW_PTX_SINK || t->space != DW_PTX_PARAM) {
            dw_emit(e, "at[%u] = %s;", i, dw_read(e, &items[i], t->type));
        }
    }
    e->emitted->has_effect = true;
}

static void emit_strong(dw_emitter *e, const transfer *t, const char *function)
{
    dw_emit(e, "%s at[%u] = {%s};", dw_c_type(t->type), t->count,
            t->stores ? dw_read_elements(e, t->values, t->count, t->type) : "0");
    dw_emit(e, "%s(c, %s, %s, (dw_rt_strong){%u, %u, %u, %d, %d}, at);", function, dw_site_here(e),
            dw_lone_address(e, t->address, t->space), t->bytes, dw_ptx_bytes(t->type), t->spaces,
            t->order, t->scope);
    if (!t->stores) {
        dw_write_elements(e, t->values, t->count, t->type);
    }
}

static void emit_transfer(dw_emitter *e, const void *stores)
{
    transfer t = {.stores = *(const bool *)stores, .space = dw_take_space(e)};
    t.spaces = dw_spaces_named_by(t.space) & (t.stores ? DW_SPACE_WRITABLE : DW_SPACE_ANY);
    take_strength(e, &t);
    skip_cache_hints(e, t.stores);
    take_operands(e, &t);
    if (t.order != DW_WEAK && (t.spaces & DW_SPACE_DEVICE) != 0) {
        emit_strong(e, &t, t.stores ? "dw_rt_store_strong" : "dw_rt_load_strong");
    } else if (!t.stores && t.count == 1 && (t.spaces & DW_SPACE_DEVICE) != 0 &&
               dw_is_first_guess(e, t.address, t.bytes)) {
        t.order = DW_RELAXED;
        t.scope = DW_SCOPE_SYS;
        emit_strong(e, &t, "dw_rt_load_guess");
    } else {
        emit_weak(e, &t);
    }
}

/* Lanes run apart, so a promise that they read the same address changes nothing. */
static void emit_ldu(dw_emitter *e, const void *data)
{
    (void)data;
    transfer t = {.space = dw_take(e, "global") ? DW_PTX_GLOBAL : DW_PTX_GENERIC,
                  .spaces = dw_spaces_named_by(DW_PTX_GLOBAL)};
    take_operands(e, &t);
    emit_weak(e, &t);
}

const dw_instruction dw_access_instructions[] = {
    {"ld", emit_transfer, &(const bool){false}, 0},
    {"st", emit_transfer, &(const bool){true}, 0},
    {"ldu", emit_ldu, NULL, 0},
    {0},
};

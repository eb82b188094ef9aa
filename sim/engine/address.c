#include "engine/address.h"

#include "engine/cluster.h"
#include "engine/constants.h"
#include "engine/device_heap.h"
#include "engine/events.h"
#include "engine/snapshot.h"

static dw_phrase name_symmetric(const dw_place *place)
{
    const dw_copy_position at = dw_position_in(place->allocation, (uintptr_t)place->host);
    const char *object = place->allocation->allocated.file != NULL ? "a symmetric object"
                                                                   : "the world's pSync array";
    return at.pe == DW_NAME_OF_ALL
               ? dw_phrase_of("offset %td of %s", at.offset, object)
               : dw_phrase_of("offset %td of %s on PE %u", at.offset, object, at.pe);
}

static dw_phrase name_global(const dw_place *place)
{
    const dw_allocation *allocation = place->allocation;
    const ptrdiff_t offset = (ptrdiff_t)((uintptr_t)place->host - (uintptr_t)allocation->base);
    if (allocation->use == DW_FOR_PES) {
        return name_symmetric(place);
    }
    if (allocation->use == DW_FOR_MALLOC) {
        return dw_phrase_of("offset %td of the device heap", offset);
    }
    return allocation->name != NULL ? dw_phrase_of("offset %td of `%s`", offset, allocation->name)
                                    : dw_phrase_of("offset %td of a global allocation", offset);
}

dw_phrase dw_name_place(const dw_place *place, const dw_cta *about)
{
    switch (place->space) {
    case DW_SPACE_LOCAL: return (dw_phrase){"a local variable"};
    case DW_SPACE_CONSTANT:
        return place->allocation != NULL ? name_global(place)
                                         : (dw_phrase){"a constant or kernel argument"};
    case DW_SPACE_GLOBAL: return name_global(place);
    default: return dw_name_shared(place->cta, dw_shared_offset(place), about);
    }
}

void dw_note_allocation(dw_diagnosis *diagnosis, const dw_allocation *allocation)
{
    if (allocation == NULL || allocation->use == DW_FOR_MALLOC ||
        allocation->allocated.file == NULL) {
        return;
    }
    dw_note(diagnosis, dw_where_site(&allocation->allocated), "its %zu bytes were %s here",
            allocation->use == DW_FOR_PES ? allocation->copy_bytes : allocation->bytes,
            allocation->name != NULL ? "declared" : "allocated");
    if (allocation->freed.file != NULL) {
        dw_note(diagnosis, dw_where_site(&allocation->freed), "and freed here");
    }
}

static _Noreturn void reject_place(const dw_thread *self, dw_kind kind, const dw_place *place,
                                   const char *what, const char *problem)
{
    dw_diagnosis *diagnosis =
        dw_blame(dw_actor_of(self), kind, "%s of %zu byte%s at %s %s", what, place->bytes,
                 place->bytes == 1 ? "" : "s", dw_name_place(place, self->cta).text, problem);
    const dw_run *run = self->cluster->run;
    if (kind == DW_KIND_OUT_OF_BOUNDS && place->cta != NULL) {
        dw_detail(diagnosis,
                  "shared memory has %zu static bytes at offset 0x%x and %u dynamic bytes at 0x%x",
                  run->kernel->shared_bytes, run->shared_begin, run->config.dynamic_shared_bytes,
                  run->dynamic_begin);
    }
    dw_note_allocation(diagnosis, place->allocation);
    dw_cluster_abort(self->cluster);
}

static dw_cta *owner_of(const dw_thread *self, uint64_t address, const char *what)
{
    const uint32_t ranks = self->cluster->run->cluster_ctas;
    if (address >> DW_RANK_SHIFT >= ranks) {
        if (address >> DW_RANK_SHIFT == DW_FOREIGN_RANK &&
            dw_translation_of(self->cluster->run->kernel) != NULL) {
            dw_fail(self, DW_KIND_WRONG_SPACE,
                    "%s takes a pointer into shared memory, and this one is not", what);
        }
        dw_fail(self, DW_KIND_OUT_OF_BOUNDS,
                "%s at shared address 0x%llx is outside this cluster of %u CTA%s", what,
                (unsigned long long)address, ranks, ranks == 1 ? "" : "s");
    }
    return &self->cluster->ctas[address >> DW_RANK_SHIFT];
}

void dw_require_running(const dw_thread *self, const dw_place *place, const char *what)
{
    const dw_cta *peer = place->cta;
    if (peer->started && peer->live_warps != 0) {
        return;
    }
    dw_diagnosis *diagnosis =
        dw_blame(dw_actor_of(self), DW_KIND_PEER_LIFETIME, "%s reaches %s, which has %s", what,
                 dw_name_place(place, self->cta).text, peer->started ? "exited" : "not started");
    dw_help(diagnosis, "pass a cluster barrier %s",
            peer->started ? "after the last access to a peer, before any CTA exits"
                          : "before the first access to a peer");
    dw_cluster_abort(self->cluster);
}

static inline dw_place locate_shared(const dw_thread *self, uint64_t address, dw_demand demand)
{
    const dw_run *run = self->cluster->run;
    dw_cta *cta = owner_of(self, address, demand.what);
    const uint32_t offset = address & DW_OFFSET_MASK;
    const dw_place place = {cta->window + offset, demand.bytes,
                            cta == self->cta ? DW_SPACE_OWN_SHARED : DW_SPACE_PEER_SHARED, cta,
                            NULL};
    if ((offset < run->shared_begin || offset > run->shared_end ||
         demand.bytes > run->shared_end - offset) &&
        (offset >= run->reserved_end || demand.bytes > run->reserved_end - offset)) {
        reject_place(self, DW_KIND_OUT_OF_BOUNDS, &place, demand.what, "is out of bounds");
    }
    if ((place.space & demand.spaces) == DW_SPACE_PEER_SHARED) {
        dw_require_running(self, &place, demand.what);
    }
    return place;
}

/* Small numbers are the same in every run, and show a null pointer or a shared address. */
static _Noreturn void reject_wild(const dw_thread *self, uintptr_t pointer, const char *what)
{
    if (pointer >> DW_RANK_SHIFT < DW_MAX_CLUSTER_CTAS) {
        dw_fail(self, DW_KIND_WILD_POINTER, "%s goes through the %spointer 0x%zx", what,
                pointer == 0 ? "null " : "", (size_t)pointer);
    }
    dw_fail(self, DW_KIND_WILD_POINTER, "%s goes through a pointer that is not to device memory",
            what);
}

/* The thread's locals, its constants, or 0 if neither holds all the bytes. */
static dw_space private_space(const dw_thread *self, uintptr_t address, size_t bytes)
{
    if (dw_is_on_own_stack(self, address, bytes)) {
        return DW_SPACE_LOCAL;
    }
    return dw_is_constant(self->cluster->run, address, bytes) ? DW_SPACE_CONSTANT : (dw_space)0;
}

static _Noreturn void reject_private(const dw_thread *self, dw_place place, const char *what)
{
    place.space = private_space(self, (uintptr_t)place.host, 1);
    if (place.space == 0) {
        reject_wild(self, (uintptr_t)place.host, what);
    }
    reject_place(self, DW_KIND_OUT_OF_BOUNDS, &place, what, "is out of bounds");
}

static inline dw_space space_of(const dw_allocation *allocation)
{
    return allocation->use == DW_FOR_CONSTANTS ? DW_SPACE_CONSTANT : DW_SPACE_GLOBAL;
}

static void require_copy(const dw_thread *self, const dw_place *place, const char *what)
{
    const dw_copy_position at = dw_position_in(place->allocation, (uintptr_t)place->host);
    if (at.pe == DW_NAME_OF_ALL) {
        reject_place(self, DW_KIND_NOT_SYMMETRIC, place, what,
                     "names no PE: take the pointer from dw_shmem_local or dw_shmem_ptr");
    }
    if (!dw_copy_holds(place->allocation, at, place->bytes)) {
        reject_place(self, DW_KIND_OUT_OF_BOUNDS, place, what, "is out of bounds");
    }
}

/* Anything but shared memory and the allocations in recent use. */
/* NOLINTNEXTLINE(readability-non-const-parameter): the place is written through */
static dw_place locate_slowly(const dw_thread *self, uint8_t *pointer, dw_demand demand)
{
    dw_cluster *cluster = self->cluster;
    const uintptr_t address = (uintptr_t)pointer;
    dw_place place = {pointer, demand.bytes, DW_SPACE_GLOBAL, NULL,
                      dw_heap_view_find(&cluster->run->heap, address)};
    if (place.allocation == NULL) {
        place.space = private_space(self, address, demand.bytes);
        if (place.space == 0) {
            reject_private(self, place, demand.what);
        }
        return place;
    }
    place.space = space_of(place.allocation);
    if (place.allocation->freed.file != NULL) {
        reject_place(self, DW_KIND_USE_AFTER_FREE, &place, demand.what, "comes after it was freed");
    }
    if (place.allocation->use == DW_FOR_PES) {
        require_copy(self, &place, demand.what);
        return place;
    }
    if (!dw_allocation_holds(place.allocation, address, demand.bytes)) {
        reject_place(self, DW_KIND_OUT_OF_BOUNDS, &place, demand.what, "is out of bounds");
    }
    if (place.allocation->use == DW_FOR_MALLOC) {
        /* Only an access asks for a space, and a block may be gone by the time of a report. */
        if (demand.spaces != 0) {
            dw_require_live_block(self, &place, demand.what);
        }
        return place;
    }
    for (size_t i = DW_RECENT_ALLOCATIONS - 1; i > 0; i--) {
        cluster->recent_allocations[i] = cluster->recent_allocations[i - 1];
    }
    cluster->recent_allocations[0] = place.allocation;
    return place;
}

/* The distance from the first shared window, which means something only if `is_shared`. */
static inline uint64_t as_shared(const dw_thread *self, dw_address address, bool *is_shared)
{
    if ((address & DW_ADDRESS_IS_SHARED) != 0) {
        *is_shared = true;
        return address & ~DW_ADDRESS_IS_SHARED;
    }
    const uint64_t shared = address - (uintptr_t)self->cluster->storage.windows;
    *is_shared = shared >> DW_RANK_SHIFT < self->cluster->run->cluster_ctas;
    return shared;
}

static inline dw_place locate_anywhere(const dw_thread *self, dw_address address, dw_demand demand)
{
    bool is_shared = false;
    const uint64_t shared = as_shared(self, address, &is_shared);
    if (is_shared) {
        return locate_shared(self, shared, demand);
    }
    uint8_t *pointer = (uint8_t *)(uintptr_t)address;
    const dw_allocation *recent = dw_recent_allocation(self->cluster, address, demand.bytes);
    return recent != NULL ? (dw_place){pointer, demand.bytes, space_of(recent), NULL, recent}
                          : locate_slowly(self, pointer, demand);
}

static const char *space_problem(uint32_t spaces)
{
    switch (spaces) {
    case DW_SPACE_GLOBAL: return "must be in global memory";
    case DW_SPACE_CONSTANT | DW_SPACE_GLOBAL: return "must be an argument or in global memory";
    case DW_SPACE_CONSTANT: return "must be in constant memory";
    case DW_SPACE_OWN_SHARED: return "must be in the caller's own shared memory";
    case DW_SPACE_SHARED: return "must be in shared memory";
    case DW_SPACE_DEVICE: return "must be in global or shared memory";
    default: return "must be in writable memory";
    }
}

__attribute__((noinline)) dw_place dw_locate_in_full(const dw_thread *self, dw_address address,
                                                     dw_demand demand)
{
    const dw_place place = locate_anywhere(self, address, demand);
    if ((place.space & demand.spaces) == 0) {
        reject_place(self, DW_KIND_WRONG_SPACE, &place, demand.what, space_problem(demand.spaces));
    }
    if (((uintptr_t)place.host & (demand.alignment - 1)) != 0) {
        reject_place(self, DW_KIND_MISALIGNED, &place, demand.what,
                     dw_phrase_of("is not aligned to %u bytes", demand.alignment).text);
    }
    return place;
}

dw_place dw_relocate(const dw_thread *self, const void *host, size_t bytes)
{
    /* A demand for no space in particular skips the test that a peer is running. */
    return locate_anywhere(self, (uintptr_t)host, (dw_demand){"an access", bytes, 1, 0});
}

uint32_t dw_shared_address(const dw_thread *self, dw_address address, const char *what)
{
    bool is_shared = false;
    const uint64_t shared = as_shared(self, address, &is_shared);
    if (!is_shared) {
        dw_fail(self, DW_KIND_WRONG_SPACE,
                "%s takes a pointer into shared memory, and this one is not", what);
    }
    (void)owner_of(self, shared, what);
    return (uint32_t)shared;
}

void *dw_shared_pointer(const dw_thread *self, uint32_t address)
{
    return owner_of(self, address, "`cvta`")->window + (address & DW_OFFSET_MASK);
}

__attribute__((noinline)) void dw_check_seals(const dw_thread *self, const dw_place *place,
                                              const char *what)
{
    const uint32_t offset = dw_shared_offset(place);
    for (size_t slot = offset / DW_SEAL_BYTES; slot * DW_SEAL_BYTES < offset + place->bytes;
         slot++) {
        const dw_seal *seal = place->cta->seals[slot];
        if (seal != NULL && seal->live) {
            const dw_phrase name =
                dw_name_shared(place->cta, (uint32_t)slot * DW_SEAL_BYTES, self->cta);
            dw_diagnosis *diagnosis = dw_blame(dw_actor_of(self), DW_KIND_MBARRIER_ACCESS,
                                               "%s overlaps the live mbarrier %s", what, name.text);
            dw_note(diagnosis, seal->where, "%s initialized it here",
                    dw_name_thread(seal->thread, self->cta).text);
            dw_cluster_abort(self->cluster);
        }
    }
}

void dw_save_before_write(const dw_thread *self, const dw_place *place)
{
    dw_snapshot *snapshot = self->cluster->run->snapshot;
    if (snapshot != NULL && place->allocation != NULL &&
        !dw_snapshot_before_write(snapshot, place->allocation,
                                  (size_t)(place->host - place->allocation->base), place->bytes)) {
        dw_cluster_out_of_memory(self->cluster);
    }
}

void dw_reject_pointer(const dw_thread *self, uintptr_t pointer)
{
    const dw_demand demand = {"an access", 1, 1, DW_SPACE_WRITABLE};
    (void)dw_locate(self, pointer & ~DW_ADDRESS_IS_SHARED, demand);
    reject_wild(self, pointer, demand.what);
}

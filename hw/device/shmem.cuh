/* Symmetric memory among the CTAs of one GPU; world.h has the layout.
 *
 * Every transfer is complete on return. Whatever can serve as a signal releases, and whatever can
 * observe one acquires, at system scope. A program that keeps OpenSHMEM's rules is then free of
 * races by PTX's. */
#ifndef DRYWARP_HW_SHMEM_CUH
#define DRYWARP_HW_SHMEM_CUH

#include "debug.cuh"
#include "grid.cuh"
#include "memory.cuh"
#include "wait_limit.cuh"

#include <drywarp/detail/shmem_forms.h>

namespace dw_hw
{

DW_HW_FUNCTION int32_t op_shmem_my_pe()
{
    return world.cta_depth == 0 ? 0 : static_cast<int32_t>(blockIdx.z / world.cta_depth);
}

DW_HW_FUNCTION int32_t op_shmem_n_pes()
{
    return world.pes == 0 ? 1 : static_cast<int32_t>(world.pes);
}

/* Addresses */

DW_HW_FUNCTION uintptr_t address_of(const volatile void *pointer)
{
    return reinterpret_cast<uintptr_t>(pointer);
}

static __device__ __noinline__ DW_MAYBE_UNUSED void
refuse_access(const char *why, uintptr_t address, size_t bytes, int32_t pe)
{
    printf("drywarp: PE %d cannot reach %llu bytes at %#llx on PE %d: %s\n", op_shmem_my_pe(),
           static_cast<unsigned long long>(bytes), static_cast<unsigned long long>(address), pe,
           why);
    op_trap();
}

/* The object in whose slots the address lies; one of no PEs if there is none. */
DW_HW_FUNCTION dw_hw_symmetric object_at(uintptr_t address)
{
#pragma unroll 1
    for (uint32_t i = 0; i < world.object_count; i++) {
        const dw_hw_symmetric object = world.objects[i];
        if (address - object.name < object.pitch * (object.pes + 1)) {
            return object;
        }
    }
    return {};
}

DW_HW_FUNCTION uintptr_t copy_on(const dw_hw_symmetric &object, int32_t pe)
{
    return object.name + object.pitch * (static_cast<size_t>(pe) + 1);
}

/* Where bytes that are given by their name, or in the caller's copy, lie on `pe`. */
DW_HW_FUNCTION void *remote(const volatile void *symmetric, size_t bytes, int32_t pe)
{
    const uintptr_t address = address_of(symmetric);
    const dw_hw_symmetric object = object_at(address);
    const bool by_name = address - object.name < object.pitch;
    const size_t offset = address - (by_name ? object.name : copy_on(object, op_shmem_my_pe()));
    const char *why = world.pes == 0                          ? "the launch does not set `pes`"
                      : pe < 0 || pe >= op_shmem_n_pes()      ? "there is no such PE"
                      : offset >= object.pitch                ? "the address is not symmetric"
                      : static_cast<size_t>(pe) >= object.pes ? "the object has no copy there"
                      : offset > object.bytes || bytes > object.bytes - offset
                          ? "they run past the object's end"
                          : nullptr;
    if (why != nullptr) {
        refuse_access(why, address, bytes, pe);
    }
    return reinterpret_cast<void *>(copy_on(object, pe) + offset);
}

/* An operand of the caller's own PE. It may lie anywhere, and a name means the caller's copy. */
DW_HW_FUNCTION void *local(const volatile void *operand, size_t bytes)
{
    const dw_hw_symmetric object = object_at(address_of(operand));
    return address_of(operand) - object.name < object.pitch
               ? remote(operand, bytes, op_shmem_my_pe())
               : const_cast<void *>(operand);
}

DW_HW_FUNCTION int64_t *op_shmem_world_psync()
{
    return world.psync;
}

DW_HW_FUNCTION void *op_shmem_ptr(const volatile void *symmetric, int32_t pe)
{
    return remote(symmetric, 0, pe);
}

/* Transfers */

template <dw_type Type> DW_HW_FUNCTION void store_release(void *to, uint64_t value)
{
    op_st<DW_ACCESS_ORDERED, DW_RELEASE, DW_SCOPE_SYS, Type>(to, value);
}

template <dw_type Type> DW_HW_FUNCTION uint64_t load_acquire(const void *from)
{
    return op_ld<DW_ACCESS_ORDERED, DW_ACQUIRE, DW_SCOPE_SYS, Type>(from);
}

/* How a unit of a copy is spelled; with `release`, its store can serve as a signal. */
enum class unit { b8 = 1, b32 = 4, b64 = 8 };
enum class store { weak, release };
DW_HW_SPELL(unit::b8, ".b8");
DW_HW_SPELL(unit::b32, ".b32");
DW_HW_SPELL(unit::b64, ".b64");
DW_HW_SPELL(store::weak, "");
DW_HW_SPELL(store::release, ".release.sys");

/* Copies nothing, and says so, unless both ends and the size are multiples of the unit. */
template <unit Unit, store Store = store::weak>
DW_HW_FUNCTION bool copy_by(void *to, const void *from, size_t bytes)
{
    constexpr size_t step = static_cast<size_t>(Unit);
    if ((address_of(to) | address_of(from) | bytes) % step != 0) {
        return false;
    }
#pragma unroll 1
    for (size_t at = 0; at < bytes; at += step) {
        asm volatile(
            "{ .reg %2 moved; ld%2 moved, [%1]; st%3%2 [%0], moved; }" ::"l"(address_of(to) + at),
            "l"(address_of(from) + at), "C"(ptx<Unit>), "C"(ptx<Store>)
            : "memory");
    }
    return true;
}

DW_HW_FUNCTION void copy(void *to, const void *from, size_t bytes)
{
    (void)(copy_by<unit::b64>(to, from, bytes) || copy_by<unit::b32>(to, from, bytes) ||
           copy_by<unit::b8>(to, from, bytes));
}

/* A count that overflows runs past the end of any object. */
DW_HW_FUNCTION size_t bytes_of(dw_shmem_extent extent)
{
    return extent.count > SIZE_MAX / extent.element_bytes ? SIZE_MAX
                                                          : extent.count * extent.element_bytes;
}

template <bool Nbi>
DW_HW_FUNCTION void op_shmem_put(volatile void *to, const volatile void *from,
                                 dw_shmem_extent extent, int32_t pe)
{
    const size_t bytes = bytes_of(extent);
    if (bytes == 0) {
        return;
    }
    void *const target = remote(to, bytes, pe);
    const void *const source = local(from, bytes);
    const bool as_flag = (bytes == 8 && copy_by<unit::b64, store::release>(target, source, 8)) ||
                         (bytes == 4 && copy_by<unit::b32, store::release>(target, source, 4));
    if (!as_flag) {
        copy(target, source, bytes);
    }
}

template <bool Nbi>
DW_HW_FUNCTION void op_shmem_get(volatile void *to, const volatile void *from,
                                 dw_shmem_extent extent, int32_t pe)
{
    const size_t bytes = bytes_of(extent);
    if (bytes != 0) {
        copy(local(to, bytes), remote(from, bytes, pe), bytes);
    }
}

template <dw_type Type>
DW_HW_FUNCTION void op_shmem_p(volatile void *to, uint64_t value, int32_t pe)
{
    store_release<Type>(remote(to, DW_TYPE_BYTES(Type), pe), value);
}

template <dw_type Type> DW_HW_FUNCTION uint64_t op_shmem_g(const volatile void *from, int32_t pe)
{
    return load_acquire<Type>(remote(from, DW_TYPE_BYTES(Type), pe));
}

/* Atomics */

template <dw_type Type> DW_HW_FUNCTION uint64_t op_shmem_fetch(const volatile void *at, int32_t pe)
{
    return op_shmem_g<Type>(at, pe);
}

template <dw_operation Operation, dw_type Type>
DW_HW_FUNCTION void op_shmem_atomic(volatile void *to, uint64_t value, int32_t pe)
{
    void *const target = remote(to, DW_TYPE_BYTES(Type), pe);
    if constexpr (Operation == DW_EXCH) {
        (void)op_atom<DW_EXCH, DW_RELEASE, DW_SCOPE_SYS, Type>(target, value, 0);
    } else {
        op_red<Operation, DW_RELEASE, DW_SCOPE_SYS, Type>(target, value);
    }
}

template <dw_operation Operation, dw_type Type>
DW_HW_FUNCTION uint64_t op_shmem_fetch_op(volatile void *at, uint64_t value, uint64_t compare,
                                          int32_t pe)
{
    return op_atom<Operation, DW_ACQ_REL, DW_SCOPE_SYS, Type>(remote(at, DW_TYPE_BYTES(Type), pe),
                                                              value, compare);
}

template <bool Nbi, dw_operation Operation>
DW_HW_FUNCTION void op_shmem_put_signal(volatile void *to, const volatile void *from,
                                        dw_shmem_extent extent, volatile uint64_t *signal,
                                        uint64_t value, int32_t pe)
{
    op_shmem_put<Nbi>(to, from, extent, pe);
    op_shmem_atomic<Operation, DW_TYPE_U64>(signal, value, pe);
}

/* Waiting and ordering */

template <dw_type Type>
DW_HW_FUNCTION uint64_t op_shmem_wait(const volatile void *word, dw_shmem_comparison comparison,
                                      uint64_t value)
{
    const void *const own = remote(word, DW_TYPE_BYTES(Type), op_shmem_my_pe());
    const wait_limit limit;
    uint64_t seen;
    do {
        limit.enforce();
        seen = load_acquire<Type>(own);
    } while (!dw_shmem_holds(Type, seen, comparison, value));
    return seen;
}

template <dw_type Type>
DW_HW_FUNCTION bool op_shmem_test(const volatile void *word, dw_shmem_comparison comparison,
                                  uint64_t value)
{
    return dw_shmem_holds(Type, op_shmem_g<Type>(word, op_shmem_my_pe()), comparison, value);
}

DW_HW_FUNCTION void op_shmem_fence()
{
    op_fence<DW_ACQ_REL, DW_SCOPE_SYS>();
}

/* What is complete comes before a later load of another word too, which takes fence.sc. */
DW_HW_FUNCTION void op_shmem_quiet()
{
    op_fence<DW_SC, DW_SCOPE_SYS>();
}

template <dw_team_collective Collective>
DW_HW_FUNCTION void op_team_enter(dw_team, const int64_t *, dw_team_algorithm)
{
}

} // namespace dw_hw

#endif

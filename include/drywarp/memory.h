/* Address spaces, strong accesses and fences. PTX ISA: cvta, ld, st, atom, red, membar/fence.
 *
 * Strong accesses take a pointer to a 32-bit or 64-bit integer, float or double in global or
 * shared memory, a peer's included. The pointer's type is the operation's type. */
#ifndef DRYWARP_MEMORY_H
#define DRYWARP_MEMORY_H

#include <drywarp/detail/backend.h>

/* The CTA's dynamic shared memory, a void pointer, and its size. It follows the static shared
 * memory at the next multiple of 16 bytes. */
#define dw_dynamic_shared() DW_OP0(dynamic_shared)
#define dw_dynamic_shared_size() DW_OPQ0(scalar_register, (DW_REGISTER_DYNAMIC_SMEM_SIZE))

/* A pointer into shared memory as its 32-bit address, `rank << 24 | offset`, and back to a void
 * pointer. */
#define dw_cvta_to_shared(pointer) DW_OP(cvta_to_shared, pointer)
#define dw_cvta_from_shared(address) DW_OP(cvta_from_shared, address)

/* Plain accesses by shared address, to any CTA of the cluster. */
#define dw_ld_shared_u32(address) DW_OP(ld_shared, DW_ADDRESS(address))
#define dw_st_shared_u32(address, value) DW_OP(st_shared, DW_ADDRESS(address), value)

/* Strong loads and stores. Volatile acts as relaxed at system scope. */
#define dw_ld_relaxed(pointer, scope)                                                              \
    DW_LD(DW_UNIQUE, DW_ACCESS_ORDERED, DW_RELAXED, scope, pointer)
#define dw_ld_acquire(pointer, scope)                                                              \
    DW_LD(DW_UNIQUE, DW_ACCESS_ORDERED, DW_ACQUIRE, scope, pointer)
#define dw_ld_volatile(pointer)                                                                    \
    DW_LD(DW_UNIQUE, DW_ACCESS_VOLATILE, DW_RELAXED, DW_SCOPE_SYS, pointer)
#define dw_st_relaxed(pointer, value, scope)                                                       \
    DW_ST(DW_UNIQUE, DW_ACCESS_ORDERED, DW_RELAXED, scope, pointer, value)
#define dw_st_release(pointer, value, scope)                                                       \
    DW_ST(DW_UNIQUE, DW_ACCESS_ORDERED, DW_RELEASE, scope, pointer, value)
#define dw_st_volatile(pointer, value)                                                             \
    DW_ST(DW_UNIQUE, DW_ACCESS_VOLATILE, DW_RELAXED, DW_SCOPE_SYS, pointer, value)

/* Atomics that return the old value; relaxed.gpu. Floats take add, exch and cas; inc and dec take
 * uint32_t. Adding floats in global memory flushes subnormals to zero. */
#define dw_atom_add(pointer, value)                                                                \
    dw_atom_explicit(DW_ADD, pointer, value, DW_RELAXED, DW_SCOPE_GPU)
#define dw_atom_min(pointer, value)                                                                \
    dw_atom_explicit(DW_MIN, pointer, value, DW_RELAXED, DW_SCOPE_GPU)
#define dw_atom_max(pointer, value)                                                                \
    dw_atom_explicit(DW_MAX, pointer, value, DW_RELAXED, DW_SCOPE_GPU)
#define dw_atom_inc(pointer, value)                                                                \
    dw_atom_explicit(DW_INC, pointer, value, DW_RELAXED, DW_SCOPE_GPU)
#define dw_atom_dec(pointer, value)                                                                \
    dw_atom_explicit(DW_DEC, pointer, value, DW_RELAXED, DW_SCOPE_GPU)
#define dw_atom_and(pointer, value)                                                                \
    dw_atom_explicit(DW_AND, pointer, value, DW_RELAXED, DW_SCOPE_GPU)
#define dw_atom_or(pointer, value) dw_atom_explicit(DW_OR, pointer, value, DW_RELAXED, DW_SCOPE_GPU)
#define dw_atom_xor(pointer, value)                                                                \
    dw_atom_explicit(DW_XOR, pointer, value, DW_RELAXED, DW_SCOPE_GPU)
#define dw_atom_exch(pointer, value)                                                               \
    dw_atom_explicit(DW_EXCH, pointer, value, DW_RELAXED, DW_SCOPE_GPU)
#define dw_atom_cas(pointer, compare, value)                                                       \
    dw_atom_cas_explicit(pointer, compare, value, DW_RELAXED, DW_SCOPE_GPU)

/* The same with any order but DW_SC. `operation` is DW_ADD to DW_EXCH. */
#define dw_atom_explicit(operation, pointer, value, order, scope)                                  \
    (DW_REQUIRE(!DW_IS(operation, DW_CAS), "use dw_atom_cas_explicit"),                            \
     DW_ATOM(DW_UNIQUE, operation, order, scope, pointer, value, 0))
#define dw_atom_cas_explicit(pointer, compare, value, order, scope)                                \
    DW_ATOM(DW_UNIQUE, DW_CAS, order, scope, pointer, value, compare)

/* An atomic that returns nothing and never acquires. `operation` is DW_ADD to DW_XOR; `order` is
 * DW_RELAXED or DW_RELEASE. The short form is relaxed.gpu. */
#define dw_red(operation, pointer, value)                                                          \
    dw_red_explicit(operation, pointer, value, DW_RELAXED, DW_SCOPE_GPU)
#define dw_red_explicit(operation, pointer, value, order, scope)                                   \
    DW_RED(DW_UNIQUE, operation, order, scope, pointer, value)

/* A fence: acq_rel, or DW_SC, DW_ACQ_REL, DW_ACQUIRE (sm_90) or DW_RELEASE (sm_90). */
#define dw_fence(scope) dw_fence_explicit(DW_ACQ_REL, scope)
#define dw_fence_explicit(order, scope)                                                            \
    (DW_REQUIRE(DW_IS_BETWEEN(order, DW_ACQUIRE, DW_SC),                                           \
                "a fence's order is DW_ACQUIRE, DW_RELEASE, DW_ACQ_REL or DW_SC"),                 \
     DW_REQUIRE_SCOPE(scope), DW_OPQ0(fence, (order, scope)))

/* Releases the caller's earlier mbarrier inits, and nothing else, to the cluster (sm_90). */
#define dw_fence_mbarrier_init() DW_OP0(fence_mbarrier_init)

/* Orders the generic proxy and the async proxy, in all memory or in one dw_proxy_space (sm_90). */
#define dw_fence_proxy_async() dw_fence_proxy_async_explicit(DW_PROXY_ALL)
#define dw_fence_proxy_async_explicit(space)                                                       \
    (DW_REQUIRE(DW_IS_BETWEEN(space, DW_PROXY_ALL, DW_PROXY_SHARED_CLUSTER),                       \
                "the space must be a DW_PROXY_ constant"),                                         \
     DW_OPQ0(fence_proxy_async, (space)))

/* The rest of this file is not for direct use. */

#define DW_LD(at, form, order, scope, pointer)                                                     \
    __extension__({                                                                                \
        DW_AUTO at = (pointer);                                                                    \
        DW_REQUIRE_SCOPE(scope);                                                                   \
        DW_FROM_BITS(*(at), DW_OPQ(ld, (form, order, scope, DW_TYPE_OF(*(at))), at));              \
    })

#define DW_ST(at, form, order, scope, pointer, value)                                              \
    __extension__({                                                                                \
        DW_AUTO at = (pointer);                                                                    \
        DW_REQUIRE_SCOPE(scope);                                                                   \
        DW_OPQ(st, (form, order, scope, DW_TYPE_OF(*(at))), at, DW_TO_BITS(*(at), value));         \
    })

#define DW_REQUIRE_ATOMIC(operation, last, type)                                                   \
    DW_REQUIRE(DW_IS_BETWEEN(operation, DW_ADD, last) &&                                           \
                   !(DW_TYPE_IS_FLOAT(type) && DW_IS_BETWEEN(operation, DW_MIN, DW_XOR)) &&        \
                   !((type) != DW_TYPE_U32 && DW_IS_BETWEEN(operation, DW_INC, DW_DEC)),           \
               "there is no such atomic operation on this type")

#define DW_ATOM(at, operation, order, scope, pointer, value, compare)                              \
    __extension__({                                                                                \
        DW_AUTO at = (pointer);                                                                    \
        DW_REQUIRE_ATOMIC(operation, DW_CAS, DW_TYPE_OF(*(at)));                                   \
        DW_STATIC_ASSERT(DW_IS_BETWEEN(order, DW_RELAXED, DW_ACQ_REL),                             \
                         "an atomic's order is DW_RELAXED, DW_ACQUIRE, DW_RELEASE or DW_ACQ_REL"); \
        DW_REQUIRE_SCOPE(scope);                                                                   \
        DW_FROM_BITS(*(at), DW_OPQ(atom, (operation, order, scope, DW_TYPE_OF(*(at))), at,         \
                                   DW_TO_BITS(*(at), value), DW_TO_BITS(*(at), compare)));         \
    })

#define DW_RED(at, operation, order, scope, pointer, value)                                        \
    __extension__({                                                                                \
        DW_AUTO at = (pointer);                                                                    \
        DW_REQUIRE_ATOMIC(operation, DW_XOR, DW_TYPE_OF(*(at)));                                   \
        DW_STATIC_ASSERT(DW_IS(order, DW_RELAXED) || DW_IS(order, DW_RELEASE),                     \
                         "a reduction's order is DW_RELAXED or DW_RELEASE");                       \
        DW_REQUIRE_SCOPE(scope);                                                                   \
        DW_OPQ(red, (operation, order, scope, DW_TYPE_OF(*(at))), at, DW_TO_BITS(*(at), value));   \
    })

#endif

/* Shared memory, strong accesses and fences. Strong accesses use generic addresses. */
#ifndef DRYWARP_HW_MEMORY_CUH
#define DRYWARP_HW_MEMORY_CUH

#include "ptx.cuh"

namespace dw_hw
{

DW_HW_SPELL(DW_ACCESS_VOLATILE, ".volatile");
DW_HW_SPELL(DW_PROXY_ALL, "");
DW_HW_SPELL(DW_PROXY_GLOBAL, ".global");
DW_HW_SPELL(DW_PROXY_SHARED_CTA, ".shared::cta");
DW_HW_SPELL(DW_PROXY_SHARED_CLUSTER, ".shared::cluster");

DW_HW_FUNCTION void *op_dynamic_shared()
{
    extern __shared__ __align__(16) unsigned char dw_dynamic_shared_bytes[];
    return dw_dynamic_shared_bytes;
}

/* The empty statement takes both addresses. The compiler can then neither drop nor split the
 * struct, and always counts the padding after it, so the layout is the emulator's whatever the
 * kernel uses. */
template <class Shared, size_t Bytes> DW_HW_FUNCTION Shared *static_shared()
{
    if constexpr (Bytes == 0) {
        return nullptr;
    } else {
        __shared__ Shared shared;
        asm volatile("" ::"r"(shared_address(&shared)), "r"(shared_address(op_dynamic_shared())));
        return &shared;
    }
}

DW_HW_FUNCTION uint32_t op_cvta_to_shared(const volatile void *pointer)
{
    return shared_address(pointer);
}

DW_HW_FUNCTION void *op_cvta_from_shared(uint32_t address)
{
    void *pointer;
    asm("cvta%2.u64 %0, %1;" : "=l"(pointer) : "l"(uint64_t{address}), "C"(any_shared));
    return pointer;
}

DW_HW_FUNCTION uint32_t op_ld_shared(uint32_t from)
{
    uint32_t value;
    asm volatile("ld%2.u32 %0, [%1];" : "=r"(value) : "r"(from), "C"(any_shared) : "memory");
    return value;
}

DW_HW_FUNCTION void op_st_shared(uint32_t to, uint32_t value)
{
    asm volatile("st%2.u32 [%0], %1;" ::"r"(to), "r"(value), "C"(any_shared) : "memory");
}

/* A volatile access names neither order nor scope. */
template <dw_access_form Form, dw_order Order>
inline constexpr const char *access_order =
    Form == DW_ACCESS_VOLATILE ? ptx<DW_ACCESS_VOLATILE> : ptx<Order>;
template <dw_access_form Form, dw_scope Scope>
inline constexpr const char *access_scope = ptx_if<Form != DW_ACCESS_VOLATILE, Scope>;

template <dw_access_form Form, dw_order Order, dw_scope Scope, dw_type Type>
DW_HW_FUNCTION uint64_t op_ld(const volatile void *from)
{
    word<Type> value;
    if constexpr (is_wide<Type>) {
        asm volatile("ld%2%3.b64 %0, [%1];"
                     : "=l"(value)
                     : "l"(from), "C"(access_order<Form, Order>), "C"(access_scope<Form, Scope>)
                     : "memory");
    } else {
        asm volatile("ld%2%3.b32 %0, [%1];"
                     : "=r"(value)
                     : "l"(from), "C"(access_order<Form, Order>), "C"(access_scope<Form, Scope>)
                     : "memory");
    }
    return value;
}

template <dw_access_form Form, dw_order Order, dw_scope Scope, dw_type Type>
DW_HW_FUNCTION void op_st(volatile void *to, uint64_t value)
{
    if constexpr (is_wide<Type>) {
        asm volatile("st%2%3.b64 [%0], %1;" ::"l"(to), "l"(value), "C"(access_order<Form, Order>),
                     "C"(access_scope<Form, Scope>)
                     : "memory");
    } else {
        asm volatile("st%2%3.b32 [%0], %1;" ::"l"(to), "r"(low_word(value)),
                     "C"(access_order<Form, Order>), "C"(access_scope<Form, Scope>)
                     : "memory");
    }
}

template <dw_order Order, dw_scope Scope, dw_type Type>
DW_HW_FUNCTION uint64_t compare_and_swap(volatile void *at, uint64_t value, uint64_t compare)
{
    word<Type> old;
    if constexpr (is_wide<Type>) {
        asm volatile("atom%4%5.cas.b64 %0, [%1], %2, %3;"
                     : "=l"(old)
                     : "l"(at), "l"(compare), "l"(value), "C"(ptx<Order>), "C"(ptx<Scope>)
                     : "memory");
    } else {
        asm volatile("atom%4%5.cas.b32 %0, [%1], %2, %3;"
                     : "=r"(old)
                     : "l"(at), "r"(low_word(compare)), "r"(low_word(value)), "C"(ptx<Order>),
                       "C"(ptx<Scope>)
                     : "memory");
    }
    return old;
}

template <dw_operation Operation, dw_order Order, dw_scope Scope, dw_type Type>
DW_HW_FUNCTION uint64_t op_atom(volatile void *at, uint64_t value, uint64_t compare)
{
    word<Type> old;
    if constexpr (Operation == DW_CAS) {
        old = compare_and_swap<Order, Scope, Type>(at, value, compare);
    } else if constexpr (is_wide<Type>) {
        asm volatile("atom%3%4%5%6 %0, [%1], %2;"
                     : "=l"(old)
                     : "l"(at), "l"(value), "C"(ptx<Order>), "C"(ptx<Scope>), "C"(ptx<Operation>),
                       "C"(operand_type<Operation, Type>)
                     : "memory");
    } else {
        asm volatile("atom%3%4%5%6 %0, [%1], %2;"
                     : "=r"(old)
                     : "l"(at), "r"(low_word(value)), "C"(ptx<Order>), "C"(ptx<Scope>),
                       "C"(ptx<Operation>), "C"(operand_type<Operation, Type>)
                     : "memory");
    }
    return old;
}

template <dw_operation Operation, dw_order Order, dw_scope Scope, dw_type Type>
DW_HW_FUNCTION void op_red(volatile void *at, uint64_t value)
{
    if constexpr (is_wide<Type>) {
        asm volatile("red%2%3%4%5 [%0], %1;" ::"l"(at), "l"(value), "C"(ptx<Order>),
                     "C"(ptx<Scope>), "C"(ptx<Operation>), "C"(operand_type<Operation, Type>)
                     : "memory");
    } else {
        asm volatile("red%2%3%4%5 [%0], %1;" ::"l"(at), "r"(low_word(value)), "C"(ptx<Order>),
                     "C"(ptx<Scope>), "C"(ptx<Operation>), "C"(operand_type<Operation, Type>)
                     : "memory");
    }
}

template <dw_order Order, dw_scope Scope> DW_HW_FUNCTION void op_fence()
{
    asm volatile("fence%0%1;" ::"C"(ptx<Order>), "C"(ptx<Scope>) : "memory");
}

DW_HW_FUNCTION void op_fence_mbarrier_init()
{
    asm volatile("fence.mbarrier_init.release.cluster;" ::: "memory");
}

template <dw_proxy_space Space> DW_HW_FUNCTION void op_fence_proxy_async()
{
    asm volatile("fence.proxy.async%0;" ::"C"(ptx<Space>) : "memory");
}

} // namespace dw_hw

#endif

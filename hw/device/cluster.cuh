/* The cluster barrier, addresses of peers, and asynchronous stores to them. */
#ifndef DRYWARP_HW_CLUSTER_CUH
#define DRYWARP_HW_CLUSTER_CUH

#include "ptx.cuh"

namespace dw_hw
{

template <dw_order Order, dw_alignment Alignment> DW_HW_FUNCTION void op_cluster_arrive()
{
    asm volatile("barrier.cluster.arrive%0%1;" ::"C"(ptx<Order>), "C"(ptx<Alignment>) : "memory");
}

template <dw_alignment Alignment> DW_HW_FUNCTION void op_cluster_wait()
{
    asm volatile("barrier.cluster.wait%0;" ::"C"(ptx<Alignment>) : "memory");
}

DW_HW_FUNCTION void *op_mapa(const volatile void *pointer, uint32_t rank)
{
    void *mapped;
    asm("mapa.u64 %0, %1, %2;" : "=l"(mapped) : "l"(pointer), "r"(rank));
    return mapped;
}

DW_HW_FUNCTION uint32_t op_mapa_shared(uint32_t address, uint32_t rank)
{
    uint32_t mapped;
    asm("mapa.shared::cluster.u32 %0, %1, %2;" : "=r"(mapped) : "r"(address), "r"(rank));
    return mapped;
}

DW_HW_FUNCTION uint32_t op_getctarank(const volatile void *pointer)
{
    uint32_t rank;
    asm("getctarank.u64 %0, %1;" : "=r"(rank) : "l"(pointer));
    return rank;
}

DW_HW_FUNCTION uint32_t op_getctarank_shared(uint32_t address)
{
    uint32_t rank;
    asm("getctarank.shared::cluster.u32 %0, %1;" : "=r"(rank) : "r"(address));
    return rank;
}

#define DW_HW_ST_ASYNC "st.async.weak.shared::cluster.mbarrier::complete_tx::bytes"
#define DW_HW_RED_ASYNC "red.async.relaxed.cluster.shared::cluster.mbarrier::complete_tx::bytes"

template <dw_type Type, uint32_t Elements>
DW_HW_FUNCTION void op_st_async(uint32_t to, uint32_t bar, uint64_t x, uint64_t y, uint64_t z,
                                uint64_t w)
{
    if constexpr (is_wide<Type> && Elements == 1) {
        asm volatile(DW_HW_ST_ASYNC ".b64 [%0], %2, [%1];" ::"r"(to), "r"(bar), "l"(x) : "memory");
    } else if constexpr (is_wide<Type>) {
        asm volatile(DW_HW_ST_ASYNC ".v2.b64 [%0], {%2, %3}, [%1];" ::"r"(to), "r"(bar), "l"(x),
                     "l"(y)
                     : "memory");
    } else if constexpr (Elements == 1) {
        asm volatile(DW_HW_ST_ASYNC ".b32 [%0], %2, [%1];" ::"r"(to), "r"(bar), "r"(low_word(x))
                     : "memory");
    } else if constexpr (Elements == 2) {
        asm volatile(DW_HW_ST_ASYNC ".v2.b32 [%0], {%2, %3}, [%1];" ::"r"(to), "r"(bar),
                     "r"(low_word(x)), "r"(low_word(y))
                     : "memory");
    } else {
        asm volatile(DW_HW_ST_ASYNC ".v4.b32 [%0], {%2, %3, %4, %5}, [%1];" ::"r"(to), "r"(bar),
                     "r"(low_word(x)), "r"(low_word(y)), "r"(low_word(z)), "r"(low_word(w))
                     : "memory");
    }
}

template <dw_operation Operation, dw_type Type>
DW_HW_FUNCTION void op_red_async(uint32_t to, uint32_t bar, uint64_t value)
{
    if constexpr (is_wide<Type>) {
        asm volatile(DW_HW_RED_ASYNC ".add.u64 [%0], %2, [%1];" ::"r"(to), "r"(bar), "l"(value)
                     : "memory");
    } else {
        asm volatile(DW_HW_RED_ASYNC "%3%4 [%0], %2, [%1];" ::"r"(to), "r"(bar),
                     "r"(low_word(value)), "C"(ptx<Operation>), "C"(operand_type<Operation, Type>)
                     : "memory");
    }
}

} // namespace dw_hw

#endif

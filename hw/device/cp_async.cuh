/* Asynchronous copies from global to shared memory. */
#ifndef DRYWARP_HW_CP_ASYNC_CUH
#define DRYWARP_HW_CP_ASYNC_CUH

#include "ptx.cuh"

namespace dw_hw
{

DW_HW_SPELL(DW_CACHE_ALL, ".ca");
DW_HW_SPELL(DW_CACHE_GLOBAL, ".cg");

template <dw_cache_level Level, uint32_t Bytes>
DW_HW_FUNCTION void op_cp_async(uint32_t to, const void *from, uint32_t source_bytes)
{
    asm volatile("cp.async%4.shared::cta.global [%0], [%1], %2, %3;" ::"r"(to),
                 "l"(__cvta_generic_to_global(from)), "n"(Bytes), "r"(source_bytes), "C"(ptx<Level>)
                 : "memory");
}

DW_HW_FUNCTION void op_cp_async_commit_group()
{
    asm volatile("cp.async.commit_group;" ::: "memory");
}

template <uint32_t Newest> DW_HW_FUNCTION void op_cp_async_wait_group()
{
    asm volatile("cp.async.wait_group %0;" ::"n"(Newest) : "memory");
}

DW_HW_FUNCTION void op_cp_async_wait_all()
{
    asm volatile("cp.async.wait_all;" ::: "memory");
}

template <bool NoIncrement> DW_HW_FUNCTION void op_cp_async_mbarrier_arrive(uint32_t bar)
{
    if constexpr (NoIncrement) {
        asm volatile("cp.async.mbarrier.arrive.noinc.shared::cta.b64 [%0];" ::"r"(bar) : "memory");
    } else {
        asm volatile("cp.async.mbarrier.arrive.shared::cta.b64 [%0];" ::"r"(bar) : "memory");
    }
}

} // namespace dw_hw

#endif

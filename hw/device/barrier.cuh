/* The barriers of a CTA. PTX means the whole CTA by leaving the count out. */
#ifndef DRYWARP_HW_BARRIER_CUH
#define DRYWARP_HW_BARRIER_CUH

#include "ptx.cuh"

namespace dw_hw
{

DW_HW_SPELL(DW_BARRIER_AND, ".and");
DW_HW_SPELL(DW_BARRIER_OR, ".or");

template <dw_alignment Alignment> DW_HW_FUNCTION void barrier_sync(uint32_t id, uint32_t threads)
{
    if (threads == 0) {
        asm volatile("barrier.sync%0 %1;" ::"C"(ptx<Alignment>), "r"(id) : "memory");
    } else {
        asm volatile("barrier.sync%0 %1, %2;" ::"C"(ptx<Alignment>), "r"(id), "r"(threads)
                     : "memory");
    }
}

template <dw_alignment Alignment>
DW_HW_FUNCTION uint32_t barrier_popc(uint32_t id, uint32_t threads, uint32_t predicate)
{
    uint32_t count;
    if (threads == 0) {
        asm volatile("{ .reg .pred p; setp.ne.u32 p, %3, 0; barrier.red.popc%1.u32 %0, %2, p; }"
                     : "=r"(count)
                     : "C"(ptx<Alignment>), "r"(id), "r"(predicate)
                     : "memory");
    } else {
        asm volatile("{ .reg .pred p; setp.ne.u32 p, %3, 0; barrier.red.popc%1.u32 %0, %2, %4, p; }"
                     : "=r"(count)
                     : "C"(ptx<Alignment>), "r"(id), "r"(predicate), "r"(threads)
                     : "memory");
    }
    return count;
}

template <dw_barrier_form Form, dw_alignment Alignment>
DW_HW_FUNCTION uint32_t barrier_logic(uint32_t id, uint32_t threads, uint32_t predicate)
{
    uint32_t result;
    if (threads == 0) {
        asm volatile("{ .reg .pred p; setp.ne.u32 p, %4, 0;"
                     "barrier.red%1%2.pred p, %3, p; selp.u32 %0, 1, 0, p; }"
                     : "=r"(result)
                     : "C"(ptx<Form>), "C"(ptx<Alignment>), "r"(id), "r"(predicate)
                     : "memory");
    } else {
        asm volatile("{ .reg .pred p; setp.ne.u32 p, %4, 0;"
                     "barrier.red%1%2.pred p, %3, %5, p; selp.u32 %0, 1, 0, p; }"
                     : "=r"(result)
                     : "C"(ptx<Form>), "C"(ptx<Alignment>), "r"(id), "r"(predicate), "r"(threads)
                     : "memory");
    }
    return result;
}

template <dw_barrier_form Form, dw_alignment Alignment>
DW_HW_FUNCTION uint32_t barrier_red(uint32_t id, uint32_t threads, uint32_t predicate)
{
    if constexpr (Form == DW_BARRIER_POPC) {
        return barrier_popc<Alignment>(id, threads, predicate);
    } else {
        return barrier_logic<Form, Alignment>(id, threads, predicate);
    }
}

/* When lanes of one warp meet in two copies of barrier.red.popc, ptxas 13.0 gives the result to
 * the lanes of only one (seen on an H200). So all calls share one copy. */
template <dw_barrier_form Form>
static __device__ __noinline__ uint32_t barrier_red_unaligned(uint32_t id, uint32_t threads,
                                                              uint32_t predicate)
{
    return barrier_red<Form, DW_UNALIGNED>(id, threads, predicate);
}

template <dw_barrier_form Form, dw_alignment Alignment>
DW_HW_FUNCTION uint32_t op_barrier(uint32_t id, uint32_t threads, bool predicate)
{
    if constexpr (Form == DW_BARRIER_SYNC) {
        barrier_sync<Alignment>(id, threads);
        return 0;
    } else if constexpr (Form == DW_BARRIER_ARRIVE) {
        asm volatile("barrier.arrive%0 %1, %2;" ::"C"(ptx<Alignment>), "r"(id), "r"(threads)
                     : "memory");
        return 0;
    } else if constexpr (Alignment == DW_ALIGNED) {
        return barrier_red<Form, DW_ALIGNED>(id, threads, predicate);
    } else {
        return barrier_red_unaligned<Form>(id, threads, predicate);
    }
}

} // namespace dw_hw

#endif

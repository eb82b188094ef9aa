/* Bulk copies and reductions, and their groups. */
#ifndef DRYWARP_HW_BULK_CUH
#define DRYWARP_HW_BULK_CUH

#include <drywarp/tensor_map.h>

#include "ptx.cuh"

namespace dw_hw
{

DW_HW_SPELL(DW_DATA_U32, ".u32");
DW_HW_SPELL(DW_DATA_S32, ".s32");
DW_HW_SPELL(DW_DATA_U64, ".u64");
DW_HW_SPELL(DW_DATA_S64, ".s64");
DW_HW_SPELL(DW_DATA_F16, ".f16");
DW_HW_SPELL(DW_DATA_BF16, ".bf16");
DW_HW_SPELL(DW_DATA_F32, ".f32");
DW_HW_SPELL(DW_DATA_F64, ".f64");

enum class bulk_extra { noftz, read };
DW_HW_SPELL(bulk_extra::noftz, ".noftz");
DW_HW_SPELL(bulk_extra::read, ".read");

/* Bitwise reductions are untyped. */
template <dw_operation Operation, dw_data_type Type>
inline constexpr const char *reduced_type = Operation < DW_AND   ? ptx<Type>
                                            : Type < DW_DATA_U64 ? ptx<extra::b32>
                                                                 : ptx<extra::b64>;

#define DW_HW_ON_MBARRIER ".mbarrier::complete_tx::bytes"

template <bool Multicast>
DW_HW_FUNCTION void op_bulk_load(uint32_t to, const void *from, uint32_t bytes, uint32_t bar,
                                 uint16_t mask)
{
    if constexpr (Multicast) {
        asm volatile("cp.async.bulk.shared::cluster.global" DW_HW_ON_MBARRIER
                     ".multicast::cluster [%0], [%1], %2, [%3], %4;" ::"r"(to),
                     "l"(__cvta_generic_to_global(from)), "r"(bytes), "r"(bar), "h"(mask)
                     : "memory");
    } else {
        asm volatile("cp.async.bulk.shared::cluster.global" DW_HW_ON_MBARRIER
                     " [%0], [%1], %2, [%3];" ::"r"(to),
                     "l"(__cvta_generic_to_global(from)), "r"(bytes), "r"(bar)
                     : "memory");
    }
}

DW_HW_FUNCTION void op_bulk_store(void *to, uint32_t from, uint32_t bytes)
{
    asm volatile("cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], %2;" ::"l"(
                     __cvta_generic_to_global(to)),
                 "r"(from), "r"(bytes)
                 : "memory");
}

DW_HW_FUNCTION void op_bulk_send(uint32_t to, uint32_t from, uint32_t bytes, uint32_t bar)
{
    asm volatile("cp.async.bulk.shared::cluster.shared::cta" DW_HW_ON_MBARRIER
                 " [%0], [%1], %2, [%3];" ::"r"(to),
                 "r"(from), "r"(bytes), "r"(bar)
                 : "memory");
}

template <dw_operation Operation, dw_data_type Type>
DW_HW_FUNCTION void op_bulk_reduce_store(void *to, uint32_t from, uint32_t bytes)
{
    constexpr bool adds_halves =
        Operation == DW_ADD && (Type == DW_DATA_F16 || Type == DW_DATA_BF16);
    asm volatile("cp.reduce.async.bulk.global.shared::cta.bulk_group%3%4%5 [%0], [%1], %2;" ::"l"(
                     __cvta_generic_to_global(to)),
                 "r"(from), "r"(bytes), "C"(ptx<Operation>),
                 "C"(ptx_if<adds_halves, bulk_extra::noftz>), "C"(reduced_type<Operation, Type>)
                 : "memory");
}

template <dw_operation Operation, dw_data_type Type>
DW_HW_FUNCTION void op_bulk_reduce_send(uint32_t to, uint32_t from, uint32_t bytes, uint32_t bar)
{
    asm volatile("cp.reduce.async.bulk.shared::cluster.shared::cta" DW_HW_ON_MBARRIER
                 "%4%5 [%0], [%1], %2, [%3];" ::"r"(to),
                 "r"(from), "r"(bytes), "r"(bar), "C"(ptx<Operation>),
                 "C"(reduced_type<Operation, Type>)
                 : "memory");
}

DW_HW_FUNCTION void op_bulk_commit_group()
{
    asm volatile("cp.async.bulk.commit_group;" ::: "memory");
}

template <uint32_t Newest, bool OnlyReads> DW_HW_FUNCTION void op_bulk_wait_group()
{
    asm volatile("cp.async.bulk.wait_group%1 %0;" ::"n"(Newest),
                 "C"(ptx_if<OnlyReads, bulk_extra::read>)
                 : "memory");
}

DW_HW_FUNCTION void op_bulk_prefetch(const void *from, uint32_t bytes)
{
    asm volatile("cp.async.bulk.prefetch.L2.global [%0], %1;" ::"l"(__cvta_generic_to_global(from)),
                 "r"(bytes)
                 : "memory");
}

} // namespace dw_hw

#endif

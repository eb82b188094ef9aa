/* Warp collectives. */
#ifndef DRYWARP_HW_WARP_CUH
#define DRYWARP_HW_WARP_CUH

#include "ptx.cuh"

namespace dw_hw
{

DW_HW_SPELL(DW_SHFL_IDX, ".idx");
DW_HW_SPELL(DW_SHFL_UP, ".up");
DW_HW_SPELL(DW_SHFL_DOWN, ".down");
DW_HW_SPELL(DW_SHFL_BFLY, ".bfly");
DW_HW_SPELL(DW_VOTE_ALL, ".all");
DW_HW_SPELL(DW_VOTE_ANY, ".any");
DW_HW_SPELL(DW_VOTE_UNI, ".uni");
DW_HW_SPELL(DW_MATCH_ANY, ".any");
DW_HW_SPELL(DW_MATCH_ALL, ".all");

DW_HW_FUNCTION void op_syncwarp(uint32_t mask)
{
    asm volatile("bar.warp.sync %0;" ::"r"(mask) : "memory");
}

template <dw_elect_result Result> DW_HW_FUNCTION uint32_t op_elect(uint32_t mask)
{
    uint32_t leader;
    uint32_t elected;
    asm volatile("{ .reg .pred p; elect.sync %0|p, %2; selp.u32 %1, 1, 0, p; }"
                 : "=r"(leader), "=r"(elected)
                 : "r"(mask));
    return Result == DW_ELECT_LEADER ? leader : elected;
}

template <dw_shfl_mode Mode, dw_type Type>
DW_HW_FUNCTION uint64_t op_shfl(uint32_t mask, uint64_t value, uint32_t b, uint32_t c,
                                bool *in_range)
{
    uint32_t low;
    uint32_t valid;
    asm volatile("{ .reg .pred p; shfl.sync%6.b32 %0|p, %2, %3, %4, %5; selp.u32 %1, 1, 0, p; }"
                 : "=r"(low), "=r"(valid)
                 : "r"(low_word(value)), "r"(b), "r"(c), "r"(mask), "C"(ptx<Mode>));
    if (in_range != nullptr) {
        *in_range = valid != 0;
    }
    if constexpr (is_wide<Type>) {
        return op_shfl<Mode, DW_TYPE_U32>(mask, value >> 32, b, c, nullptr) << 32 | low;
    } else {
        return low;
    }
}

template <dw_vote_mode Mode> DW_HW_FUNCTION uint32_t op_vote(uint32_t mask, bool predicate)
{
    uint32_t result;
    if constexpr (Mode == DW_VOTE_BALLOT) {
        asm volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.ballot.b32 %0, p, %2; }"
                     : "=r"(result)
                     : "r"(uint32_t{predicate}), "r"(mask));
    } else {
        asm volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0;"
                     "vote.sync%3.pred p, p, %2; selp.u32 %0, 1, 0, p; }"
                     : "=r"(result)
                     : "r"(uint32_t{predicate}), "r"(mask), "C"(ptx<Mode>));
    }
    return result;
}

template <dw_match_mode Mode, dw_type Type>
DW_HW_FUNCTION uint32_t op_match(uint32_t mask, uint64_t value)
{
    uint32_t lanes;
    if constexpr (is_wide<Type>) {
        asm volatile("match%3.sync.b64 %0, %1, %2;"
                     : "=r"(lanes)
                     : "l"(value), "r"(mask), "C"(ptx<Mode>));
    } else {
        asm volatile("match%3.sync.b32 %0, %1, %2;"
                     : "=r"(lanes)
                     : "r"(low_word(value)), "r"(mask), "C"(ptx<Mode>));
    }
    return lanes;
}

template <dw_operation Operation, dw_type Type>
DW_HW_FUNCTION uint64_t op_redux(uint32_t mask, uint64_t value)
{
    uint32_t result;
    asm volatile("redux.sync%3%4 %0, %1, %2;"
                 : "=r"(result)
                 : "r"(low_word(value)), "r"(mask), "C"(ptx<Operation>),
                   "C"(operand_type<Operation, Type>));
    return result;
}

DW_HW_FUNCTION uint32_t op_activemask()
{
    uint32_t lanes;
    asm volatile("activemask.b32 %0;" : "=r"(lanes));
    return lanes;
}

DW_HW_FUNCTION void op_nanosleep(uint32_t nanoseconds)
{
    asm volatile("nanosleep.u32 %0;" ::"r"(nanoseconds));
}

} // namespace dw_hw

#endif

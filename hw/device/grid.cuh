/* Special registers. */
#ifndef DRYWARP_HW_GRID_CUH
#define DRYWARP_HW_GRID_CUH

#include "ptx.cuh"
#include "world.h"

namespace dw_hw
{

DW_HW_SPELL(DW_REGISTER_CLUSTERID, "%clusterid");
DW_HW_SPELL(DW_REGISTER_NCLUSTERID, "%nclusterid");
DW_HW_SPELL(DW_REGISTER_CLUSTER_CTAID, "%cluster_ctaid");
DW_HW_SPELL(DW_REGISTER_CLUSTER_NCTAID, "%cluster_nctaid");
DW_HW_SPELL(DW_REGISTER_LANEID, "%laneid");
DW_HW_SPELL(DW_REGISTER_CLUSTER_CTARANK, "%cluster_ctarank");
DW_HW_SPELL(DW_REGISTER_CLUSTER_NCTARANK, "%cluster_nctarank");
DW_HW_SPELL(DW_REGISTER_DYNAMIC_SMEM_SIZE, "%dynamic_smem_size");

static __constant__ dw_hw_world world;

static DW_MAYBE_UNUSED const void *find_world()
{
    return &world;
}

/* CUDA's own variables come first because the compiler knows their ranges. */
template <dw_register Which> DW_HW_FUNCTION dw_dim3 register_of_launch()
{
    if constexpr (Which == DW_REGISTER_TID) {
        return {threadIdx.x, threadIdx.y, threadIdx.z};
    } else if constexpr (Which == DW_REGISTER_NTID) {
        return {blockDim.x, blockDim.y, blockDim.z};
    } else if constexpr (Which == DW_REGISTER_CTAID) {
        return {blockIdx.x, blockIdx.y, blockIdx.z};
    } else if constexpr (Which == DW_REGISTER_NCTAID) {
        return {gridDim.x, gridDim.y, gridDim.z};
    } else {
        dw_dim3 value;
        asm("mov.u32 %0, %3.x; mov.u32 %1, %3.y; mov.u32 %2, %3.z;"
            : "=r"(value.x), "=r"(value.y), "=r"(value.z)
            : "C"(ptx<Which>));
        return value;
    }
}

/* A kernel that does not use z never reads its world. */
template <dw_register Which> DW_HW_FUNCTION dw_dim3 op_register()
{
    constexpr bool of_ctas = Which == DW_REGISTER_CTAID || Which == DW_REGISTER_NCTAID;
    const uint32_t depth = of_ctas ? world.cta_depth : world.cluster_depth;
    dw_dim3 value = register_of_launch<Which>();
    if constexpr (Which == DW_REGISTER_CTAID || Which == DW_REGISTER_CLUSTERID) {
        value.z = depth == 0 ? value.z : value.z % depth;
    } else if constexpr (Which == DW_REGISTER_NCTAID || Which == DW_REGISTER_NCLUSTERID) {
        value.z = depth == 0 ? value.z : depth;
    }
    return value;
}

template <dw_scalar_register Which> DW_HW_FUNCTION uint32_t op_scalar_register()
{
    if constexpr (Which == DW_REGISTER_TARGET_SM) {
        return target_sm;
    } else if constexpr (Which == DW_REGISTER_LINEAR_TID) {
        return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
    } else if constexpr (Which == DW_REGISTER_WARPID) {
        return op_scalar_register<DW_REGISTER_LINEAR_TID>() / DW_WARP_SIZE;
    } else {
        uint32_t value;
        asm("mov.u32 %0, %1;" : "=r"(value) : "C"(ptx<Which>));
        return value;
    }
}

} // namespace dw_hw

#endif

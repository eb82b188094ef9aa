/* The forms of mma.sync that are chains of IEEE operations, not fused blocks: those of f64, and
 * m8n8k4 of f16, for which ptxas emits ordinary f32 arithmetic. */
#ifndef DRYWARP_TENSOR_MMA_CHAINS_H
#define DRYWARP_TENSOR_MMA_CHAINS_H

#include "tensor/mma.h"

static inline bool dw_mma_is_chain(const dw_mma_info *info)
{
    return info->products > 1 || info->types[DW_MMA_A] == DW_ELEMENT_F64;
}

void dw_mma_compute_chains(const dw_mma_info *info, dw_mma_registers *registers);

#endif

/* What the warp-wide matrix instructions share. */
#ifndef DW_ISA_MATRIX_H
#define DW_ISA_MATRIX_H

#include "engine/meeting.h"
#include "tensor/mma.h"

/* Ends the launch unless all 32 lanes have come. */
void dw_require_full_warp(const dw_warp *warp, const dw_meeting *meeting);

/* One lane's copy of a product's operands. What it brings to the meeting begins with this. */
typedef struct dw_mma_call {
    uint32_t words[DW_MMA_OPERANDS][DW_MMA_MOST_WORDS];
} dw_mma_call;

/* `words` is by dw_mma_operand. */
void dw_collect_mma_inputs(const dw_warp *warp, const uint32_t *words, dw_mma_registers *registers);
void dw_deal_mma_result(const dw_warp *warp, uint32_t words, const dw_mma_registers *registers);

#endif

/* What the warp-wide matrix instructions share. */
#ifndef DW_ISA_MATRIX_H
#define DW_ISA_MATRIX_H

#include <string.h>

#include "engine/address.h"
#include "engine/cluster.h"
#include "engine/meeting.h"
#include "tensor/mma.h"

/* Ends the launch unless all 32 lanes have come. */
void dw_require_full_warp(const dw_warp *warp, const dw_meeting *meeting);

/* Up to four matrices as they lie in memory, one below another. */
typedef struct dw_matrix_rows {
    uint16_t elements[DW_WARP_SIZE * 8];
} dw_matrix_rows;

/* Where lanes leave their operands before a meeting, and fetch their results after it. Only a
 * meeting of all 32 writes results, so they last until the slowest lane has fetched its own. A lane
 * whose array for them needs no checks may instead bring that to the meeting, and have it filled:
 * its instruction then ends in the switch, which saves a return that the processor cannot predict.
 */
typedef struct dw_isa_warp {
    dw_mma_registers registers;
    dw_matrix_rows given;
    dw_matrix_rows loaded;
    dw_address rows[DW_WARP_SIZE];
    /* The latest mma.sync's form, which is modelled, and its operands' sizes; at first, zeros. */
    uint32_t words[DW_MMA_OPERANDS];
    dw_mma_form form;
    bool has_usual_words;
} dw_tray;

static inline dw_tray *dw_tray_of(const dw_thread *self)
{
    dw_warp *warp = self->warp;
    if (__builtin_expect(warp->isa == NULL, 0)) {
        warp->isa = dw_cluster_take_lines(self->cluster, sizeof *warp->isa);
    }
    return warp->isa;
}

static inline void dw_leave_operand(dw_tray *tray, uint32_t lane, dw_mma_operand operand,
                                    const void *from, size_t words)
{
#pragma GCC unroll 4
    for (size_t word = 0; word < words; word++) {
        memcpy(&tray->registers.operands[operand][word][lane],
               (const uint8_t *)from + word * sizeof(uint32_t), sizeof(uint32_t));
    }
}

static inline void dw_fetch_result(const dw_tray *tray, uint32_t lane, void *to, size_t words)
{
#pragma GCC unroll 4
    for (size_t word = 0; word < words; word++) {
        memcpy((uint8_t *)to + word * sizeof(uint32_t),
               &tray->registers.operands[DW_MMA_D][word][lane], sizeof(uint32_t));
    }
}

#endif

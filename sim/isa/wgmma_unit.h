/* The wgmma that one warpgroup has in flight.
 *
 * Registers are taken at the issue, into a matrix of the emulator's own that a chain of wgmma
 * shares. The rest comes as late as it can. The first warp whose wait covers a wgmma reads shared
 * memory and multiplies for all four, and a thread gets its accumulators back only when its own
 * wait covers the last of the chain. */
#ifndef DW_ISA_WGMMA_UNIT_H
#define DW_ISA_WGMMA_UNIT_H

#include "isa/warpgroup.h"
#include "tensor/wgmma.h"

typedef struct dw_accumulators {
    struct dw_accumulators *next_spare;
    uint32_t strip_count;
    uint32_t holders; /* threads that have yet to get their part back */
    alignas(DW_CACHE_LINE) dw_wgmma_strip strips[];
} dw_accumulators;

/* What all threads of the warpgroup must agree on. */
typedef struct dw_wgmma_operands {
    dw_wgmma_variant variant;
    uint64_t a; /* 0 if it is in registers */
    uint64_t b;
    bool a_in_registers;
    bool scale_d;
    dw_accumulators *accumulators; /* at the call, NULL unless it continues a chain */
} dw_wgmma_operands;

typedef struct dw_wgmma {
    struct dw_wgmma *next;
    dw_wgmma_operands operands;
    uint32_t serial;
    uint64_t group;   /* the commit that closes it, counted from 1 */
    uint32_t waiters; /* the warps whose waits have covered it */
    bool is_computed;
    dw_line a[DW_WGMMA_M];
} dw_wgmma;

typedef struct dw_wgmma_warp {
    uint64_t commits;
    uint64_t history;   /* a digest of its fences, commits and waits */
    dw_where latest;    /* the last of those, or of its wgmma */
    uint32_t completed; /* the newest serial that its waits have covered */
} dw_wgmma_warp;

typedef struct dw_wgmma_unit {
    dw_wgmma_workspace workspace;
    dw_wgmma_warp warps[DW_GROUP_WARPS];
    uint32_t arrived; /* the CTA's warps that wait for the others to issue */
    uint32_t issued;
    dw_wgmma *oldest;
    dw_wgmma *newest;
    dw_wgmma *spares;
    dw_accumulators *spare_accumulators[DW_WGMMA_MOST_N / DW_PANEL_LINES];
} dw_wgmma_unit;

dw_wgmma_unit *dw_unit_of(const dw_warp *warp);

static inline dw_wgmma_warp *dw_wgmma_state_of(const dw_warp *warp)
{
    return &dw_unit_of(warp)->warps[dw_rank_in_group(warp)];
}

static inline dw_wgmma_matrix dw_matrix_a(const dw_wgmma_operands *operands)
{
    return dw_wgmma_matrix_of(operands->a,
                              (operands->variant.modifiers & DW_WGMMA_TRANSPOSE_A) != 0);
}

static inline dw_wgmma_matrix dw_matrix_b(const dw_wgmma_operands *operands)
{
    return dw_wgmma_matrix_of(operands->b,
                              (operands->variant.modifiers & DW_WGMMA_TRANSPOSE_B) != 0);
}

/* Production code relies on these instructions to order memory within a warp. The ISA does not. */
static inline void dw_wgmma_part(dw_warp *warp, const dw_meeting *meeting)
{
    dw_part(warp, meeting, warp->cta->cluster->run->config.strict == 0);
}

/* Adds a wgmma, and accumulators for it unless it has some. The caller fills in what comes from
 * registers. */
dw_wgmma *dw_wgmma_enqueue(const dw_warp *warp, const dw_wgmma_operands *operands);

/* Reads shared memory and multiplies, which otherwise the first wait does. */
void dw_wgmma_compute(dw_wgmma_unit *unit, dw_wgmma *wgmma, const uint8_t *window);

/* Completes, for this warp, all but its `newest` last groups. False if they held nothing new. */
bool dw_wgmma_complete(const dw_warp *warp, uint32_t newest);

/* One thread has no more use for them. */
void dw_accumulators_release(const dw_warp *warp, dw_accumulators *accumulators);

#endif

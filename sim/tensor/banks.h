/* What a warp's access to shared memory costs.
 *
 * Consecutive 4-byte words lie in 32 banks, and each bank serves one word in a wavefront. A request
 * is split into passes of lanes that move 128 bytes together: the whole warp, its halves or its
 * quarters. A pass takes as many wavefronts as its busiest bank has words to serve.
 * docs/bank-conflicts.md says how the rules were measured. */
#ifndef DW_TENSOR_BANKS_H
#define DW_TENSOR_BANKS_H

#include <drywarp/types.h>

enum { DW_BANKS = 32, DW_BANK_BYTES = 4, DW_WIDEST_BANK_ACCESS = 16 };

typedef enum dw_bank_operation {
    DW_BANK_LOAD,
    DW_BANK_STORE,
    DW_BANK_ATOMIC,
    DW_BANK_MATRIX, /* ldmatrix or stmatrix: eight lanes give each matrix's rows, of 16 bytes */
    DW_BANK_COPY    /* what cp.async writes */
} dw_bank_operation;

/* One instruction, executed once by one warp. */
typedef struct dw_bank_request {
    dw_bank_operation operation;
    uint32_t bytes;                   /* for each lane: 1, 2, 4, 8 or 16 */
    uint32_t lanes;                   /* a bit for each that takes part; not 0 */
    uint32_t addresses[DW_WARP_SIZE]; /* multiples of `bytes` */
} dw_bank_request;

typedef struct dw_bank_cost {
    uint32_t wavefronts;
    uint32_t ideal; /* what it would take without conflicts */
    /* The busiest bank of any pass: how many turns it needs, and for which lanes. */
    uint32_t ways;
    uint32_t bank;
    uint32_t lanes;
} dw_bank_cost;

static inline uint32_t dw_bank_of(uint32_t address)
{
    return address / DW_BANK_BYTES % DW_BANKS;
}

dw_bank_cost dw_bank_cost_of(const dw_bank_request *request);

#endif

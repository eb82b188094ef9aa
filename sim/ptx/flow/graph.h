/* The control flow of a function whose statements have been emitted, and where its registers are
 * live. A node is a statement's index; the index after the last is the function's end.
 *
 * Nothing is computed for all registers at once, since a kernel can have tens of thousands: a
 * question about one costs its live range. All work is charged to a budget that is linear in the
 * function's size, and once that is spent every answer is the cautious one. */
#ifndef DW_PTX_GRAPH_H
#define DW_PTX_GRAPH_H

#include "ptx/emit/translation.h"

typedef struct dw_nodes {
    uint32_t *items;
    uint32_t count;
} dw_nodes;

typedef struct dw_flow {
    dw_ptx_workspace *work;
    dw_emitted *code;
    uint32_t count;
    uint32_t symbol_count;
    dw_nodes *predecessors; /* by node */
    dw_nodes *readers;      /* by symbol */
    uint64_t budget;

    /* For one search at a time. */
    uint32_t *marks;
    uint32_t mark;
    dw_nodes pending;
    const dw_ptx_symbol *live; /* the register whose range is marked, or NULL */
} dw_flow;

dw_flow dw_flow_of(dw_ptx_workspace *work, const dw_routine *routine);

uint32_t dw_successor_count(const dw_flow *flow, uint32_t node);
uint32_t dw_successor(const dw_flow *flow, uint32_t node, uint32_t which);

static inline bool dw_has_one_predecessor(const dw_flow *flow, uint32_t node)
{
    return node > 0 && flow->predecessors[node].count == 1;
}

/* False if the budget does not cover it. */
bool dw_spend(dw_flow *flow, uint64_t work);

/* A search visits each node that it is offered, once. */
void dw_search_begin(dw_flow *flow);
void dw_search_offer(dw_flow *flow, uint32_t node);
bool dw_search_next(dw_flow *flow, uint32_t *node);

/* Whether the value that a register holds just before a node may be read. */
bool dw_is_live(dw_flow *flow, const dw_ptx_symbol *reg, uint32_t node);

#endif

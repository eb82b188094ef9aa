#include "ptx/flow/clocks.h"

enum { LONGEST_PATH = 64 };

/* Gives each node that only a wait leads to the one successor that a pass takes, plus 1. */
static void follow_pass(dw_walk *walk, uint32_t wait, uint32_t *ways)
{
    const dw_emitted *emitted = &walk->flow->code[wait];
    dw_walk_begin(walk, wait);
    if (emitted->statement->guard != NULL || !dw_walk_set(walk, *emitted->writes, dw_known(1))) {
        return;
    }
    uint32_t node = wait + 1;
    for (uint32_t steps = 0; steps < LONGEST_PATH; steps++) {
        const uint32_t from = node;
        if (!dw_has_one_predecessor(walk->flow, node) || !dw_walk_step(walk, &node)) {
            return;
        }
        ways[from] = node + 1;
    }
}

static bool *find_reachable(dw_walk *walk, const dw_wait_plan *plans)
{
    dw_flow *flow = walk->flow;
    uint32_t *ways = dw_ptx_take(flow->work, (flow->count + (size_t)1) * sizeof *ways);
    bool *reachable = dw_ptx_take(flow->work, flow->count + (size_t)1);
    for (uint32_t node = 0; node < flow->count; node++) {
        if (plans[node].blocks) {
            follow_pass(walk, node, ways);
        }
    }
    dw_search_begin(flow);
    dw_search_offer(flow, 0);
    for (uint32_t node = 0; dw_search_next(flow, &node);) {
        reachable[node] = true;
        for (uint32_t i = 0; i < dw_successor_count(flow, node); i++) {
            dw_search_offer(flow, ways[node] != 0 ? ways[node] - 1 : dw_successor(flow, node, i));
        }
    }
    return reachable;
}

/* Whether what a statement writes, or anything computed from it, can reach more than a register. */
static bool is_used(dw_flow *flow, const bool *reachable, uint32_t writer)
{
    dw_search_begin(flow);
    dw_search_offer(flow, writer);
    for (uint32_t node = 0; dw_search_next(flow, &node);) {
        if (node != writer && dw_role_of(flow, node) != DW_ROLE_COMPUTES) {
            return true;
        }
        for (uint32_t i = 0; i < flow->code[node].write_count; i++) {
            const dw_ptx_symbol *reg = flow->code[node].writes[i];
            const dw_nodes readers = flow->readers[reg->number];
            if (reg->is_formal || !dw_spend(flow, 1 + readers.count)) {
                return true;
            }
            for (uint32_t k = 0; k < readers.count; k++) {
                if (reachable[readers.items[k]]) {
                    dw_search_offer(flow, readers.items[k]);
                }
            }
        }
    }
    return false;
}

void dw_drop_unused_clocks(dw_walk *walk, const dw_wait_plan *plans)
{
    dw_flow *flow = walk->flow;
    const bool *reachable = NULL;
    for (uint32_t node = 0; node < flow->count; node++) {
        if (dw_role_of(flow, node) != DW_ROLE_READS_CLOCK) {
            continue;
        }
        reachable = reachable != NULL ? reachable : find_reachable(walk, plans);
        if (!is_used(flow, reachable, node)) {
            flow->code[node].text = "{}";
        }
    }
}

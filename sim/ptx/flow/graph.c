#include "ptx/flow/graph.h"

enum { LEAST_BUDGET = 1 << 22, BUDGET_PER_STATEMENT = 256 };

static bool falls_through(const dw_emitted *emitted)
{
    return !emitted->leaves || emitted->statement->guard != NULL;
}

uint32_t dw_successor_count(const dw_flow *flow, uint32_t node)
{
    return node == flow->count ? 0 : flow->code[node].jump_count + falls_through(&flow->code[node]);
}

uint32_t dw_successor(const dw_flow *flow, uint32_t node, uint32_t which)
{
    const dw_emitted *emitted = &flow->code[node];
    return which < emitted->jump_count ? emitted->jumps[which]->statement : node + 1;
}

static void append(dw_flow *flow, dw_nodes *list, uint32_t node)
{
    list->items = dw_ptx_grown(flow->work, list->items, list->count, sizeof node);
    list->items[list->count++] = node;
}

dw_flow dw_flow_of(dw_ptx_workspace *work, const dw_routine *routine)
{
    const dw_ptx_function *function = routine->function;
    const size_t nodes = (size_t)function->statement_count + 1;
    dw_flow flow = {.work = work,
                    .code = routine->emitted,
                    .count = function->statement_count,
                    .symbol_count = function->symbol_count,
                    .predecessors = dw_ptx_take(work, nodes * sizeof(dw_nodes)),
                    .readers = dw_ptx_take(work, function->symbol_count * sizeof(dw_nodes)),
                    .budget = LEAST_BUDGET + BUDGET_PER_STATEMENT * nodes,
                    .marks = dw_ptx_take(work, nodes * sizeof(uint32_t)),
                    .pending = {dw_ptx_take(work, nodes * sizeof(uint32_t)), 0}};
    for (uint32_t node = 0; node < flow.count; node++) {
        for (uint32_t i = 0; i < dw_successor_count(&flow, node); i++) {
            append(&flow, &flow.predecessors[dw_successor(&flow, node, i)], node);
        }
        for (uint32_t i = 0; i < flow.code[node].read_count; i++) {
            append(&flow, &flow.readers[flow.code[node].reads[i]->number], node);
        }
    }
    return flow;
}

bool dw_spend(dw_flow *flow, uint64_t work)
{
    const bool covered = work <= flow->budget;
    flow->budget = covered ? flow->budget - work : 0;
    return covered;
}

void dw_search_begin(dw_flow *flow)
{
    flow->mark++;
    flow->pending.count = 0;
    flow->live = NULL;
}

void dw_search_offer(dw_flow *flow, uint32_t node)
{
    if (flow->marks[node] != flow->mark) {
        flow->marks[node] = flow->mark;
        flow->pending.items[flow->pending.count++] = node;
    }
}

bool dw_search_next(dw_flow *flow, uint32_t *node)
{
    if (flow->pending.count == 0) {
        return false;
    }
    *node = flow->pending.items[--flow->pending.count];
    return true;
}

static bool overwrites(const dw_emitted *emitted, const dw_ptx_symbol *reg)
{
    bool found = false;
    for (uint32_t i = 0; i < emitted->write_count; i++) {
        found |= emitted->writes[i] == reg;
    }
    return found && emitted->statement->guard == NULL;
}

/* Goes back from each read as far as a write. */
static bool mark_live_range(dw_flow *flow, const dw_ptx_symbol *reg)
{
    const dw_nodes readers = flow->readers[reg->number];
    if (!dw_spend(flow, readers.count)) {
        return false;
    }
    dw_search_begin(flow);
    for (uint32_t i = 0; i < readers.count; i++) {
        dw_search_offer(flow, readers.items[i]);
    }
    for (uint32_t node = 0; dw_search_next(flow, &node);) {
        for (uint32_t i = 0; i < flow->predecessors[node].count; i++) {
            const uint32_t before = flow->predecessors[node].items[i];
            if (!dw_spend(flow, 1 + flow->code[before].write_count / 8)) {
                return false;
            }
            if (!overwrites(&flow->code[before], reg)) {
                dw_search_offer(flow, before);
            }
        }
    }
    flow->live = reg;
    return true;
}

/* A function's results are read by its caller. */
bool dw_is_live(dw_flow *flow, const dw_ptx_symbol *reg, uint32_t node)
{
    return reg->is_formal || (flow->live != reg && !mark_live_range(flow, reg)) ||
           flow->marks[node] == flow->mark;
}

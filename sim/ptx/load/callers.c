#include "ptx/load/callers.h"

#include <string.h>

/* In the order of the routines, in which a function's only caller comes before it. */
typedef struct callee {
    const dw_ptx_function *function;
    const struct callee *caller; /* NULL unless it is called */
    const dw_location *call;     /* NULL if it is not known, or there are several */
} callee;

typedef struct call_graph {
    dw_arena *arena;
    callee *callees;
    size_t count;
} call_graph;

static bool is_same_chain(const dw_location *a, const dw_location *b)
{
    while (a != NULL && b != NULL && a->file == b->file && a->line == b->line) {
        a = a->inlined_at;
        b = b->inlined_at;
    }
    return a == NULL && b == NULL;
}

/* NULL for a call through a pointer. */
static const dw_ptx_function *target_of(const dw_ptx_statement *call)
{
    const dw_ptx_operand *operands = call->operands.items;
    const uint32_t index = call->operands.count > 1 && operands[0].kind == DW_PTX_LIST;
    const bool is_named = index < call->operands.count && operands[index].kind == DW_PTX_SYMBOL;
    return is_named ? operands[index].symbol->function : NULL;
}

/* False at a call through a pointer, which may be one more of any function. */
static bool note_calls(const call_graph *graph, const callee *caller)
{
    for (uint32_t i = 0; i < caller->function->statement_count; i++) {
        const dw_ptx_statement *call = &caller->function->statements[i];
        if (strcmp(call->opcode, "call") != 0) {
            continue;
        }
        const dw_ptx_function *target = target_of(call);
        if (target == NULL) {
            return false;
        }
        for (callee *each = graph->callees; each < graph->callees + graph->count; each++) {
            if (each->function == target && each->caller == NULL) {
                *each = (callee){target, caller, call->location};
            } else if (each->function == target &&
                       (each->caller != caller || !is_same_chain(each->call, call->location))) {
                each->call = NULL;
            }
        }
    }
    return true;
}

/* A copy of a chain within `owner`, which goes on with the call of `owner`. */
static const dw_location *lengthened(dw_arena *arena, const dw_location *chain, const callee *owner)
{
    if (chain == NULL || owner->call == NULL) {
        return chain;
    }
    const dw_location *first = NULL;
    const dw_location **end = &first;
    for (const dw_location *frame = chain; frame != NULL; frame = frame->inlined_at) {
        dw_location *copy = dw_arena_take(arena, sizeof *copy);
        if (copy == NULL) {
            return chain;
        }
        const char *name =
            frame->inlined_at != NULL ? frame->function : owner->function->symbol->name;
        *copy = (dw_location){frame->file, frame->line, name, owner->call};
        *end = copy;
        end = &copy->inlined_at;
    }
    return first;
}

/* The function whose body begins last at or before a line; NULL if two begin there. */
static const callee *owner_of(const call_graph *graph, uint32_t line)
{
    const callee *owner = NULL;
    uint32_t latest = 0;
    for (const callee *each = graph->callees; each < graph->callees + graph->count; each++) {
        const uint32_t begins = each->function->body_line;
        if (begins <= line && begins >= latest) {
            owner = begins > latest ? each : NULL;
            latest = begins;
        }
    }
    const dw_ptx_function *function = owner != NULL ? owner->function : NULL;
    const bool holds_line = function != NULL && function->statement_count > 0 &&
                            line <= function->statements[function->statement_count - 1].line;
    return holds_line ? owner : NULL;
}

static bool draw_graph(dw_translation *translation, call_graph *graph)
{
    for (const dw_routine *each = translation->routines; each != NULL; each = each->next) {
        graph->count++;
    }
    graph->callees = dw_arena_take(graph->arena, graph->count * sizeof *graph->callees);
    bool is_known = graph->callees != NULL && graph->count > 1;
    const dw_routine *routine = translation->routines;
    for (size_t i = 0; is_known && routine != NULL; i++, routine = routine->next) {
        graph->callees[i].function = routine->function;
    }
    for (size_t i = 0; is_known && i < graph->count; i++) {
        is_known = note_calls(graph, &graph->callees[i]);
    }
    return is_known;
}

void dw_chain_through_calls(dw_translation *translation)
{
    call_graph graph = {.arena = &translation->arena};
    if (!draw_graph(translation, &graph)) {
        return;
    }
    for (callee *each = graph.callees; each < graph.callees + graph.count; each++) {
        if (each->caller != NULL) {
            each->call = lengthened(graph.arena, each->call, each->caller);
        }
    }
    dw_translated_site *sites = (dw_translated_site *)translation->result.sites;
    for (size_t i = 0; i < translation->result.site_count; i++) {
        const callee *owner = owner_of(&graph, sites[i].site.line);
        if (owner != NULL && sites[i].location == NULL) {
            /* The functions that nvcc makes of its built-ins have no lines of their own. */
            sites[i].location = owner->call;
        } else if (owner != NULL) {
            sites[i].location = lengthened(graph.arena, sites[i].location, owner);
        }
    }
}

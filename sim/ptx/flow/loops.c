#include "ptx/flow/loops.h"

#include "ptx/flow/clocks.h"
#include "ptx/flow/tokens.h"

enum { LONGEST_ENDLESS_LOOP = 32 };

static bool jumps_back(const dw_emitted *emitted, uint32_t node)
{
    return emitted->jump_count == 1 && !emitted->has_effect && (*emitted->jumps)->statement <= node;
}

/* Whether a branch, once taken, comes back to be taken again. A compiler makes such a loop of
 * `while (!*flag);`, since it may read the flag once. */
static bool is_endless(dw_walk *walk, uint32_t branch)
{
    dw_walk_begin(walk, branch);
    uint32_t node = branch;
    for (uint32_t steps = 0; steps < LONGEST_ENDLESS_LOOP && dw_walk_step(walk, &node); steps++) {
        if (node == branch) {
            return dw_same_value(dw_guard_of(walk, branch), dw_known(1));
        }
    }
    return false;
}

static void emit_as_planned(dw_translation *translation, dw_routine *routine, uint32_t node)
{
    const dw_wait_plan plan = routine->plans[node];
    dw_emitted *emitted = &routine->emitted[node];
    dw_emitter e = {.work = &translation->work};
    if (plan.copies_from != 0) {
        emitted->text = dw_format(&e, "tried[%u] = tried[%u]; %s", plan.evidence, plan.copies_from,
                                  emitted->text);
    } else if (plan.blocks || plan.is_endless || plan.evidence != 0) {
        dw_emit_statement(translation, routine, node);
    }
}

/* Most functions have nothing to find. */
static bool may_wait(const dw_routine *routine)
{
    bool found = false;
    for (uint32_t node = 0; node < routine->function->statement_count && !found; node++) {
        const dw_emitted *emitted = &routine->emitted[node];
        found = emitted->reads_clock || jumps_back(emitted, node) ||
                strcmp(emitted->statement->opcode, "mbarrier") == 0;
    }
    return found;
}

void dw_plan_waits(dw_translation *translation, dw_routine *routine)
{
    if (!may_wait(routine)) {
        return;
    }
    dw_flow flow = dw_flow_of(&translation->work, routine);
    dw_fork fork = {dw_walk_in(&flow), dw_walk_in(&flow)};
    dw_wait_plan *plans = dw_ptx_take(flow.work, flow.count * sizeof *plans);
    dw_find_blocking_waits(&fork, plans);
    routine->evidence_slots = dw_find_early_tries(&fork, plans);
    dw_drop_unused_clocks(&fork.passed, plans);
    for (uint32_t node = 0; node < flow.count; node++) {
        plans[node].is_endless =
            jumps_back(&flow.code[node], node) && is_endless(&fork.passed, node);
    }
    routine->plans = plans;
    for (uint32_t node = 0; node < flow.count; node++) {
        emit_as_planned(translation, routine, node);
    }
}

#include "ptx/flow/tokens.h"

enum { MOST_TOKENS = 16, MOST_USES = 32 };

/* A register that holds a try's answer in some form. */
typedef struct token {
    const dw_ptx_symbol *reg;
    dw_value if_passed;
    dw_value if_failed;
} token;

/* A statement that copies a token to another, or branches on one round a wait. */
typedef struct use {
    uint32_t node;
    const dw_ptx_symbol *reg;
    dw_retries waits;
} use;

typedef struct trail {
    dw_fork *fork;
    const dw_wait_plan *plans;
    token tokens[MOST_TOKENS];
    use uses[MOST_USES];
    uint32_t token_count;
    uint32_t use_count;
} trail;

static bool only_skips_a_wait(trail *found, use *branch)
{
    dw_fork *fork = found->fork;
    uint32_t if_passed = branch->node;
    uint32_t if_failed = branch->node;
    if (!dw_walk_step(&fork->passed, &if_passed) || !dw_walk_step(&fork->failed, &if_failed) ||
        !dw_differs_by_a_wait(fork, if_passed, if_failed, &branch->waits)) {
        return false;
    }
    return branch->waits.count == 1 && found->plans[branch->waits.tests[0]].blocks;
}

static bool makes_a_token(trail *found, uint32_t node)
{
    dw_fork *fork = found->fork;
    const dw_emitted *emitted = &fork->passed.flow->code[node];
    if (emitted->statement->guard != NULL || emitted->write_count != 1 ||
        found->token_count == MOST_TOKENS || !dw_walk_over(&fork->passed, node) ||
        !dw_walk_over(&fork->failed, node)) {
        return false;
    }
    const dw_ptx_symbol *reg = *emitted->writes;
    const token made = {reg, fork->passed.values[reg->number], fork->failed.values[reg->number]};
    found->tokens[found->token_count++] = made;
    return made.if_passed.is_known && made.if_failed.is_known;
}

/* Nothing is taken as known but this token, so a statement that mixes two is refused. */
static bool is_harmless(trail *found, token held, uint32_t reader)
{
    dw_fork *fork = found->fork;
    const dw_role role = dw_role_of(fork->passed.flow, reader);
    dw_walk_forget(&fork->passed);
    dw_walk_forget(&fork->failed);
    if (found->use_count == MOST_USES || !dw_walk_set(&fork->passed, held.reg, held.if_passed) ||
        !dw_walk_set(&fork->failed, held.reg, held.if_failed)) {
        return false;
    }
    use *added = &found->uses[found->use_count++];
    *added = (use){.node = reader, .reg = held.reg};
    return role == DW_ROLE_BRANCHES ? only_skips_a_wait(found, added)
                                    : role == DW_ROLE_COMPUTES && makes_a_token(found, reader);
}

static bool follow_answer(trail *found, uint32_t test)
{
    const dw_flow *flow = found->fork->passed.flow;
    found->tokens[found->token_count++] =
        (token){*flow->code[test].writes, dw_known(1), dw_known(0)};
    for (uint32_t next = 0; next < found->token_count; next++) {
        const token held = found->tokens[next];
        const dw_nodes readers = flow->readers[held.reg->number];
        bool harmless = !held.reg->is_formal && readers.count > 0;
        for (uint32_t i = 0; harmless && i < readers.count; i++) {
            harmless = is_harmless(found, held, readers.items[i]);
        }
        if (!harmless) {
            return false;
        }
    }
    return true;
}

typedef struct slots {
    uint32_t *of_register;
    uint32_t count;
} slots;

static uint32_t claim(slots *all, uint32_t *slot)
{
    *slot = *slot != 0 ? *slot : ++all->count;
    return *slot;
}

static void plan_use(const dw_flow *flow, const use *each, dw_wait_plan *plans, slots *all)
{
    dw_wait_plan *plan = &plans[each->node];
    plan->copies_from = claim(all, &all->of_register[each->reg->number]);
    if (each->waits.count == 0) {
        plan->evidence = claim(all, &all->of_register[(*flow->code[each->node].writes)->number]);
    } else {
        plan->evidence = claim(all, &plans[each->waits.tests[0]].evidence);
    }
}

uint32_t dw_find_early_tries(dw_fork *fork, dw_wait_plan *plans)
{
    const dw_flow *flow = fork->passed.flow;
    slots all = {dw_ptx_take(flow->work, flow->symbol_count * sizeof(uint32_t)), 0};
    for (uint32_t node = 0; node < flow->count; node++) {
        if (plans[node].blocks || dw_role_of(flow, node) != DW_ROLE_TESTS) {
            continue;
        }
        trail found = {.fork = fork, .plans = plans};
        if (follow_answer(&found, node)) {
            plans[node].evidence = claim(&all, &all.of_register[found.tokens->reg->number]);
            for (uint32_t i = 0; i < found.use_count; i++) {
                plan_use(flow, &found.uses[i], plans, &all);
            }
        }
    }
    return all.count;
}

#include "ptx/flow/waits.h"

enum { LONGEST_PATH = 256, MOST_STEPS = 4096, STEPS_AFTER_PASSING = 64 };

typedef struct comparison {
    dw_fork *fork;
    uint32_t meeting;         /* where the walk that passed has stopped */
    const uint64_t *question; /* that each test must ask, or NULL */
    uint32_t steps;
    dw_retries *retries;
} comparison;

/* The barrier and the phase, and how the answer orders memory. Spellings of a default agree. */
static uint64_t question_of(const dw_walk *walk, uint32_t test)
{
    static const char *const telling[] = {"parity", "relaxed", "cluster"};
    const dw_ptx_statement *statement = walk->flow->code[test].statement;
    uint64_t digest = 0;
    for (uint32_t i = 0; i < statement->modifier_count; i++) {
        const char *word = statement->modifiers[i];
        for (uint32_t bit = 0; bit < sizeof telling / sizeof *telling; bit++) {
            digest |= (uint64_t)(strcmp(word, telling[bit]) == 0) << (bit + 1);
        }
        digest |= dw_ptx_space_named(word, strlen(word)) == DW_PTX_SHARED;
    }
    digest = dw_digest_operand(walk, digest, &statement->operands.items[1]);
    return dw_digest_operand(walk, digest, &statement->operands.items[2]);
}

static bool answer(dw_walk *walk, uint32_t test, bool passes)
{
    return dw_walk_set(walk, *walk->flow->code[test].writes, dw_known(passes));
}

static bool add_retry(dw_retries *retries, uint32_t test)
{
    for (uint32_t i = 0; i < retries->count; i++) {
        if (retries->tests[i] == test) {
            return true;
        }
    }
    if (retries->count == DW_MOST_RETRIES) {
        return false;
    }
    retries->tests[retries->count++] = test;
    return true;
}

static bool passes_alike(comparison *wanted, uint32_t test)
{
    dw_walk *walk = &wanted->fork->failed;
    if ((wanted->question != NULL && *wanted->question != question_of(walk, test)) ||
        !add_retry(wanted->retries, test) || !answer(walk, test, true)) {
        return false;
    }
    uint32_t node = test + 1;
    for (uint32_t steps = 0; node != wanted->meeting; steps++) {
        if (steps == LONGEST_PATH || !dw_walk_step(walk, &node)) {
            return false;
        }
    }
    return dw_walks_agree(walk, &wanted->fork->passed, node);
}

/* NOLINTNEXTLINE(misc-no-recursion): no deeper than the longest path */
static bool leads_to_tests(comparison *wanted, uint32_t node, uint32_t length)
{
    dw_walk *walk = &wanted->fork->failed;
    for (; length < LONGEST_PATH && wanted->steps++ < MOST_STEPS; length++) {
        if (dw_walk_step(walk, &node)) {
            continue;
        }
        const dw_role role = dw_role_of(walk->flow, node);
        if (role == DW_ROLE_TESTS) {
            return dw_same_value(dw_guard_of(walk, node), dw_known(1)) &&
                   passes_alike(wanted, node);
        }
        if (role == DW_ROLE_EFFECT || !dw_walk_over(walk, node)) {
            return false;
        }
        const uint32_t changes = walk->change_count;
        if (role == DW_ROLE_BRANCHES &&
            !leads_to_tests(wanted, dw_successor(walk->flow, node, 0), length + 1)) {
            return false;
        }
        dw_walk_undo(walk, changes);
        node++;
    }
    return false;
}

static bool compare(comparison wanted, uint32_t if_passed, uint32_t if_failed)
{
    wanted.meeting = if_passed;
    for (uint32_t steps = 0;
         steps < STEPS_AFTER_PASSING && dw_walk_step(&wanted.fork->passed, &wanted.meeting);) {
        steps++;
    }
    return leads_to_tests(&wanted, if_failed, 0);
}

void dw_fork_begin(dw_fork *fork, uint32_t node)
{
    dw_walk_begin(&fork->passed, node);
    dw_walk_begin(&fork->failed, node);
}

bool dw_differs_by_a_wait(dw_fork *fork, uint32_t if_passed, uint32_t if_failed,
                          dw_retries *retries)
{
    return compare((comparison){.fork = fork, .retries = retries}, if_passed, if_failed);
}

static bool is_simply_retried(dw_fork *fork, uint32_t test, dw_retries *retries)
{
    dw_fork_begin(fork, test);
    const uint64_t question = question_of(&fork->failed, test);
    return answer(&fork->passed, test, true) && answer(&fork->failed, test, false) &&
           compare((comparison){.fork = fork, .question = &question, .retries = retries}, test + 1,
                   test + 1);
}

typedef struct candidate {
    uint32_t test;
    dw_retries retries;
} candidate;

/* Returns whether any test has been found to lead to one that does not block. */
static bool weed_out(dw_flow *flow, const candidate *candidates, uint32_t count,
                     dw_wait_plan *plans)
{
    const bool affordable = dw_spend(flow, count);
    bool changed = false;
    for (uint32_t index = count; index-- > 0;) {
        const candidate *each = &candidates[index];
        for (uint32_t i = 0; i < each->retries.count && plans[each->test].blocks; i++) {
            plans[each->test].blocks = affordable && plans[each->retries.tests[i]].blocks;
            changed |= !plans[each->test].blocks;
        }
    }
    return changed;
}

void dw_find_blocking_waits(dw_fork *fork, dw_wait_plan *plans)
{
    dw_flow *flow = fork->passed.flow;
    candidate *candidates = NULL;
    uint32_t count = 0;
    for (uint32_t node = 0; node < flow->count; node++) {
        dw_retries retries = {0};
        if (dw_role_of(flow, node) == DW_ROLE_TESTS && is_simply_retried(fork, node, &retries)) {
            candidates = dw_ptx_grown(flow->work, candidates, count, sizeof *candidates);
            candidates[count++] = (candidate){node, retries};
            plans[node].blocks = true;
        }
    }
    while (count > 0 && weed_out(flow, candidates, count, plans)) {
    }
}

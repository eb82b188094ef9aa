/* An mbarrier's state, through tokens, tests and its bytes after inval. Each thread runs a script
 * on a barrier of its own. For each step it reports the token's high word, and a word that holds
 * pending_count above three bits of tests. */
#include "mbarrier_scripts.h"

enum { SCRIPT_THREADS = 32, SCRIPT_OUTPUTS = 2 * SCRIPT_STEPS + 2 };

typedef struct own_barriers {
    dw_mbarrier of_thread[SCRIPT_THREADS];
} own_barriers;

/* The short form where it applies, and the explicit one otherwise. */
DW_DEVICE dw_token step_with_bytes(dw_mbarrier *bar, script_step step)
{
    if (step.op == SCRIPT_EXPECT_TX) {
        step.bytes % 2 == 0 ? dw_mbarrier_expect_tx(bar, step.bytes)
                            : dw_mbarrier_expect_tx_explicit(bar, step.bytes, DW_SCOPE_CLUSTER);
        return 0;
    }
    if (step.op == SCRIPT_COMPLETE_TX) {
        step.bytes % 2 == 0 ? dw_mbarrier_complete_tx(bar, step.bytes)
                            : dw_mbarrier_complete_tx_explicit(bar, step.bytes, DW_SCOPE_CLUSTER);
        return 0;
    }
    if (step.op == SCRIPT_DROP_EXPECT_TX) {
        return dw_mbarrier_arrive_drop_expect_tx(bar, step.bytes);
    }
    return step.count == 1 ? dw_mbarrier_arrive_expect_tx(bar, step.bytes)
                           : dw_mbarrier_arrive_expect_tx_explicit(bar, step.bytes, step.count,
                                                                   DW_RELAXED, DW_SCOPE_CLUSTER);
}

DW_DEVICE dw_token take_step(dw_mbarrier *bar, script_step step)
{
    switch (step.op) {
    case SCRIPT_ARRIVE:
        return step.count == 1 ? dw_mbarrier_arrive(bar)
                               : dw_mbarrier_arrive_count(bar, step.count);
    case SCRIPT_ARRIVE_NO_COMPLETE: return dw_mbarrier_arrive_no_complete(bar, step.count);
    case SCRIPT_DROP:
        return step.count == 1
                   ? dw_mbarrier_arrive_drop(bar)
                   : dw_mbarrier_arrive_drop_explicit(bar, step.count, DW_RELEASE, DW_SCOPE_CTA);
    case SCRIPT_DROP_NO_COMPLETE: return dw_mbarrier_arrive_drop_no_complete(bar, step.count);
    default: return dw_target_sm() >= 90 ? step_with_bytes(bar, step) : 0;
    }
}

DW_DEVICE uint32_t observe(dw_mbarrier *bar, uint32_t op, dw_token token)
{
    uint32_t seen = dw_mbarrier_test_wait_parity(bar, 0) ? 1U : 0U;
    seen |= dw_mbarrier_test_wait_parity(bar, 1) ? 2U : 0U;
    if (op < SCRIPT_EXPECT_TX) {
        seen |= dw_mbarrier_test_wait(bar, token) ? 4U : 0U;
    }
    if (op == SCRIPT_ARRIVE_NO_COMPLETE || op == SCRIPT_DROP_NO_COMPLETE) {
        seen |= dw_mbarrier_pending_count(token) << 4;
    }
    return seen;
}

DW_KERNEL_WITH_SHARED(follow_script, case_args, args, own_barriers, shared)
{
    if (dw_target_sm() < 80) {
        return;
    }
    const script *own = (const script *)case_in(args);
    uint32_t *out = case_out(args);
    dw_mbarrier *bar = &shared->of_thread[dw_tid().x];
    dw_mbarrier_init(bar, own->expected);
    for (uint32_t i = 0; i < SCRIPT_STEPS && own->steps[i].op != SCRIPT_NOTHING; i++) {
        const dw_token token = take_step(bar, own->steps[i]);
        case_put(&out, (uint32_t)(token >> 32));
        case_put(&out, observe(bar, own->steps[i].op, token));
    }
    dw_mbarrier_inval(bar);
    case_put64(&out, bar->opaque);
}

static void run_scripts(case_context *test, const char *label, const script *scripts, uint32_t ctas,
                        uint32_t threads)
{
    case_launch launch = case_shape(&follow_script, ctas, threads,
                                    sizeof(script) / sizeof(uint32_t), SCRIPT_OUTPUTS);
    launch.inputs = (const uint32_t *)scripts;
    case_run(test, label, &launch);
}

CASE_BULK(mbarrier_random_scripts, 16, 1)
{
    static const uint32_t largest[] = {3, 5000, SCRIPT_MOST};
    enum { CTAS = 16 };
    for (size_t i = 0; i < CASE_LENGTH(largest); i++) {
        const script *scripts = random_scripts(test, (size_t)CTAS * SCRIPT_THREADS, largest[i]);
        run_scripts(test, case_text(test, "counts up to %u", largest[i]), scripts, CTAS,
                    SCRIPT_THREADS);
    }
}

CASE(mbarrier_extreme_counts)
{
    enum { M = SCRIPT_MOST };
    static const script scripts[] = {
        {1, {{SCRIPT_NOTHING, 0, 0}}},
        {M, {{SCRIPT_NOTHING, 0, 0}}},
        {M, {{SCRIPT_ARRIVE_NO_COMPLETE, M - 1, 0}, {SCRIPT_ARRIVE, 1, 0}, {SCRIPT_ARRIVE, M, 0}}},
        {M, {{SCRIPT_DROP_NO_COMPLETE, M - 1, 0}, {SCRIPT_ARRIVE, 1, 0}, {SCRIPT_ARRIVE, 1, 0}}},
        {2, {{SCRIPT_EXPECT_TX, 0, M}, {SCRIPT_ARRIVE, 1, 0}}},
        {2, {{SCRIPT_COMPLETE_TX, 0, M}, {SCRIPT_ARRIVE, 1, 0}}},
        {1, {{SCRIPT_ARRIVE_EXPECT_TX, 1, M}, {SCRIPT_COMPLETE_TX, 0, M}}},
        {1, {{SCRIPT_COMPLETE_TX, 0, M}, {SCRIPT_ARRIVE, 1, 0}, {SCRIPT_EXPECT_TX, 0, M}}},
        {1, {{SCRIPT_COMPLETE_TX, 0, 16}, {SCRIPT_ARRIVE_EXPECT_TX, 1, 16}}},
        /* The tx-count jumps over zero, with no arrival pending. */
        {1,
         {{SCRIPT_ARRIVE_EXPECT_TX, 1, 16},
          {SCRIPT_COMPLETE_TX, 0, 32},
          {SCRIPT_EXPECT_TX, 0, 16}}},
        {1,
         {{SCRIPT_EXPECT_TX, 0, 0}, {SCRIPT_COMPLETE_TX, 0, 0}, {SCRIPT_ARRIVE_EXPECT_TX, 1, 0}}},
        /* Outstanding bytes keep the last noComplete arrival from completing the phase. */
        {2,
         {{SCRIPT_EXPECT_TX, 0, 1}, {SCRIPT_ARRIVE_NO_COMPLETE, 2, 0}, {SCRIPT_COMPLETE_TX, 0, 1}}},
    };
    run_scripts(test, "a script for each CTA", scripts, CASE_LENGTH(scripts), 1);
}

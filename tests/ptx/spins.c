/* Loops that poll memory, as a grid-wide barrier or a scan's look-back does. */
#include <string.h>

#include "harness/ptx.h"

enum { ACQUIRES, RELAXED, UPDATES, NEVER_SET = 4, CTAS = 4 };

/* Each CTA waits for the flag of the one before, adds 1 to its sum, and sets its own flag. Sums are
 * the even words of `out`, and flags the odd. */
static const char chain[] = PTX_KERNEL(
    "mov.u32 %r1, %ctaid.x; mad.wide.u32 %rd1, %r1, 8, %out; mov.u32 %r2, 0;\n"
    "and.b32 %r3, %variant, 3; setp.eq.u32 %p1, %r1, 0; @%p1 bra publish;\n"
    "ways: .branchtargets acquires, relaxed, updates; brx.idx %r3, ways;\n"
    "acquires: ld.acquire.gpu.u32 %r4, [%rd1 + -4]; /* @acquires */\n"
    "setp.eq.u32 %p2, %r4, 0; @%p2 bra acquires; bra read;\n"
    "relaxed: nanosleep.u32 350; ld.volatile.global.u32 %r4, [%rd1 + -4]; /* @relaxed */\n"
    "setp.eq.u32 %p2, %r4, 0; vote.sync.any.pred %p2, %p2, 1; @%p2 bra relaxed; bra read;\n"
    "updates: atom.acquire.gpu.global.cas.b32 %r4, [%rd1 + -4], 1, 2; /* @updates */\n"
    "setp.eq.u32 %p2, %r4, 0; @%p2 bra updates;\n"
    "read: ld.global.u32 %r2, [%rd1 + -8]; /* @read */\n"
    "publish: add.u32 %r2, %r2, 1; st.global.u32 [%rd1], %r2; /* @write */\n"
    "setp.lt.u32 %p3, %variant, 4; @%p3 st.release.gpu.u32 [%rd1 + 4], 1;\n");

static void a_chain_of_ctas_ends(void **state)
{
    (void)state;
    ptx_assert_words(&(ptx_run){.text = chain, .variant = ACQUIRES, .ctas = CTAS},
                     (uint32_t[]){1, 1, 2, 1, 3, 1, 4, 1}, 8);
    assert_int_equal(dw_last_verdict(), DW_VERDICT_SAMPLED);
    ptx_assert_words(&(ptx_run){.text = chain, .variant = UPDATES, .ctas = CTAS},
                     (uint32_t[]){1, 2, 2, 2, 3, 2, 4, 1}, 8);
    ptx_assert_findings(&(ptx_run){.text = chain, .variant = RELAXED, .ctas = CTAS},
                        "race @read @write");
}

static void a_flag_that_nobody_sets_is_a_deadlock(void **state)
{
    (void)state;
    static const char *const outlines[] = {"deadlock @acquires", "deadlock @relaxed",
                                           "deadlock @updates"};
    for (uint32_t poll = 0; poll < COUNT(outlines); poll++) {
        const ptx_run run = {
            .text = chain, .variant = poll | NEVER_SET, .ctas = CTAS, .options.poll_budget = 10000};
        ptx_assert_findings(&run, outlines[poll]);
        assert_non_null(strstr(dw_finding_at(0)->message, "is polled, and never changes"));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_chain_of_ctas_ends),
                                       cmocka_unit_test(a_flag_that_nobody_sets_is_a_deadlock)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Loops in which the number of failures can be seen, so that they must be searched. */
#include <string.h>

#include "engine/fiber.h"
#include "harness/waits.h"

enum {
    COUNTED,
    KEPT_IN_MEMORY,
    TIMED,
    CALLED,
    NOTES_FAILURE,
    MUST_BE_SEARCHED,
    BOUNDED = MUST_BE_SEARCHED,
    TIMES_OUT,
    TRIES_ANOTHER,
    WRONG_TOKEN,
    RELAXED_TOKEN,
    READS_BEFORE_WAIT,
    HOISTED
};

/* clang-format off */
static const char loops[] =
    ".func (.param .b32 result) try(.param .b32 at) { .reg .b32 a; .reg .pred p;\n"
    "ld.param.b32 a, [at]; " TRY "p, [a], 0; /* @called */\n"
    "selp.b32 a, 1, 0, p; st.param.b32 [result], a; ret; }\n"
    WAIT_KERNEL(
    "counted, kept, timed, called, notes, bounded, times_out, another, wrong, relaxed, reads, "
    "hoisted",

    "counted: add.u32 %r10, %r10, 1; " TRY "%p10, [%r1], 0; @!%p10 bra counted; /* @counted */\n"
    "st.global.u32 [%out + 4], %r10; bra passed;\n"

    "kept: .local .b32 failures; st.local.u32 [failures], 0;\n"
    "again: " TRY "%p20, [%r1], 0; @%p20 bra passed; st.local.u32 [failures], 1; bra again;\n"

    "timed: mov.u64 %rd30, %clock64; spin: " TRY "%p30, [%r1], 0; @!%p30 bra spin;\n"
    "st.global.u64 [%out + 8], %rd30; bra passed;\n"

    "called: { .param .b32 at, result; st.param.b32 [at], %r1; call (result), try, (at);\n"
    "ld.param.b32 %r40, [result]; } setp.eq.u32 %p40, %r40, 0; @%p40 bra called; bra passed;\n"

    "notes: mov.u32 %r50, 0; retry: " TRY "%p50, [%r1], 0; @!%p50 mov.u32 %r50, 1;\n"
    "@!%p50 bra retry; st.global.u32 [%out + 4], %r50; bra passed;\n"

    "bounded: add.u32 %r60, %r60, 1; " TEST "%p60, [%r1], 0;\n"
    "setp.lt.and.u32 %p61, %r60, 3, !%p60; @%p61 bra bounded; bra passed;\n"

    "times_out: " TEST "%p70, [%r1], 0; @%p70 bra passed; add.u32 %r70, %r70, 1;\n"
    "setp.lt.u32 %p71, %r70, 3; @%p71 bra times_out; trap; /* @timeout */\n"

    "another: " TEST "%p80, [%r1], 0; @%p80 bra passed;\n"
    "never: " TEST "%p81, [%r3], 0; @!%p81 bra never; bra passed; /* @another */\n"

    "wrong: " TRY "%p90, [%r3], 1; st.global.u32 [%out + 4], 1; @%p90 bra passed;\n"
    "skipped: " TRY "%p91, [%r1], 0; @!%p91 bra skipped; bra passed;\n"

    "relaxed: mbarrier.try_wait.parity.relaxed.cta.shared.b64 %p100, [%r1], 0; @%p100 bra passed;\n"
    "acquires: " TRY "%p101, [%r1], 0; @!%p101 bra acquires; bra passed;\n"

    "reads: " TRY "%p110, [%r1], 0; ld.shared.u32 %r110, [data]; /* @too_soon */\n"
    "st.global.u32 [%out + 4], %r110; @%p110 bra passed;\n"
    "after: " TRY "%p111, [%r1], 0; @!%p111 bra after; bra passed;\n"

    "hoisted: ld.global.u32 %r120, [%out + 4]; setp.eq.u32 %p120, %r120, 0;\n"
    "stuck: @%p120 bra stuck; /* @stuck */\n");
/* clang-format on */

static void none_is_taken_for_proved(void **state)
{
    (void)state;
    for (uint32_t loop = 0; loop < MUST_BE_SEARCHED; loop++) {
        assert_verdict(loops, loop, DW_VERDICT_SAMPLED);
    }
}

static void giving_up_is_explored(void **state)
{
    (void)state;
    assert_outline(loops, BOUNDED, "race; ?uninitialized-read | uninitialized-read");
    assert_outline(loops, TIMES_OUT, "trap @timeout");
    assert_outline(loops, TRIES_ANOTHER, "deadlock @another");
}

static void an_early_try_hides_nothing(void **state)
{
    (void)state;
    assert_outline(loops, WRONG_TOKEN, "race; ?uninitialized-read | uninitialized-read");
    assert_outline(loops, RELAXED_TOKEN, "race");
    assert_outline(loops, READS_BEFORE_WAIT, "race; ?uninitialized-read @too_soon");
}

static void a_deadlock_names_the_barrier(void **state)
{
    (void)state;
    assert_outline(loops, COUNTED | STAYS_AWAY, "deadlock @counted");
    assert_string_equal(dw_finding_at(0)->message, "`bar` cannot complete phase 0");
    assert_outline(loops, CALLED | STAYS_AWAY, "deadlock @called");
    assert_string_equal(dw_finding_at(0)->message, "`bar` cannot complete phase 0");
}

/* Where the first schedule passes, only the check of a retried wait can tell. */
static void a_retried_poll_can_be_lapped(void **state)
{
    (void)state;
#if defined(DW_UNDER_ASAN) || defined(DW_UNDER_TSAN)
    skip();
#endif
    for (uint32_t loop = COUNTED; loop <= CALLED; loop += CALLED) {
        bool is_found = false;
        for (uint64_t seed = 1; seed <= 16 && !is_found; seed++) {
            const ptx_run run = {.text = loops,
                                 .variant = loop | ARRIVES_TWICE,
                                 .threads = 2,
                                 .options = {.seed = seed, .poll_budget = 10000}};
            (void)ptx_launch(&run, NULL, 0);
            assert_int_equal(dw_last_verdict(), DW_VERDICT_FAILED);
            is_found = strcmp(dw_finding_at(0)->kind, "mbarrier-lapped") == 0;
        }
        assert_true(is_found);
    }
}

static void a_loop_without_its_load_is_a_deadlock(void **state)
{
    (void)state;
    assert_outline(loops, HOISTED, "deadlock @stuck");
    assert_non_null(strstr(dw_finding_at(0)->text, "use a volatile or atomic load"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(none_is_taken_for_proved),
                                       cmocka_unit_test(giving_up_is_explored),
                                       cmocka_unit_test(an_early_try_hides_nothing),
                                       cmocka_unit_test(a_deadlock_names_the_barrier),
                                       cmocka_unit_test(a_retried_poll_can_be_lapped),
                                       cmocka_unit_test(a_loop_without_its_load_is_a_deadlock)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

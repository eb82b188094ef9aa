/* Loops that are blocking waits, so that one run proves the kernel. */
#include "harness/waits.h"

enum { CUTLASS, TRITON, BACK_OFF, PEELED, UNROLLED, RECOMPUTED, GUARDED, EARLY, LOOP_COUNT };

/* clang-format off */
static const char loops[] = WAIT_KERNEL(
    "cutlass, triton, back_off, peeled, unrolled, recomputed, guarded, early",

    "cutlass: { .reg .pred P1; LAB_WAIT: " TRY "P1, [%r1], %r2, 0x989680; /* @cutlass */\n"
    "@P1 bra DONE; bra LAB_WAIT; DONE: } bra passed;\n"

    "triton: " TRY "%p10, [%r1], %r2; @!%p10 bra.uni triton; bra passed;\n"

    "back_off: mov.u64 %rd20, %globaltimer; add.s64 %rd23, %rd20, 1; mov.u32 %r20, 0; bra poll;\n"
    "count: add.s32 %r20, %r20, 1;\n"
    "poll: " TRY "%p20, [%r1], %r2; selp.b32 %r21, 1, 0, %p20; /* @back_off */\n"
    "setp.ne.s32 %p21, %r21, 0; @%p21 bra passed;\n"
    "setp.lt.s32 %p22, %r20, 16; @%p22 bra count;\n"
    "mov.u64 %rd21, %globaltimer; sub.s64 %rd22, %rd21, %rd23;\n"
    "setp.lt.s64 %p23, %rd22, 40000; @%p23 bra poll;\n"
    "cvt.u32.u64 %r22, %rd22; nanosleep.u32 %r22; bra poll;\n"

    "peeled: " TEST "%p30, [%r1], %r2; selp.u16 %h30, 1, 0, %p30; cvt.u32.u16 %r30, %h30;\n"
    "and.b32 %r31, %r30, 255; setp.eq.u32 %p31, %r31, 0; not.pred %p32, %p31; @%p32 bra passed;\n"
    "mov.u32 %r32, %r1; rest: " TRY "%p33, [%r32], %r2; @!%p33 bra rest; bra passed;\n"

    "unrolled: " TEST "%p40, [%r1], 0; @%p40 bra passed; nanosleep.u32 20;\n"
    TEST "%p41, [%r1], 0; @!%p41 bra unrolled; bra passed;\n"

    "recomputed: add.s32 %r50, %r1, %r2; mov.u32 %r51, 5; " TRY "%p50, [%r50], %r2;\n"
    "@!%p50 bra recomputed; st.global.u32 [%out + 4], %r51; bra passed;\n"

    "guarded: setp.eq.u32 %p60, %thread, 1; @%p60 " TRY "%p61, [%r1], %r2;\n"
    "@!%p61 bra guarded; bra passed;\n"

    "early: " TRY "%p70, [%r1], %r2; selp.b32 %r70, 1, 0, %p70;\n"
    "st.global.u32 [%out + 4], %thread; setp.ne.s32 %p71, %r70, 0; @%p71 bra passed;\n"
    "late: " TRY "%p72, [%r1], %r2; @!%p72 bra late; /* @late */\n");
/* clang-format on */

static void one_run_proves_each(void **state)
{
    (void)state;
    for (uint32_t loop = 0; loop < LOOP_COUNT; loop++) {
        assert_verdict(loops, loop, DW_VERDICT_PROVED);
        assert_int_equal(dw_last_schedule_count(), 1);
    }
}

static void a_missing_arrival_is_a_deadlock(void **state)
{
    (void)state;
    assert_outline(loops, BACK_OFF | STAYS_AWAY, "deadlock @back_off");
    assert_string_equal(dw_finding_at(0)->message, "`bar` cannot complete phase 0");
    assert_outline(loops, EARLY | STAYS_AWAY, "deadlock @late");
}

static void a_wait_that_can_be_lapped_is_found(void **state)
{
    (void)state;
    assert_outline(loops, CUTLASS | ARRIVES_TWICE, "mbarrier-lapped @cutlass; ?deadlock");
    assert_outline(loops, EARLY | ARRIVES_TWICE,
                   "mbarrier-lapped @late; ?deadlock | deadlock @late");
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(one_run_proves_each),
                                       cmocka_unit_test(a_missing_arrival_is_a_deadlock),
                                       cmocka_unit_test(a_wait_that_can_be_lapped_is_found)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

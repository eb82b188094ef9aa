/* Barriers and warp collectives. Expected values follow from the ISA. */
#include <string.h>

#include "harness/ptx.h"

/* Each thread writes a row of results. */
#define ROW(words) "mul.wide.u32 %rd1, %thread, 4 * " #words "; add.u64 %rd1, %rd1, %out;\n"

static void warps_exchange_values(void **state)
{
    (void)state;
    enum { WORDS = 20 };
    static const char text[] = PTX_KERNEL(
        ROW(20) "add.u32 %r1, %thread, 100; and.b32 %r2, %thread, 3; setp.eq.u32 %p1, %r2, 0;\n"
                "sub.s32 %r3, 5, %thread; cvt.u64.u32 %rd2, %r2; shl.b64 %rd2, %rd2, 40;\n"
                "shfl.sync.idx.b32 %r10, %r1, 7, 31, -1;\n"
                "shfl.sync.up.b32 %r11|%p2, %r1, 2, 0, -1; selp.u32 %r12, 1, 0, %p2;\n"
                "shfl.sync.down.b32 %r13|%p2, %r1, 1, 0x181F, -1;\n"
                "mov.u32 %r14, %r1; shfl.sync.bfly.b32 %r14, %r14, 16, 31, 0xFFFFFFFF;\n"
                "vote.sync.ballot.b32 %r15, !%p1, -1;\n"
                "vote.sync.all.pred %p2, %p1, -1; selp.u32 %r16, 1, 0, %p2;\n"
                "vote.sync.any.pred %p2, %p1, -1; selp.u32 %r17, 1, 0, %p2;\n"
                "vote.sync.uni.pred %p2, %p2, -1; selp.u32 %r18, 1, 0, %p2;\n"
                "match.any.sync.b64 %r19, %rd2, -1;\n"
                "match.all.sync.b32 %r20|%p2, %r2, %r19; selp.u32 %r21, 1, 0, %p2;\n"
                "match.all.sync.b32 %r22|%p2, %r2, -1; selp.u32 %r23, 1, 0, %p2;\n"
                "redux.sync.add.u32 %r24, %thread, -1; redux.sync.min.s32 %r25, %r3, -1;\n"
                "redux.sync.max.u32 %r26, %r3, -1; redux.sync.or.b32 %r27, %r2, -1;\n"
                "elect.sync %r28|%p2, %r19; selp.u32 %r29, 1, 0, %p2; elect.sync _|%p3, -1;\n"
                "bar.warp.sync -1; nanosleep.u32 10; pmevent 3; pmevent.mask 0xFF;\n"
                "griddepcontrol.wait; griddepcontrol.launch_dependents;\n"
                "st.global.v4.u32 [%rd1], {%r10, %r11, %r12, %r13};\n"
                "st.global.v4.u32 [%rd1 + 16], {%r14, %r15, %r16, %r17};\n"
                "st.global.v4.u32 [%rd1 + 32], {%r18, %r19, %r20, %r21};\n"
                "st.global.v4.u32 [%rd1 + 48], {%r22, %r23, %r24, %r25};\n"
                "st.global.v4.u32 [%rd1 + 64], {%r26, %r27, %r28, %r29};\n");
    uint32_t expected[DW_WARP_SIZE][WORDS];
    for (uint32_t lane = 0; lane < DW_WARP_SIZE; lane++) {
        const uint32_t alike = 0x11111111U << lane % 4;
        /* clang-format off */
        const uint32_t row[WORDS] = {
            107, 100 + (lane < 2 ? lane : lane - 2), lane >= 2, 100 + lane + (lane % 8 != 7),
            100 + (lane ^ 16), 0xEEEEEEEE, 0, 1,
            1, alike, alike, 1,
            0, 0, 31 * 32 / 2, (uint32_t)-26,
            UINT32_MAX, 3, lane % 4, lane < 4};
        /* clang-format on */
        memcpy(expected[lane], row, sizeof row);
    }
    ptx_assert_words(&(ptx_run){.text = text, .threads = DW_WARP_SIZE}, *expected,
                     (size_t)DW_WARP_SIZE * WORDS);
}

static void barriers_order_and_reduce(void **state)
{
    (void)state;
    enum { THREADS = 96, WORDS = 4 };
    static const char text[] = PTX_KERNEL(
        ROW(4) ".shared .b32 word; setp.lt.u32 %p1, %thread, 40; setp.lt.u32 %p2, %thread, 64;\n"
               "bar.red.popc.u32 %r10, 0, !%p1;\n"
               "barrier.cta.red.or.aligned.pred %p3, 1, 96, %p1; selp.u32 %r11, 1, 0, %p3;\n"
               "mov.u32 %r1, 2; barrier.red.and.pred %p3, %r1, %p1; selp.u32 %r12, 1, 0, %p3;\n"
               "setp.eq.u32 %p4, %thread, 70; @%p4 st.shared.u32 [word], 9;\n"
               "@!%p2 bar.arrive 3, 96; @%p2 barrier.sync 3, 96; @%p2 ld.shared.u32 %r13, [word];\n"
               "bar.cta.sync 0; barrier.sync.aligned 15;\n"
               "st.global.v4.u32 [%rd1], {%r10, %r11, %r12, %r13};\n");
    uint32_t expected[THREADS][WORDS];
    for (uint32_t thread = 0; thread < THREADS; thread++) {
        memcpy(expected[thread], (uint32_t[]){56, 1, 0, thread < 64 ? 9 : 0}, sizeof *expected);
    }
    ptx_assert_words(&(ptx_run){.text = text, .threads = THREADS}, *expected,
                     (size_t)THREADS * WORDS);
}

static void misuse_is_found(void **state)
{
    (void)state;
    static const char text[] =
        PTX_KERNEL("setp.lt.u32 %p1, %thread, 16;\n"
                   "ways: .branchtargets fine, parted, masked, absent, counted;\n"
                   "brx.idx %variant, ways;\n"
                   "fine: @%p1 barrier.sync 0; @!%p1 barrier.sync 0;\n"
                   "activemask.b32 %r1; ret;\n"
                   "parted: @%p1 bar.sync 0; /* @first */\n"
                   "@!%p1 bar.sync 0; ret; /* @second */\n"
                   "masked: vote.sync.any.pred %p2, %p1, 0xFFFF; ret; /* @mask */\n"
                   "absent: @%p1 shfl.sync.idx.b32 %r1, 1, 20, 31, 0xFFFF; ret; /* @source */\n"
                   "counted: bar.sync 1, 16; /* @count */\n");
    static const char *const outlines[] = {"", "divergence @first @second", "warp-mask @mask",
                                           "shuffle-source @source", "barrier-count @count"};
    for (uint32_t variant = 0; variant < COUNT(outlines); variant++) {
        ptx_assert_findings(&(ptx_run){.text = text, .variant = variant, .threads = DW_WARP_SIZE},
                            outlines[variant]);
    }
}

static void malformed_forms_are_refused(void **state)
{
    (void)state;
    ptx_assert_refused(PTX_KERNEL("shfl.idx.b32 %r1, %r2, 0, 31; /* @refused */\n"), "lockstep");
    ptx_assert_refused(PTX_KERNEL("vote.sync.ballot.pred %p1, %p2, -1;\n"), "`.pred`");
    ptx_assert_refused(PTX_KERNEL("match.any.sync.b32 %r1|%p1, %r2, -1;\n"), "must be a register");
    ptx_assert_refused(PTX_KERNEL("redux.sync.min.f32 %f1, %f2, -1;\n"), "`.f32`");
    ptx_assert_refused(PTX_KERNEL("redux.sync.and.u32 %r1, %r2, -1;\n"), "does not take `.u32`");
    ptx_assert_refused(PTX_KERNEL("redux.sync.inc.u32 %r1, %r2, -1;\n"), "no such reduction");
    ptx_assert_refused(PTX_KERNEL("elect.sync %p1, -1;\n"), "a pair");
    ptx_assert_refused(PTX_KERNEL("bar.arrive 1;\n"), "takes 2");
    ptx_assert_refused(PTX_KERNEL("bar.sync.aligned 0;\n"), "`.aligned`");
    ptx_assert_refused(PTX_KERNEL("barrier.cluster.wait.relaxed;\n"), "`.relaxed`");
    ptx_assert_refused(PTX_KERNEL("pmevent 16;\n"), "0 to 15");
    ptx_assert_refused(
        ".version 8.0\n.target sm_80\n.address_size 64\n" PTX_KERNEL("griddepcontrol.wait;\n"),
        "needs sm_90");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(warps_exchange_values), cmocka_unit_test(barriers_order_and_reduce),
        cmocka_unit_test(misuse_is_found), cmocka_unit_test(malformed_forms_are_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

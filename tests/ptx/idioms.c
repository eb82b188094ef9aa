/* What CUDA's own libraries do against the letter of the ISA, and what --strict says of it. */
#include "harness/ptx.h"

#define READS_UNWRITTEN(location)                                                                  \
    PTX_KERNEL(".shared .b32 word;\n" location "\nld.shared.b32 %r1, [word];")                     \
    ".file 1 \"app.cu\"\n"                                                                         \
    ".file 2 \"/opt/include/cub/block/block_merge_sort.cuh\"\n"                                    \
    ".file 3 \"/opt/cuda/include/sm_32_intrinsics.hpp\"\n"

static void assert_one_finding(const ptx_run *run, const char *kind, dw_severity severity)
{
    (void)ptx_launch(run, NULL, 0);
    assert_int_equal(dw_finding_count(), 1);
    assert_string_equal(dw_finding_at(0)->kind, kind);
    assert_int_equal(dw_finding_at(0)->severity, severity);
}

static void only_the_users_read_of_unwritten_memory_is_an_error(void **state)
{
    (void)state;
    ptx_run run = {.text = READS_UNWRITTEN(".loc 1 7 0")};
    assert_one_finding(&run, "uninitialized-read", DW_SEVERITY_ERROR);
    run.text = READS_UNWRITTEN(".loc 1 7 0\n.loc 3 9 0, function_name f, inlined_at 1 7 0");
    assert_one_finding(&run, "uninitialized-read", DW_SEVERITY_ERROR);
    run.text = READS_UNWRITTEN("");
    assert_one_finding(&run, "uninitialized-read", DW_SEVERITY_WARNING);
    run.text = READS_UNWRITTEN(".loc 1 7 0\n.loc 2 9 0, function_name f, inlined_at 1 7 0");
    ptx_assert_findings(&run, "");
    run.options.strict = 1;
    assert_one_finding(&run, "uninitialized-read", DW_SEVERITY_ERROR);
}

static void a_load_that_is_only_selected_may_have_been_moved(void **state)
{
    (void)state;
#define SELECTS(afterwards)                                                                        \
    READS_UNWRITTEN(".loc 1 7 0\nsetp.eq.u32 %p1, %variant, 1; ld.shared.b32 %r2, [word];\n"       \
                    "add.u32 %r3, %r2, 1; selp.b32 %r4, %r3, 0, %p1;\n" afterwards                 \
                    "st.shared.b32 [word], %r4;")
    ptx_run run = {.text = SELECTS("")};
    assert_one_finding(&run, "uninitialized-read", DW_SEVERITY_WARNING);
    run.options.strict = 1;
    assert_one_finding(&run, "uninitialized-read", DW_SEVERITY_ERROR);
    run = (ptx_run){.text = SELECTS("st.global.b32 [%out], %r3;\n")};
    assert_one_finding(&run, "uninitialized-read", DW_SEVERITY_ERROR);
}

static void the_reserved_scratch_is_checked_only_under_strict(void **state)
{
    (void)state;
    ptx_run run = {.text = PTX_KERNEL(".shared .b32 word; mov.u32 %r1, %reserved_smem_offset_1;\n"
                                      "setp.eq.u32 %p1, %variant, 1; @%p1 mov.u32 %r1, word;\n"
                                      "st.shared.b32 [%r1], %thread; /* @store */"),
                   .threads = 2};
    ptx_assert_findings(&run, "");
    run.variant = 1;
    ptx_assert_findings(&run, "race @store");
    run.variant = 0;
    run.options.strict = 1;
    ptx_assert_findings(&run, "race @store");
}

static void a_plain_load_may_guess_for_a_compare_and_swap(void **state)
{
    (void)state;
#define COUNTS(between)                                                                            \
    PTX_KERNEL("ld.global.u32 %r1, [%out];\n" between "again: add.u32 %r2, %r1, 1;\n"              \
               "atom.global.cas.b32 %r3, [%out], %r1, %r2;\n"                                      \
               "setp.ne.u32 %p1, %r1, %r3; mov.u32 %r1, %r3; @%p1 bra again;")
    ptx_run run = {.text = COUNTS(""), .ctas = 2, .threads = 40};
    ptx_assert_words(&run, (uint32_t[]){80}, 1);
    assert_int_equal(dw_last_verdict(), DW_VERDICT_SAMPLED);
    run.options.strict = 1;
    assert_one_finding(&run, "race", DW_SEVERITY_ERROR);
    run.options.strict = 0;
    run.ctas = 1;
    run.text = COUNTS("mad.wide.u32 %rd1, %thread, 4, %in; st.global.u32 [%rd1], %r1;\n");
    assert_one_finding(&run, "race", DW_SEVERITY_ERROR);
}

static void a_volatile_exchange_within_a_warp_needs_a_barrier(void **state)
{
    (void)state;
    enum { UNORDERED, ORDERED, ONE_WRITER };
    ptx_run run = {
        .text = PTX_KERNEL(".shared .b32 sums[32]; mov.u32 %r1, sums;\n"
                           "mad.lo.u32 %r2, %thread, 4, %r1; st.shared.u32 [%r2], %thread;\n"
                           "xor.b32 %r3, %r2, 4; bar.sync 0;\n"
                           "ld.volatile.shared.u32 %r4, [%r3];\n"
                           "setp.eq.u32 %p1, %variant, 1; @%p1 bar.warp.sync -1;\n"
                           "setp.eq.u32 %p2, %variant, 2; setp.ne.and.u32 %p2, %thread, 0, %p2;\n"
                           "@!%p2 st.volatile.shared.u32 [%r2], %r4;"),
        .threads = 32,
        .variant = ORDERED};
    ptx_assert_findings(&run, "");
    run.variant = ONE_WRITER;
    ptx_assert_findings(&run, "");
    run.variant = UNORDERED;
    assert_one_finding(&run, "race", DW_SEVERITY_WARNING);
    ptx_assert_says("lanes do not run in lockstep");
    run.options.strict = 1;
    assert_one_finding(&run, "race", DW_SEVERITY_ERROR);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_the_users_read_of_unwritten_memory_is_an_error),
        cmocka_unit_test(a_load_that_is_only_selected_may_have_been_moved),
        cmocka_unit_test(the_reserved_scratch_is_checked_only_under_strict),
        cmocka_unit_test(a_plain_load_may_guess_for_a_compare_and_swap),
        cmocka_unit_test(a_volatile_exchange_within_a_warp_needs_a_barrier),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

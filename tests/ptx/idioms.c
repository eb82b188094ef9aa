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

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_the_users_read_of_unwritten_memory_is_an_error),
        cmocka_unit_test(the_reserved_scratch_is_checked_only_under_strict),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

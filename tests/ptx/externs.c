/* vprintf, __assertfail, malloc and free. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "harness/variants.h"

/* clang-format off */
/* The format is at `in`, and the arguments follow it. The first is replaced if the variant is 1. */
static const char printing[] =
    ".extern .func (.param .b32 r) vprintf(.param .b64 format, .param .b64 arguments);\n"
    ".extern .func __assertfail(.param .b64 a, .param .b64 b, .param .b32 c, .param .b64 d,\n"
    "    .param .b64 e);\n"
    ".global .b8 text[5] = {116, 101, 120, 116, 0};\n"
    PTX_KERNEL(
    "cvta.global.u64 %rd1, text; add.u64 %rd0, %in, 64;\n"
    PTX_VARIANT(2, "call __assertfail, (%in, %rd1, 41, 0, 1);")
    "setp.eq.u32 %p1, %variant, 1; @%p1 st.u64 [%rd0], %rd1;\n"
    "call (%r0), vprintf, (%in, %rd0); /* @print */\nst.u32 [%out], %r0;\n");

static const char heap[] =
    ".extern .func (.param .b64 block) malloc(.param .b64 bytes);\n"
    ".extern .func (.param .b64 block) __cuda_syscall_aligned_malloc(.param .b64 a, .param .b64 b);\n"
    ".extern .func free(.param .b64 block);\n"
    PTX_KERNEL(
    PTX_VARIANT(7,
        "call (%rd0), malloc, (3000000); setp.eq.u64 %p1, %rd0, 0; @%p1 trap;\n"
        "st.u32 [%rd0], 1; st.u32 [%rd0+1000016], 1; call free, (%rd0);")
    PTX_VARIANT(8,
        "setp.eq.u32 %p1, %thread, 0; @%p1 call (%rd0), malloc, (4); @%p1 st.u64 [%out], %rd0;\n"
        "bar.sync 0; ld.u64 %rd0, [%out]; @!%p1 ld.u32 %r0, [%rd0]; /* @reader */\n"
        "@%p1 call free, (%rd0); /* @racing */")
    "call (%rd0), malloc, (20); st.u32 [%rd0+16], 1;\n"
    PTX_VARIANT(0,
        "call (%rd1), malloc, (0); call (%rd2), malloc, (16777216); call free, (%rd2);\n"
        "call (%rd3), __cuda_syscall_aligned_malloc, (8, 256); st.u64 [%rd3], 0;\n"
        "setp.eq.u64 %p1, %rd1, 0; setp.ne.or.u64 %p1, %rd2, 0, %p1; and.b64 %rd4, %rd3, 255;\n"
        "setp.ne.or.u64 %p1, %rd4, 0, %p1; @%p1 trap; call free, (%rd1); call free, (%rd0);")
    PTX_VARIANT(1, "st.u32 [%rd0+20], 1; /* @past */")
    PTX_VARIANT(2, "st.u32 [%rd0+-4], 1; /* @before */")
    PTX_VARIANT(3, "call free, (%rd0); ld.global.u32 %r0, [%rd0]; /* @freed */")
    PTX_VARIANT(4, "call free, (%rd0);\ncall free, (%rd0); /* @twice */")
    PTX_VARIANT(5, "add.u64 %rd0, %rd0, 16; call free, (%rd0); /* @inside */")
    "call free, (%in); /* @foreign */\n");
/* clang-format on */

typedef struct message {
    char format[64];
    uint32_t words[8];
} message;

static void assert_prints(message given, uint32_t variant, const char *expected, uint32_t result)
{
    const ptx_run run = {printing, .variant = variant, .input = &given,
                         .input_bytes = sizeof given};
    uint32_t returned = 0;
    const capture begun = capture_begin(STDOUT_FILENO);
    const dw_status status = ptx_launch(&run, &returned, sizeof returned);
    char *printed = capture_end(begun);
    assert_clean(status);
    assert_string_equal(printed, expected);
    assert_int_equal(returned, result);
    free(printed);
}

/* The result is the number of arguments, as on an H200. */
static void prints_as_a_gpu_does(void **state)
{
    (void)state;
    assert_prints((message){"%#x %+d %05i %-4u| %hd", {255, 255, 255, 255, 70000}}, 0,
                  "0xff +255 00255 255 | 4464", 5);
    assert_prints((message){"%d %lld %c %.2lf", {0xFFFFFFFE, 9, 0, 256, 0x142, 9, 0, 0x3FF80000}},
                  0, "-2 1099511627776 B 1.50", 4);
    assert_prints((message){"%6.2s|%s|%.3s|%p", {0}}, 1, "    te|(null)||(nil)", 4);
    assert_prints((message){"100%% %5% %y %d %", {6}}, 0, "100% % %y 6 %", 1);
}

static void assert_print_finds(message given, const char *outline)
{
    const capture begun = capture_begin(STDOUT_FILENO);
    (void)ptx_launch(
        &(ptx_run){printing, .input = &given, .input_bytes = sizeof given, .words = 24}, NULL, 0);
    free(capture_end(begun));
    assert_findings(outline);
}

static void checks_what_it_prints(void **state)
{
    (void)state;
    assert_print_finds((message){"%zu", {0}}, "warning unsupported @print");
    assert_print_finds((message){"%.*f", {0}}, "warning unsupported @print");
    assert_print_finds((message){"%n", {0}}, "unsupported @print");
    assert_print_finds((message){"%99999999999d", {0}}, "unsupported @print");
    assert_print_finds((message){"%s", {8}}, "wild-pointer @print");
    assert_print_finds((message){"%f %f %f %f %f", {0}}, "out-of-bounds @print");
}

static void reports_an_assertion_where_the_source_has_it(void **state)
{
    (void)state;
    const ptx_run run = {printing, .variant = 2, .input = "x\n< 1", .input_bytes = sizeof "x\n< 1"};
    assert_int_equal(ptx_launch(&run, NULL, 0), DW_ERROR_KERNEL);
    const dw_finding *finding = dw_finding_at(0);
    assert_string_equal(finding->kind, "assert");
    assert_string_equal(finding->file, "text");
    assert_int_equal(finding->line, 41);
    assert_non_null(strstr(finding->message, "assertion `x < 1` failed"));
}

static void checks_the_blocks_of_the_heap(void **state)
{
    (void)state;
    static const char *const outlines[] = {"",
                                           "out-of-bounds @past",
                                           "out-of-bounds @before",
                                           "use-after-free @freed",
                                           "use-after-free @twice",
                                           "wild-pointer @inside",
                                           "wild-pointer @foreign"};
    ptx_assert_variants((ptx_run){.text = heap}, outlines, COUNT(outlines));
    ptx_assert_findings(&(ptx_run){heap, .variant = 8, .threads = 2},
                        "race @reader @racing; ?use-after-free | use-after-free @reader");
}

/* Only two of these blocks fit, so later CTAs and later schedules must get the same bytes again. */
static void reuses_freed_blocks_without_a_race(void **state)
{
    (void)state;
    ptx_assert_findings(&(ptx_run){heap, .variant = 7, .ctas = 3, .options.schedules = 2}, "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(prints_as_a_gpu_does), cmocka_unit_test(checks_what_it_prints),
        cmocka_unit_test(reports_an_assertion_where_the_source_has_it),
        cmocka_unit_test(checks_the_blocks_of_the_heap),
        cmocka_unit_test(reuses_freed_blocks_without_a_race)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

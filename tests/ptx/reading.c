/* PTX's syntax: what a text may look like, what its constants and names mean, and its limits. */
#include "harness/ptx.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define PUT(index, value) "mov.b32 %r1, " value "; st.global.b32 [%out + 4 * " #index "], %r1;\n"

static void assert_not_loaded(const char *text, size_t bytes, uint32_t line, const char *words)
{
    dw_module *module = NULL;
    assert_int_not_equal(dw_module_load(&module, "bad.ptx", text, bytes), DW_OK);
    assert_null(module);
    const dw_finding *last = dw_finding_at(dw_finding_count() - 1);
    assert_string_equal(last->file, "bad.ptx");
    assert_int_equal(last->line, line);
    if (strstr(last->message, words) == NULL) {
        fail_msg("expected \"%s\" in \"%s\"", words, last->message);
    }
}

static void constants_have_their_values(void **state)
{
    (void)state;
    /* clang-format off */
    const ptx_run run = {.text = PTX_KERNEL(
        PUT(0, "0x1fU") PUT(1, "017") PUT(2, "0b101") PUT(3, "-1") PUT(4, "0F3F800000")
        PUT(5, "(1 << 4) + 3 * 2 | 0x100") PUT(6, "~WARP_SZ & 0xFF") PUT(7, "7 / 2 - 7 % 4")
        "mov.f32 %f1, -1.5e1;" PUT(8, "%f1") "mov.f32 %f1, 0d4000000000000000;" PUT(9, "%f1"))};
    /* clang-format on */
    const uint32_t values[] = {31,    15,   5, UINT32_MAX, 0x3F800000,
                               0x116, 0xDF, 0, 0xC1700000, 0x40000000};
    ptx_assert_words(&run, values, COUNT(values));
}

static void inner_names_hide_outer_ones(void **state)
{
    (void)state;
    /* clang-format off */
    const ptx_run run = {.text = PTX_KERNEL(
        ".reg .b32 t, x1<3>; mov.b32 t, 1; mov.b32 x12, 4; mov.b32 %r2, 5; bra DONE; trap; DONE:\n"
        "{ .reg .b32 t, %r<3>; mov.b32 t, 2; mov.b32 %r2, 6; mov.b32 %r3, 7;\n"
        "  { bra DONE; } trap; DONE:" PUT(0, "t") "}\n"
        "{ bra DONE; trap; DONE: }\n"
        PUT(1, "t") PUT(2, "x12") PUT(3, "%r2") PUT(4, "%r3"))};
    /* clang-format on */
    const uint32_t values[] = {2, 1, 4, 5, 7};
    ptx_assert_words(&run, values, COUNT(values));
}

static void variables_have_their_initial_values(void **state)
{
    (void)state;
    /* clang-format off */
    const ptx_run run = {.text =
        ".global .u32 rows[2][3] = {{1, 2}, {4, 5, 6}};\n"
        ".const .v2 .f32 open[] = {{1.0, 2.0}, {0f40400000}};\n"
        ".global .u64 pointer = generic(rows) + 16;\n"
        ".global .align 8 .u8 packed[8] = {0xFF(rows), 0xFF00(rows), 0xFF0000(rows),\n"
        "    0xFF000000(rows), 0xFF00000000(rows), 0xFF0000000000(rows)};\n"
        PTX_KERNEL(
        "ld.global.u32 %r2, [rows + 8];" PUT(0, "%r2") "ld.global.u32 %r2, [rows + 12];" PUT(1, "%r2")
        "ld.const.u32 %r2, [open + 8];" PUT(2, "%r2")
        "ld.global.u64 %rd1, [pointer]; ld.u32 %r2, [%rd1];" PUT(3, "%r2")
        "ld.global.u64 %rd1, [packed]; ld.global.u32 %r2, [%rd1 + 4];" PUT(4, "%r2"))};
    /* clang-format on */
    const uint32_t values[] = {0, 4, 0x40400000, 5, 2};
    ptx_assert_words(&run, values, COUNT(values));
}

static char *respelt(const char *text, const char *before, char old, const char *new)
{
    char *result = NULL;
    size_t bytes = 0;
    FILE *stream = open_memstream(&result, &bytes);
    fputs(before, stream);
    for (; *text != '\0'; text++) {
        *text == old ? fputs(new, stream) : fputc(*text, stream);
    }
    fclose(stream);
    return result;
}

static void assert_reads_alike(const char *before, char old, const char *new)
{
    char *text =
        respelt(PTX_HEADER
                "/* a { comment\n */ .file 1 \"a}.cu\" // }\n" PTX_KERNEL(PUT(0, "0x2A") "trap;"),
                before, old, new);
    dw_module *module = NULL;
    assert_int_equal(dw_module_load(&module, "k.ptx", text, strlen(text)), DW_OK);
    uint32_t *out = device_words(1);
    uint32_t variant = 0;
    const dw_launch_config config = dw_config(1, 1);
    assert_int_equal(dw_module_launch(module, "k", &config, ((void *[]){&out, &out, &variant})),
                     DW_ERROR_KERNEL);
    assert_int_equal(read_word(out), 0x2A);
    assert_string_equal(dw_finding_at(0)->kind, "trap");
    assert_int_equal(dw_finding_at(0)->line, 13);
    dw_module_unload(module);
    dw_free(out);
    free(text);
}

static void line_ends_tabs_and_a_byte_order_mark_change_nothing(void **state)
{
    (void)state;
    assert_reads_alike("", '\n', "\n");
    assert_reads_alike("", '\n', "\r\n");
    assert_reads_alike("", ' ', "\t");
    assert_reads_alike("\xEF\xBB\xBF", '\n', "\r\n");
}

static void a_bad_module_is_refused_at_its_line(void **state)
{
    (void)state;
    static const struct {
        const char *text;
        uint32_t line;
        const char *words;
    } texts[] = {
        {"", 1, "this is not PTX"},
        {"\x7F"
         "ELF",
         1, "the byte 0x7f"},
        {".version 8.0\n.target sm_90\n.address_size 32\n", 4, "only `.address_size 64`"},
        {PTX_HEADER "\n.entry k() {\nret;\n", 5, "never closed"},
        {PTX_HEADER "/* ", 4, "a comment does not end"},
        {PTX_HEADER ".file 1 \"a.cu\n", 4, "a string does not end"},
        {PTX_HEADER ".tex .u32 t;", 4, "found `.tex`"},
        {PTX_HEADER ".global .u32 a;\n.global .u32 a;", 5, "defined twice, first on line 4"},
        {PTX_HEADER ".global .u32 a[2] = {1, 2, 3};", 4, "too many initial values"},
        {PTX_HEADER ".global .u32 a[2][1] = {{1, 2}};", 4, "too many initial values"},
        {PTX_HEADER ".global .u64 a = b;", 4, "not declared"},
        {PTX_HEADER ".global .u32 a[1 << 39];", 4, "more than 2^40 bytes"},
        {PTX_HEADER ".global .align 3 .u32 a;", 4, "power of two"},
        {PTX_HEADER ".global .u64 a = 18446744073709551616;", 4, "does not fit in 64 bits"},
        {PTX_HEADER ".global .u32 a = 1 / 0;", 4, "division"},
    };
    for (size_t i = 0; i < COUNT(texts); i++) {
        assert_not_loaded(texts[i].text, strlen(texts[i].text), texts[i].line, texts[i].words);
    }
    static const char with_nul[] = PTX_HEADER "\0.entry k() {}";
    assert_not_loaded(with_nul, sizeof with_nul, 4, "after a NUL byte");
}

static void a_bad_statement_refuses_only_its_kernel(void **state)
{
    (void)state;
    ptx_assert_refused(PTX_KERNEL("frobnicate.b32 %r1; /* @refused */"),
                       "`frobnicate.b32` is refused");
    ptx_assert_refused(PTX_KERNEL("bra.far L; /* @refused */\nL:"), "the modifier `.far`");
    ptx_assert_refused(PTX_KERNEL("{ L: }\nbra L; /* @refused */"), "`L` is not declared");
    ptx_assert_refused(PTX_KERNEL("mov.b32 %r1, %r256; /* @refused */"), "`%r256` is neither");
    ptx_assert_refused(PTX_KERNEL("mov.b64 %r1, 0; /* @refused */"), "stands for a `.b64`");
    ptx_assert_refused(PTX_KERNEL("mov.b32 %r1 %r2; /* @refused */"), "expected `;`");
    const ptx_run run = {.text = ".entry other() { frobnicate ?; }\n" PTX_KERNEL(PUT(0, "0x2A"))};
    ptx_assert_words(&run, (uint32_t[]){0x2A}, 1);
}

static void assert_repeats_refused(const char *before, const char *repeated, const char *words)
{
    enum { REPEATS = 1000000 };
    const size_t start = strlen(before);
    const size_t step = strlen(repeated);
    char *text = malloc(start + REPEATS * step);
    memcpy(text, before, start + 1);
    for (size_t i = 0; i < REPEATS * step; i++) {
        text[start + i] = repeated[i % step];
    }
    assert_not_loaded(text, start + REPEATS * step, 4, words);
    free(text);
}

static void text_past_a_limit_is_refused(void **state)
{
    (void)state;
    assert_repeats_refused(PTX_HEADER ".entry k() ", "{", "nest more than 128 deep");
    assert_repeats_refused(PTX_HEADER ".global .u32 a = ", "(", "nest more than 128 deep");
    assert_repeats_refused(PTX_HEADER ".global .u32 a = ", "-", "nest more than 128 deep");
    assert_repeats_refused(PTX_HEADER ".global .u32 a", "[1]", "too many dimensions");
    /* It would crash if it looked at these bytes. */
    assert_not_loaded(PTX_HEADER, (size_t)1 << 29, 1, "the limit is 268435456");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(constants_have_their_values),
        cmocka_unit_test(inner_names_hide_outer_ones),
        cmocka_unit_test(variables_have_their_initial_values),
        cmocka_unit_test(line_ends_tabs_and_a_byte_order_mark_change_nothing),
        cmocka_unit_test(a_bad_module_is_refused_at_its_line),
        cmocka_unit_test(a_bad_statement_refuses_only_its_kernel),
        cmocka_unit_test(text_past_a_limit_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

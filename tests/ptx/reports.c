/* Places and names in the reports of translated kernels. */
#include "harness/ptx.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* `put` is the user's helper, which calls a library's `store`, which calls the toolkit's `st`. */
#define SOURCES                                                                                    \
    ".file 1 \"src/app.cu\"\n.file 2 \"include/put.cuh\"\n"                                        \
    ".file 3 \"/opt/cutlass/include/cutlass/store.h\"\n"                                           \
    ".file 4 \"/usr/local/cuda/bin/../targets/x86_64-linux/include/st.hpp\"\n"                     \
    ".section .debug_str {\n"                                                                      \
    "put: .b8 95,90,51,112,117,116,105,0\n"                                                        \
    "store: .b8 95,90,78,51,108,105,98,53,115,116,111,114,101,69,118,0\n"                          \
    "st: .b8 115,116,0\n}\n"
#define THROUGH_PUT(line)                                                                          \
    ".loc 1 " #line " 1\n"                                                                         \
    ".loc 2 7 1, function_name put, inlined_at 1 " #line " 1\n"                                    \
    ".loc 3 80 1, function_name store, inlined_at 2 7 1\n"                                         \
    ".loc 4 900 1, function_name st, inlined_at 3 80 1\n"

/* Two lanes race at each of two calls; the first is unrolled. */
/* clang-format off */
static const char two_calls[] =
    SOURCES ".extern .shared .align 4 .b8 _ZN3app4poolE[];\n"
    ".entry _Z4fillILi4EEvPf() { .reg .b32 %t; .shared .u32 _ZZ4fillILi4EEvPfE4tile[4];\n"
    "mov.u32 %t, %tid.x;\n"
    THROUGH_PUT(20) "st.shared.u32 [_ZZ4fillILi4EEvPfE4tile+4], %t;\n"
    THROUGH_PUT(20) "st.shared.u32 [_ZZ4fillILi4EEvPfE4tile+8], %t;\n"
    THROUGH_PUT(30) "st.shared.u32 [_ZN3app4poolE+8], %t; }\n";
/* clang-format on */

static void launch_two_calls(const char *suppress)
{
    const ptx_run run = {.text = two_calls,
                         .kernel = "_Z4fillILi4EEvPf",
                         .threads = 2,
                         .options = {.dynamic_shared_bytes = 16, .suppress = suppress}};
    ptx_launch(&run, NULL, 0);
}

static void starts_at_the_users_line(void **state)
{
    (void)state;
    launch_two_calls("app.cu:30");
    assert_int_equal(dw_finding_count(), 1);
    assert_string_equal(dw_finding_at(0)->file, "include/put.cuh");
    assert_int_equal(dw_finding_at(0)->line, 7);
    ptx_assert_says("`tile + 4`");
    ptx_assert_says("  kernel `fill<4>`, ");
    ptx_assert_says(".ptx:20\n"
                    "  in `st` at st.hpp:900\n"
                    "  in `lib::store` at store.h:80\n"
                    "  in `put` at include/put.cuh:7\n"
                    "  called from src/app.cu:20\n"
                    "include/put.cuh:7: note: ");
    ptx_assert_says("help: put `bar.warp.sync` (__syncwarp) between them");
}

static void tells_calls_of_one_helper_apart(void **state)
{
    (void)state;
    launch_two_calls(NULL);
    assert_int_equal(dw_finding_count(), 2);
    launch_two_calls("app.cu:20");
    ptx_assert_says("dynamic `app::pool + 8`");
    ptx_assert_says("called from src/app.cu:30");
}

static void a_rule_may_name_any_frame(void **state)
{
    (void)state;
    const char *const rules[] = {"put.cuh:7", "store.h:80", "race:st.hpp:900"};
    for (size_t i = 0; i < COUNT(rules); i++) {
        launch_two_calls(rules[i]);
        assert_int_equal(dw_finding_count(), 0);
    }
    launch_two_calls("store.h:81");
    assert_int_equal(dw_finding_count(), 2);
}

static void a_refusal_has_its_source_line(void **state)
{
    (void)state;
    ptx_launch(&(ptx_run){.text = SOURCES ".entry k() {\n" THROUGH_PUT(20) "frob; }"}, NULL, 0);
    ptx_assert_says("include/put.cuh:7: error[unsupported]: ");
    ptx_assert_says(".ptx:18\n");

    /* With no frame of the user's, a library's goes before the toolkit's. */
    const char *in_library = SOURCES ".entry k() {\n.loc 3 80 1\n"
                                     ".loc 4 900 1, function_name st, inlined_at 3 80 1\nfrob; }";
    ptx_launch(&(ptx_run){.text = in_library}, NULL, 0);
    ptx_assert_says("/opt/cutlass/include/cutlass/store.h:80: error[unsupported]: ");
}

/* As with nvcc -G: the library's functions are called, and not inlined. */
static void follows_a_functions_only_call(void **state)
{
    (void)state;
    const char *text = SOURCES ".func st() {\n.loc 4 900 1\ntrap; }\n"
                               ".func twice() {\n.loc 4 950 1\ntrap; }\n"
                               ".func store() {\n.loc 3 80 1\ncall st; }\n" PTX_KERNEL(
                                   "setp.eq.u32 %p1, %variant, 0;\n.loc 1 20 1\n@%p1 call store;\n"
                                   ".loc 1 30 1\ncall twice;\n.loc 1 40 1\ncall twice;");
    ptx_launch(&(ptx_run){.text = text}, NULL, 0);
    ptx_assert_says("src/app.cu:20: error[trap]");
    ptx_assert_says("  in `st` at st.hpp:900\n  in `store` at store.h:80\n");
    ptx_launch(&(ptx_run){.text = text, .variant = 1}, NULL, 0);
    ptx_assert_says("st.hpp:950: error[trap]");
}

static void a_function_without_lines_is_where_its_call_is(void **state)
{
    (void)state;
    const char *text =
        SOURCES ".func built_in() { trap; }\n" PTX_KERNEL(".loc 1 20 1\ncall built_in;");
    ptx_launch(&(ptx_run){.text = text}, NULL, 0);
    ptx_assert_says("src/app.cu:20: error[trap]");
}

/* Returns whether the module knows the whole name. */
static bool assert_shortened(const char *mangled, const char *expected)
{
    char text[4096];
    snprintf(text, sizeof text, ".entry %s() { frob; }", mangled);
    ptx_launch(&(ptx_run){.text = text, .kernel = mangled}, NULL, 0);
    dw_module *module = ptx_load(text);
    const bool is_whole = strstr(dw_module_kernel_demangled(module, 0), mangled) == NULL;
    dw_module_unload(module);
    snprintf(text, sizeof text, "kernel `%s` did not run", expected);
    ptx_assert_says(text);
    return is_whole;
}

/* `lib::run<Pack<Element, Element, ...>, 3>()` */
static const char *long_name(size_t elements)
{
    static char name[2048];
    char *end = stpcpy(name, "_ZN3lib3runI4PackI");
    for (size_t i = 0; i < elements; i++) {
        end = stpcpy(end, "7Element");
    }
    stpcpy(end, "ELi3EEEvv");
    return name;
}

static void shortens_names(void **state)
{
    (void)state;
    assert_shortened("plain", "plain");
    assert_shortened("_Z9", "_Z9");
    assert_shortened("_ZN12_GLOBAL__N_14stepEPKfi", "step");
    assert_shortened("_ZNK3VecIfEltERKS0_", "Vec<float>::operator<");
    assert_shortened("_ZNK3VeccvbEv", "Vec::operator bool");
    assert_shortened("_Z5applyIZ4mainEUliE_EvT_", "apply<main::{lambda(int)#1}>");
    assert_shortened(long_name(2), "lib::run<Pack<Element, Element>, 3>");
    assert_true(assert_shortened(long_name(112), "lib::run<Pack<...>, 3>"));
    const char *longest = HAS_LIBIBERTY ? "lib::run<Pack<...>, 3>" : "lib::run<...>";
    assert_int_equal(assert_shortened(long_name(200), longest), HAS_LIBIBERTY);
}

/* The first schedule of some seed passes, and the search then finds the one that traps. */
static dw_status launch_ticket(const char *name, uint64_t seed, const char *replay)
{
    char text[4096];
    snprintf(text, sizeof text, ".entry %s%s", name,
             "(.param .u64 in, .param .u64 out) { .reg .b64 %a; .reg .b32 %r, %t; .reg .pred %p;\n"
             "ld.param.u64 %a, [out]; mov.u32 %t, %tid.x; atom.global.add.u32 %r, [%a], 1;\n"
             "setp.ne.u32 %p, %r, %t; @%p trap; }");
    const ptx_run run = {
        .text = text, .kernel = name, .threads = 2, .options = {.seed = seed, .replay = replay}};
    return ptx_launch(&run, NULL, 0);
}

static void replays_a_kernel_with_a_long_name(void **state)
{
    (void)state;
    const char *option = NULL;
    uint64_t seed = 0;
    while (option == NULL && seed < 64) {
        assert_int_equal(launch_ticket(long_name(200), ++seed, NULL), DW_ERROR_KERNEL);
        option = strstr(dw_finding_at(0)->text, "--replay ");
    }
    char path[1024];
    assert_true(option != NULL && sscanf(option, "--replay %1000s", path) == 1);
    assert_int_equal(launch_ticket(long_name(200), seed, path), DW_ERROR_KERNEL);
    ptx_assert_says(path);

    /* Another instance of the template ignores the file. */
    launch_ticket(long_name(201), seed, path);
    assert_true(dw_finding_count() == 0 || strstr(dw_finding_at(0)->text, path) == NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(starts_at_the_users_line),
        cmocka_unit_test(tells_calls_of_one_helper_apart),
        cmocka_unit_test(a_rule_may_name_any_frame),
        cmocka_unit_test(a_refusal_has_its_source_line),
        cmocka_unit_test(follows_a_functions_only_call),
        cmocka_unit_test(a_function_without_lines_is_where_its_call_is),
        cmocka_unit_test(shortens_names),
        cmocka_unit_test(replays_a_kernel_with_a_long_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

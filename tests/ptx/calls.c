/* call, and the local memory of active functions. */
#include "harness/variants.h"

/* clang-format off */
static const char calls[] =
    ".func (.param .b32 sum) triangle(.param .b32 n) { .reg .pred %p; .reg .b32 %a, %b;\n"
    "  .local .u32 kept; ld.param.u32 %a, [n]; st.local.u32 [kept], %a; mov.u32 %b, 0;\n"
    "  setp.eq.u32 %p, %a, 0; @%p bra END; sub.u32 %a, %a, 1;\n"
    "  { .param .b32 less; .param .b32 part; st.param.b32 [less], %a;\n"
    "    call.uni (part), triangle, (less); ld.param.b32 %b, [part]; }\n"
    "  END: ld.local.u32 %a, [kept]; add.u32 %a, %a, %b; st.param.b32 [sum], %a; ret; }\n"
    ".func (.param .b32 y) twice(.param .b32 x) { .reg .b32 %a; .reg .b64 %at;\n"
    "  mov.u64 %at, x; ld.local.u32 %a, [%at]; add.u32 %a, %a, %a; st.param.b32 [y], %a; }\n"
    ".func (.reg .b32 %y, .reg .b32 %z) second(.param .align 4 .b8 pair[8]) { .reg .b64 %at;\n"
    "  mov.u64 %at, pair; ld.param.u32 %y, [%at+4]; ld.param.u32 %z, [pair]; }\n"
    ".func (.reg .b64 %at) dangle() { .local .u32 gone; cvta.local.u64 %at, gone; }\n"
    ".func fill(.reg .b64 %at) { st.u32 [%at], 21; /* @fill */\n}\n"
    ".func quit() { exit; }\n"
    ".func hog() { .local .b8 big[400000]; st.local.u8 [big], 1; call hog; }\n"
    ".extern .func (.param .b32 y) pure(.param .b32 x);\n"
    ".global .u64 methods[3] = {twice, pure, quit};\n"
    ".const .u64 table[2] = {triangle, twice};\n"
    ".entry other(.param .u64 to) { .reg .b64 %a; mov.u64 %a, triangle; }\n"
    PTX_KERNEL(
    ".local .u32 own[2]; .param .align 4 .b8 both[8];\n"
    "unary: .callprototype (.param .b32 _) _ (.param .b32 _); some: .calltargets twice, triangle;\n"
    PTX_VARIANT(0,
        "call (%r0), triangle, (100); st.param.v2.u32 [both], {3, 4};\n"
        "call (%r1, %r2), second, (both); cvta.local.u64 %rd0, own; call fill, (%rd0);\n"
        "ld.local.u32 %r3, [own]; st.v4.u32 [%out], {%r0, %r1, %r2, %r3};\n"
        "ld.global.u64 %rd0, [methods]; call (%r0), %rd0, (%r3), unary;\n"
        "ld.const.u64 %rd0, [table]; call (%r1), %rd0, (4), unary;\n"
        "call (%r2), %rd0, (5), some; call (%r3), %rd0, (6), table;\n"
        "st.v4.u32 [%out+16], {%r0, %r1, %r2, %r3}; call quit; trap;")
    PTX_VARIANT(1, "call (%rd0), dangle; st.u32 [%rd0], 1; /* @dangling */")
    PTX_VARIANT(2, "cvta.local.u64 %rd0, own+8; call fill, (%rd0);")
    PTX_VARIANT(3, "call hog;")
    PTX_VARIANT(4, "call (%r0), triangle, (-1);")
    PTX_VARIANT(5, "ld.global.u64 %rd0, [methods+16]; call (%r0), %rd0, (1), unary; /* @mistyped */")
    PTX_VARIANT(6, "ld.global.u64 %rd0, [methods+8]; call (%r0), %rd0, (1), unary; /* @pure */")
    PTX_VARIANT(7,
        "AGAIN: stacksave.u64 %rd1; alloca.u64 %rd0, 1000, 64; st.local.u32 [%rd0+996], 1;\n"
        "and.b64 %rd2, %rd0, 63; setp.ne.u64 %p1, %rd2, 0; @%p1 trap; call (%r0), triangle, (2);\n"
        "stackrestore.u64 %rd1; add.u32 %r9, %r9, 1; setp.lt.u32 %p1, %r9, 2000; @%p1 bra AGAIN;\n"
        "st.local.u32 [%rd0], 1; /* @restored */")
    PTX_VARIANT(8, "alloca.u64 %rd0, -8; /* @huge */")
    "stacksave.u32 %r0; add.u32 %r0, %r0, 64; stackrestore.u32 %r0; /* @forged */\n");
/* clang-format on */

static void calls_directly_and_through_pointers(void **state)
{
    (void)state;
    static const uint32_t expected[] = {5050, 4, 3, 21, 42, 10, 15, 21};
    ptx_assert_words(&(ptx_run){.text = calls}, expected, COUNT(expected));
}

static void keeps_a_kernel_within_its_frames(void **state)
{
    (void)state;
    static const char *const outlines[] = {"",
                                           "out-of-bounds @dangling",
                                           "out-of-bounds @fill",
                                           "stack-overflow",
                                           "stack-overflow",
                                           "wild-pointer @mistyped",
                                           "unsupported @pure",
                                           "out-of-bounds @restored",
                                           "stack-overflow @huge",
                                           "crash @forged"};
    ptx_assert_variants((ptx_run){.text = calls}, outlines, COUNT(outlines));
}

static void gives_the_largest_frame_room(void **state)
{
    (void)state;
    const ptx_run run = {PTX_KERNEL(".local .u32 big[131072]; mov.u64 %rd0, big;\n"
                                    "st.local.u32 [%rd0+524284], %thread; bar.sync 0;\n"
                                    "ld.local.u32 %r0, [big+524284]; red.add.u32 [%out], %r0;\n"),
                         .threads = 4};
    ptx_assert_words(&run, (uint32_t[]){6}, 1);
}

static void refuses_calls_that_cannot_be_made(void **state)
{
    (void)state;
    ptx_assert_refused(
        ".extern .func far();\n.func near() { call far; /* @refused */\n}\n" PTX_KERNEL(
            "call near;"),
        "`far` is not defined");
    ptx_assert_refused(".extern .func free(.param .b32 p);\n" PTX_KERNEL("call free, (0);"),
                       "`free` is not defined");
    ptx_assert_refused(".func f(.reg .b32 %a) {}\n" PTX_KERNEL("call f;"), "1 parameters");
    ptx_assert_refused(".func f(.param .b8 a[8]) {}\n" PTX_KERNEL(".param .b32 x; call f, (x);"),
                       "does not fit");
    ptx_assert_refused(PTX_KERNEL("call %rd0;"), "needs a function");
    ptx_assert_refused(PTX_KERNEL("call k, (0, 0, 0);"), "not a device function");
    ptx_assert_refused(PTX_KERNEL("alloca.u64 %rd0, 8, 24;"), "power of two");
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(calls_directly_and_through_pointers),
                                       cmocka_unit_test(keeps_a_kernel_within_its_frames),
                                       cmocka_unit_test(gives_the_largest_frame_room),
                                       cmocka_unit_test(refuses_calls_that_cannot_be_made)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* atom and red. NaNs, zeros and subnormals behave as measured on an H200. */
#include "harness/variants.h"

/* clang-format off */
static const char arithmetic[] = PTX_KERNEL(
    ".shared .align 16 .u32 s[4]; .reg .b128 %q<3>;\n"
    "ld.global.v4.u32 {%r0, %r1, %r2, %r3}, [%in]; st.global.v4.u32 [%out], {%r0, %r1, %r2, %r3};\n"
    "ld.global.v4.u32 {%r4, %r5, %r6, %r7}, [%in+16];\n"
    "mov.b32 {%h0, %h1}, %r4; mov.b32 {%h2, %h3}, %r5; mov.b64 %rd0, {%r6, %r7};\n"
    PTX_VARIANT(0,
        "atom.inc.u32 %r8, [%out], %r4; atom.global.min.s32 %r9, [%out+4], %r5;\n"
        "atom.acq_rel.sys.xor.b64 %rd1, [%out+8], %rd0;\n"
        "st.v2.u32 [%out+16], {%r8, %r9}; st.u64 [%out+24], %rd1;")
    PTX_VARIANT(1,
        "atom.cas.b16 %h8, [%out], %h0, 7; atom.cas.b16 %h9, [%out+2], %h1, 7;\n"
        "atom.exch.b32 _, [%out+4], %r5; atom.cas.b64 %rd1, [%out+8], %rd0, 9;\n"
        "st.v2.u16 [%out+16], {%h8, %h9};")
    PTX_VARIANT(2,
        "ld.b128 %q0, [%in]; ld.b128 %q1, [%in+16];\n"
        "atom.cas.b128 %q2, [%out], %q1, %q1; atom.exch.b128 _, [%out+16], %q2;\n"
        "atom.cas.b128 %q2, [%out], %q0, %q1;")
    PTX_VARIANT(3,
        "red.add.noftz.f16 [%out], %h0; red.add.noftz.f16 [%out+2], %h1;\n"
        "atom.add.noftz.f16x2 %r8, [%out+4], %r5; st.u32 [%out+16], %r8;\n"
        "red.global.add.noftz.v2.bf16x2 [%out+8], {%r6, %r7};")
    PTX_VARIANT(4,
        "atom.global.min.noftz.v4.f16 {%h4, %h5, %h6, %h7}, [%out], {%h0, %h1, %h2, %h3};\n"
        "red.max.noftz.v2.bf16x2 [%out+8], {%r6, %r7}; st.v4.u16 [%out+16], {%h4, %h5, %h6, %h7};")
    "red.global.add.v4.f32 [%out], {%r4, %r5, %r6, %r7};\n"
    "st.shared.u32 [s], %r0; red.shared.add.f32 [s], %r4; ld.shared.u32 %r8, [s];\n"
    "st.u32 [%out+16], %r8;\n");

/* Memory and operands, and then memory and results. */
static const struct {
    uint32_t input[8];
    uint32_t expected[8];
} rows[] = {
    {{5, 3, 0xF0, 1, 5, 0xFFFFFFFE, 0xFF, 3}, {0, 0xFFFFFFFE, 0x0F, 2, 5, 3, 0xF0, 1}},
    {{0x00020001, 3, 4, 5, 0x00030001, 6, 4, 5}, {0x00020007, 6, 9, 0, 0x00020001}},
    {{1, 2, 3, 4, 1, 2, 3, 5}, {1, 2, 3, 5, 1, 2, 3, 4}},
    {{0x00013C00, 0x7BFF7C01, 0x3F800001, 0x80007F80, 0x00011000, 0x7BFF0000, 0x3F800001, 0x8000FF80},
     {0x00023C00, 0x7C007FFF, 0x40000002, 0x80007FFF, 0x7BFF7C01}},
    {{0x7E000000, 0x3C007E00, 0x80007FC0, 0xBF803F80, 0x3C008000, 0xBC007C01, 0x00007F81, 0x00014000},
     {0x3C008000, 0xBC007FFF, 0x00007FFF, 0x00014000, 0x7E000000, 0x3C007E00}},
    {{1, 0x3F800000, 0x7F800001, 0x80000001, 1, 0x3F800000, 0, 0x80000000},
     {0, 0x40000000, 0x7FFFFFFF, 0x80000000, 2}},
};

static const char contended[] = PTX_KERNEL(
    ".shared .align 16 .u32 s[4]; .local .u32 own; mov.b16 %h0, 0x3C00; mov.b32 %r0, 0x3C003C00;\n"
    PTX_VARIANT(0, "atom.global.add.u32 %r1, [%out], 1;")
    PTX_VARIANT(1, "atom.global.add.u32 %r2, [%out], 1; st.local.u32 [own], %r2;")
    PTX_VARIANT(2, "red.add.noftz.f16 [%out+2], %h0; red.add.noftz.f16x2 [%out], %r0;")
    PTX_VARIANT(3, "red.cta.add.u32 [%out], 1; /* @narrow */")
    PTX_VARIANT(4, "cvta.shared.u64 %rd0, s; red.add.v2.f32 [%rd0], {%r0, %r0}; /* @vector */")
    PTX_VARIANT(5, "cvta.local.u64 %rd0, own; red.add.u32 [%rd0], 1; /* @local */")
    "st.shared.u32 [s], 0; mov.u32 %r3, %cluster_ctarank; xor.b32 %r3, %r3, 1; mov.u32 %r4, s;\n"
    "mapa.shared::cluster.u32 %r4, %r4, %r3; barrier.cluster.arrive; barrier.cluster.wait;\n"
    "red.shared::cluster.add.noftz.f16x2 [%r4], %r0; /* @peer */\n"
    "barrier.cluster.arrive; barrier.cluster.wait;\n");
/* clang-format on */

static void computes_every_kind_of_update(void **state)
{
    (void)state;
    for (uint32_t i = 0; i < COUNT(rows); i++) {
        const ptx_run run = {arithmetic, .variant = i, .input = rows[i].input,
                             .input_bytes = sizeof rows[i].input};
        ptx_assert_words(&run, rows[i].expected, COUNT(rows[i].expected));
    }
}

static void takes_an_unused_result_for_a_reduction(void **state)
{
    (void)state;
    ptx_run run = {contended, .ctas = 2, .threads = 32};
    ptx_assert_words(&run, (uint32_t[]){64}, 1);
    assert_int_equal(dw_last_verdict(), DW_VERDICT_PROVED);
    run.variant = 1;
    ptx_assert_words(&run, (uint32_t[]){64}, 1);
    assert_int_equal(dw_last_verdict(), DW_VERDICT_SAMPLED);
}

static void updates_a_pair_by_its_halves(void **state)
{
    (void)state;
    ptx_assert_words(&(ptx_run){contended, .variant = 2, .ctas = 2}, (uint32_t[]){0x44004000}, 1);
}

static void finds_misuse(void **state)
{
    (void)state;
    static const char *const outlines[] = {"race @narrow", "wrong-space @vector",
                                           "wrong-space @local", "warning unsupported @peer"};
    for (uint32_t i = 0; i < COUNT(outlines); i++) {
        ptx_assert_findings(&(ptx_run){contended, .variant = 3 + i, .ctas = 2, .cluster = 2},
                            outlines[i]);
    }
}

static void refuses_what_the_isa_lacks(void **state)
{
    (void)state;
    ptx_assert_refused(PTX_KERNEL("atom.min.f32 %f1, [%in], %f2;"), "this type");
    ptx_assert_refused(PTX_KERNEL("red.shared.add.v2.f32 [%r1], {%f1, %f2};"), "state space");
    ptx_assert_refused(PTX_KERNEL("red.add.f16 [%in], %h1;"), ".noftz");
    ptx_assert_refused(PTX_KERNEL("red.acquire.gpu.add.u32 [%in], 1;"), ".acquire");
    ptx_assert_refused(PTX_KERNEL("atom.cas.b32 %r1, [%in], 1;"), "takes 4");
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(computes_every_kind_of_update),
                                       cmocka_unit_test(takes_an_unused_result_for_a_reduction),
                                       cmocka_unit_test(updates_a_pair_by_its_halves),
                                       cmocka_unit_test(finds_misuse),
                                       cmocka_unit_test(refuses_what_the_isa_lacks)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* What the cases of difftest/cases/scalar.c cannot show. Expected values follow from the ISA. */
#include "harness/ptx.h"

#include <fenv.h>

/* Words 1 and 2 of the input are 2 and 3. */
#define LOAD "ld.global.u32 %r2, [%in+4]; ld.global.u32 %r3, [%in+8];\n"
#define STORE "st.global.v4.u32 [%out], {%r4, %r5, %r6, %r7};"

static void the_carry_outlasts_other_instructions(void **state)
{
    (void)state;
    const ptx_run run = {
        .text = PTX_KERNEL(LOAD "setp.eq.u32 %p0, %r2, 2;\n"
                                "add.cc.u32 %r4, %r3, -1;\n"
                                "@!%p0 add.cc.u32 %r4, 0, 0;\n"
                                "add.u32 %r5, %r2, %r3; bra NEXT;\n"
                                "NEXT: { addc.u32 %r6, %r2, 0; }\n"
                                "addc.cc.u32 %r7, 0, 0; addc.u32 %r7, %r7, 8;\n" STORE)};
    ptx_assert_words(&run, (uint32_t[]){2, 5, 3, 9}, 4);
}

static void a_destination_may_be_a_source(void **state)
{
    (void)state;
    const ptx_run run = {
        .text = PTX_KERNEL(
            LOAD "setp.eq.u32 %p0, %r2, 2;\n"
                 "setp.gt.and.u32 %p0|%p1, %r2, %r3, %p0; selp.u32 %r4, 7, 8, %p1;\n"
                 "lop3.and.b32 %r2|%p1, %r2, %r3, 0, 0x0C, %p1; selp.u32 %r5, %r2, 9, %p1;\n"
                 "mov.u32 %r6, 0x01020304; vadd4.u32.u32.u32 %r6, %r6.b0123, %r6, %r6;\n"
                 "setp.ne.u32 _|%p0, %r3, 3; selp.u32 %r7, 1, 0, %p0;\n" STORE)};
    ptx_assert_words(&run, (uint32_t[]){7, 1, 0x05050505, 1}, 4);
}

/* ptxas accepts this form, which the ISA's syntax leaves out. */
static void compares_bf16_into_bf16(void **state)
{
    (void)state;
    const ptx_run run = {
        .text = PTX_KERNEL(LOAD "cvt.rn.bf16.u32 %h2, %r2; cvt.rn.bf16.u32 %h3, %r3;\n"
                                "set.lt.bf16.bf16 %h0, %h2, %h3; set.gt.bf16.bf16 %h1, %h2, %h3;\n"
                                "st.global.v2.b16 [%out], {%h0, %h1};")};
    ptx_assert_words(&run, (uint32_t[]){0x3F80}, 1);
}

static void ignores_the_programs_rounding_mode(void **state)
{
    (void)state;
    const ptx_run run = {.text =
                             PTX_KERNEL(LOAD "cvt.rn.f32.u32 %f3, %r3; rcp.rn.f32 %r4, %f3;\n"
                                             "div.rn.f32 %r5, 0.3, 1.0;\n"
                                             "add.f32 %f0, %f3, 0.5; cvt.rni.s32.f32 %r6, %f0;\n"
                                             "rcp.rp.f32 %r7, %f3;\n" STORE)};
    assert_int_equal(fesetround(FE_DOWNWARD), 0);
    ptx_assert_words(&run, (uint32_t[]){0x3EAAAAAB, 0x3E99999A, 4, 0x3EAAAAAB}, 4);
    assert_int_equal(fesetround(FE_TONEAREST), 0);
}

#define REFUSED(instruction, words)                                                                \
    ptx_assert_refused(PTX_KERNEL(instruction "; /* @refused */"), words)

static void refuses_modifiers_that_do_not_fit(void **state)
{
    (void)state;
    REFUSED("add.sat.u32 %r0, %r1, %r2", "`.sat`");
    REFUSED("add.ftz.f64 %fd0, %fd1, %fd2", "`.ftz`");
    REFUSED("add.rz.f16 %h0, %h1, %h2", "`.rz`");
    REFUSED("add.rn.rz.f32 %f0, %f1, %f2", "`.rz`");
    REFUSED("mul.s32 %r0, %r1, %r2", "`.lo`");
    REFUSED("mul.wide.s64 %rd0, %rd1, %rd2", "`.s64`");
    REFUSED("fma.f32 %f0, %f1, %f2, %f3", "`.rn`");
    REFUSED("div.approx.f64 %fd0, %fd1, %fd2", "`.rn`");
    REFUSED("min.xorsign.f32 %f0, %f1, %f2", "`.abs`");
    REFUSED("setp.lt.b32 %p0, %r1, %r2", "a comparison that suits a `.b32`");
    REFUSED("cvt.s32.f32 %r0, %f1", "`.rni`");
    REFUSED("cvt.sat.s64.s32 %rd0, %r1", "`.sat`");
    REFUSED("cvt.rn.e4m3x2.f32 %h0, %f1, %f2", "`.satfinite`");
    REFUSED("cvt.rn.tf32.f64 %r0, %fd1", "no such conversion");
}

static void refuses_operands_that_do_not_fit(void **state)
{
    (void)state;
    REFUSED("add.u32 %r0, %r1", "takes 3");
    REFUSED("add.u64 %rd0, %r1, %rd2", "`%r1`");
    REFUSED("add.u32 %r0, %r1.b0, %r2", "a register or a constant");
    REFUSED("lop3.b32 %r0, %r1, %r2, %r3, 256", "from 0 to 255");
    REFUSED("lop3.or.b32 %r0, %r1, %r2, %r3, 1, %p0", "`d|p`");
    REFUSED("vadd.u32.u32.u32 %r0, %r1.h2, %r2", "`.h2`");
    REFUSED("vadd4.u32.u32.u32 %r0, %r1.b012, %r2, %r3", "`.b012`");
    REFUSED("vadd2.u32.u32.u32 %r0.b1, %r1, %r2, %r3", "`.b1`");
    REFUSED("vadd.u32.u32.u32 %r0, %nothing.b0, %r2", "not a part of a register");
}

static void refuses_what_is_not_modelled(void **state)
{
    (void)state;
    REFUSED("vmad.u32.u32.u32 %r0, %r1, %r2, %r3", "not supported");
    REFUSED("vadd.u32.u32.u32.sat %r0, %r1, %r2", "`.sat`");
    REFUSED("vadd.s32.s32.s32.min %r0, %r1, %r2, %r3", "`.min`");
    REFUSED("vadd.s32.s32.s32 %r0.h1, %r1, %r2, %r3", "`.h1`");
    REFUSED("add.rn.f32x2 %rd0, %rd1, %rd2", "not supported");
    REFUSED("min.f32 %f0, %f1, %f2, %f3", "takes 3");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_carry_outlasts_other_instructions),
        cmocka_unit_test(a_destination_may_be_a_source),
        cmocka_unit_test(compares_bf16_into_bf16),
        cmocka_unit_test(ignores_the_programs_rounding_mode),
        cmocka_unit_test(refuses_modifiers_that_do_not_fit),
        cmocka_unit_test(refuses_operands_that_do_not_fit),
        cmocka_unit_test(refuses_what_is_not_modelled),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* The ways to name a form and an operand, and what is said of wrong ones. */
#include "testing.h"

#include <drywarp/layout.h>

static void expect_form(const char *text, const char *name)
{
    char error[DW_LAYOUT_ERROR_SIZE];
    const dw_layout *layout =
        dw_layout_open(text, strstr(name, "swizzle") ? NULL : "a", error, sizeof error);
    assert_string_equal(layout != NULL ? layout->form : error, name);
    dw_layout_close(layout);
}

static void expect_error(const char *form, const char *operand, const char *part)
{
    char error[DW_LAYOUT_ERROR_SIZE];
    assert_null(dw_layout_open(form, operand, error, sizeof error));
    if (strstr(error, part) == NULL) {
        fail_msg("\"%s\" lacks \"%s\"", error, part);
    }
}

static void every_name_and_spelling_finds_its_form(void **state)
{
    (void)state;
    char name[DW_LAYOUT_NAME_SIZE];
    for (size_t i = 0; dw_layout_form_name(i, name); i++) {
        const dw_layout *layout =
            dw_layout_open(name, strstr(name, "swizzle") ? NULL : "A", NULL, 0);
        assert_non_null(layout);
        assert_string_equal(layout->form, name);
        expect_form(layout->spelling, name);
        dw_layout_close(layout);
    }
}

static void code_can_be_pasted(void **state)
{
    (void)state;
    expect_form("MMA.SYNC.ALIGNED.M16N8K16.ROW.COL.F32.F16.F16.F32", "m16n8k16.f16");
    expect_form("\t@%p1 mma.sync.aligned.m16n8k8.row.col.f16.f16.f16.f16 {%r0, %r1}, {%r2",
                "m16n8k8.f16.f16.f16");
    expect_form(
        "asm volatile(\"ldmatrix.sync.aligned.x4.trans.m8n8.shared::cta.b16 {%0}, [%4];\\n\"",
        "ldmatrix.x4.trans");
    expect_form("mma.sync.aligned.m16n8k32.row.col.satfinite.s32.s8.u8.s32",
                "m16n8k32.s8.u8.satfinite");
    expect_form("mma.sync.aligned.m8n8k4.row.col.rn.f64.f64.f64.f64;", "m8n8k4.f64");
    expect_form("mma.sync.aligned.m16n8k256.row.col.s32.b1.b1.s32.and.popc",
                "m16n8k256.b1.and.popc");
    expect_form("wgmma.mma_async.sync.aligned.m64n128k32.f16.e4m3.e5m2",
                "m64n128k32.f16.e4m3.e5m2");
    expect_form("DW_MMA_M8N8K4_COL_ROW_F32_F16_C_F16", "m8n8k4.col.row.f32.f16.f16.f16");
    expect_form("dw_mma_m16n8k16_f16_f16(d, a, b, c)", "m16n8k16.f16.f16.f16");
    expect_form("dw_stmatrix_x2_trans", "stmatrix.x2.trans");
    expect_form("CU_TENSOR_MAP_SWIZZLE_64B", "swizzle64");
    expect_form("DW_SWIZZLE_NONE", "swizzle.none");
    expect_form("sw128.BF16", "swizzle128.bf16");
}

static void an_opcode_is_found_in_what_surrounds_it(void **state)
{
    (void)state;
    expect_form("\"mma.sync.aligned.m16n8k16.row.col.f16\" \\\n  \".f16.f16.f16 {%0}\"",
                "m16n8k16.f16.f16.f16");
    expect_form(
        "\"{\\n\\t.reg .pred p;\\n\\twgmma.mma_async.sync.aligned.m64n8k8.f32.tf32.tf32\\t\"",
        "m64n8k8.tf32");
    expect_form("\"{\\nstmatrix.sync.aligned.m8n8.x4.shared.b16\" \"[%0]\"", "stmatrix.x4");
    expect_form("mma_loop: @!%p1 mma.sync.aligned.m16n8k8.row.col.f32.tf32.tf32.f32",
                "m16n8k8.tf32");
    expect_form("128  ldmatrix.sync.aligned.m8n8.x2.b16 {%r1, %r2}, [%r3+64];", "ldmatrix.x2");
    expect_form("wgmma.fence.sync.aligned; wgmma.mma_async.sync.aligned.m64n16k16.f32.bf16.bf16",
                "m64n16k16.bf16");
    expect_form("void mma_m16n8k8() { asm(\"mma.sync.aligned.m16n8k8.row.col.f32.bf16.bf16.f32",
                "m16n8k8.bf16");
    expect_error("m16n8k16\\", "A", "could be any");
}

static void what_is_left_out_is_the_plainest(void **state)
{
    (void)state;
    expect_form("m16n8k16.f32.bf16", "m16n8k16.bf16");
    expect_form("m64n8k16.f16", "m64n8k16.f16");
    expect_form("m8n8k16", "m8n8k16.s8");
    expect_error("m8n8k4", "A", "could be any of 4 forms, such as m8n8k4.f16, m8n8k4.f64");
    expect_error("ldmatrix", NULL, "such as ldmatrix.x1, ldmatrix.x2, ldmatrix.x4");
    expect_error("wgmma.m64nNk8.tf32", "A", "could be any of 32 forms");
}

static void a_near_miss_lists_the_nearest_first(void **state)
{
    (void)state;
    expect_error("m16n8k16.fp16", "A", "no form 'm16n8k16.fp16'; the nearest are m16n8k16.f16,");
    expect_error("m16n8k32.f16", "A", "the nearest are m16n8k16.f16,");
    expect_error("m16k8n16.bf16", "A", "m16n8k16.bf16");
    expect_error("m16n8k16.col.row.bf16", "A", "the nearest are m16n8k16.bf16,");
    expect_error("m64n40k32.s8", "A", "the nearest are m64n32k32.s8, m64n48k32.s8,");
    expect_error("ldmatirx.x4", NULL, "the nearest are ldmatrix.x4,");
    expect_error("swizzle256", NULL, "the nearest are swizzle128,");
    expect_error("mma.sp::ordered_metadata.sync.aligned.m16n8k32.row.col.f32.f16.f16.f32", "A",
                 "sparse matrices are not modelled");
    expect_error("wmma.mma.sync.aligned.row.col.m16n16k16.f32.f32", "A", "layouts of wmma");
}

static void a_wrong_operand_is_named(void **state)
{
    (void)state;
    expect_error("m16n8k16.f16", NULL, "give an operand");
    expect_error("m16n8k16.f16", "E", "no operand 'E', only A, B, C and D");
    expect_error("m16n8k16.f16", "B.trans", "no operand 'B.trans'");
    expect_error("m64n8k16.f16", "D.shared", "D is always in registers");
    expect_error("m64n8k16.f16", "B.swizzle96", "B takes .shared, .swizzle32");
    expect_error("m64n8k8.tf32", "B.trans", "transposes only f16 and bf16");
    expect_error("ldmatrix.x1", "Q", "only its registers, R");
    expect_error("swizzle32", "A", "it takes one type");
}

static void odd_texts_are_refused_safely(void **state)
{
    (void)state;
    char text[5000];
    for (const char *piece = "m16n8k16.\0.\0\xff\xfe\0f16.\0x\0row.\0009\0"; *piece;
         piece += strlen(piece) + 1) {
        for (size_t i = 0; i < sizeof text; i++) {
            text[i] = piece[i % strlen(piece)];
        }
        text[sizeof text - 1] = '\0';
        expect_error(text, "A", "form");
        expect_error("swizzle32", text, "no operand");
    }
    expect_error(NULL, NULL, "form");
    char small[8];
    assert_null(dw_layout_open("x", "A", small, sizeof small));
    assert_string_equal(small, "there i");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_name_and_spelling_finds_its_form),
        cmocka_unit_test(code_can_be_pasted),
        cmocka_unit_test(an_opcode_is_found_in_what_surrounds_it),
        cmocka_unit_test(what_is_left_out_is_the_plainest),
        cmocka_unit_test(a_near_miss_lists_the_nearest_first),
        cmocka_unit_test(a_wrong_operand_is_named),
        cmocka_unit_test(odd_texts_are_refused_safely),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

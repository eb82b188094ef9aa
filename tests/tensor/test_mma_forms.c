/* The table of forms: finding one by its spelling, and the cells that its registers hold. */
#include "testing.h"

#include "tensor/mma.h"

#include <stdio.h>

static void expect_found(const char *opcode, dw_mma_form expected)
{
    dw_mma_form form = DW_MMA_FORM_COUNT;
    if (!dw_mma_find(opcode, &form) || form != expected) {
        fail_msg("%s is form %u, not %u", opcode, form, expected);
    }
}

static void every_spelling_finds_its_form(void **state)
{
    (void)state;
    for (dw_mma_form form = 0; form < DW_MMA_FORM_COUNT; form++) {
        const dw_mma_info *info = dw_mma_describe(form);
        char opcode[100];
        snprintf(opcode, sizeof opcode, "mma.sync.aligned%s", info->spelling);
        expect_found(opcode, info->modifier == DW_MMA_TWICE ? DW_MMA_M16N8K16_F32_E4M3 : form);
    }
    assert_null(dw_mma_describe(DW_MMA_FORM_COUNT));
}

static void qualifiers_may_move(void **state)
{
    (void)state;
    expect_found("mma.sync.aligned.m16n8k32.row.col.satfinite.s32.u8.s8.s32",
                 DW_MMA_M16N8K32_S32_U8_S8_SATFINITE);
    expect_found("mma.sync.aligned.col.row.m8n8k4.f32.f16.f16.f16",
                 DW_MMA_M8N8K4_COL_ROW_F32_F16_C_F16);
    expect_found("mma.sync.aligned.m8n8k4.row.col.rn.f64.f64.f64.f64", DW_MMA_M8N8K4_F64);
    expect_found("mma.and.popc.sync.aligned.m8n8k128.row.col.s32.b1.b1.s32",
                 DW_MMA_M8N8K128_S32_B1_AND);
}

static void other_opcodes_are_not_found(void **state)
{
    (void)state;
    const char *const opcodes[] = {"",
                                   "mma",
                                   "mma.",
                                   "mmas.sync",
                                   "wmma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32",
                                   "mma.m16n8k8.row.col.f32.f16.f16.f32",
                                   "mma.sp.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32",
                                   "mma.sync.aligned.m16n8k16.col.row.f32.f16.f16.f32",
                                   "mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f16",
                                   "mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32.rn",
                                   "mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64.rz.rn"};
    for (size_t i = 0; i < COUNT(opcodes); i++) {
        dw_mma_form form = DW_MMA_FORM_COUNT;
        assert_false(dw_mma_find(opcodes[i], &form));
    }
}

static uint32_t one_of(dw_element type)
{
    const dw_element_info *info = &dw_elements[type];
    if (info->format == NULL) {
        return type == DW_ELEMENT_F64 ? 0x3FF00000 : 1;
    }
    const uint32_t bias = (uint32_t)(1 - info->format->min_exponent);
    return bias << info->format->fraction_bits << (info->bits - info->format->bits);
}

/* Puts a 1 in one cell of each product, where dw_mma_cell says that it lies. */
static void put_one(const dw_mma_info *info, dw_mma_operand operand, dw_cell wanted,
                    dw_mma_registers *to)
{
    const uint32_t bits = dw_elements[info->types[operand]].bits;
    uint32_t found = 0;
    for (uint32_t i = 0; i < DW_WARP_SIZE * dw_mma_elements(info, operand); i++) {
        const dw_cell cell = dw_mma_cell(info, operand, i % DW_WARP_SIZE, i / DW_WARP_SIZE);
        const uint32_t at = i / DW_WARP_SIZE * bits + (bits == 64 ? 32 : 0);
        if (cell.row == wanted.row && cell.col == wanted.col) {
            to->operands[operand][at / 32][i % DW_WARP_SIZE] |= one_of(info->types[operand])
                                                                << at % 32;
            found++;
        }
    }
    assert_int_equal(found, info->products);
}

/* The fast routes index the registers in their own way. Pictures rely on dw_mma_cell. */
static void expect_cells(dw_mma_form form, uint32_t step)
{
    const dw_mma_info *info = dw_mma_describe(form);
    const dw_cell product = {step % info->m, step / 3 % DW_MMA_N};
    const dw_cell addend = {(product.row + 5) % info->m, step / 5 % DW_MMA_N};
    dw_mma_registers warp = {{{{0}}}};
    put_one(info, DW_MMA_A, (dw_cell){product.row, step % info->k}, &warp);
    put_one(info, DW_MMA_B, (dw_cell){step % info->k, product.col}, &warp);
    put_one(info, DW_MMA_C, addend, &warp);
    dw_mma_registers expected = warp;
    put_one(info, DW_MMA_D, product, &expected);
    put_one(info, DW_MMA_D, addend, &expected);
    dw_mma_compute(form, 90, &warp);
    if (memcmp(&warp, &expected, sizeof warp) != 0) {
        fail_msg("%s misplaces row %u, column %u", info->spelling, product.row, product.col);
    }
}

static void the_cells_are_those_that_mma_computes_with(void **state)
{
    (void)state;
    for (dw_mma_form form = 0; form < DW_MMA_FORM_COUNT; form++) {
        for (uint32_t step = 0; step < 256 && dw_mma_describe(form)->modifier != DW_MMA_XOR;
             step += 7) {
            expect_cells(form, step);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_spelling_finds_its_form),
        cmocka_unit_test(qualifiers_may_move),
        cmocka_unit_test(other_opcodes_are_not_found),
        cmocka_unit_test(the_cells_are_those_that_mma_computes_with),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

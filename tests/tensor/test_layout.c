/* Fragment layouts, against the formulas of the PTX ISA, where i counts a lane's elements. */
#include "testing.h"

#include "tensor/layout.h"

static void expect_cell(dw_cell cell, uint32_t row, uint32_t col)
{
    assert_int_equal(cell.row, row);
    assert_int_equal(cell.col, col);
}

static void fragments_of_16_bit_elements(void **state)
{
    (void)state;
    for (uint32_t lane = 0; lane < 32; lane++) {
        const uint32_t group = lane >> 2;
        const uint32_t first = lane % 4 * 2;
        for (uint32_t i = 0; i < 8; i++) {
            const bool upper = i < 2 || (4 <= i && i < 6);
            expect_cell(dw_mma_a_cell(lane, i / 2, i % 2, 2), upper ? group : group + 8,
                        first + (i & 1) + (i < 4 ? 0 : 8));
        }
        for (uint32_t i = 0; i < 4; i++) {
            expect_cell(dw_mma_b_cell(lane, i / 2, i % 2, 2), first + (i & 1) + (i < 2 ? 0 : 8),
                        group);
            expect_cell(dw_mma_c_cell(lane, i), i < 2 ? group : group + 8, first + (i & 1));
        }
    }
}

static void fragments_of_8_bit_elements(void **state)
{
    (void)state;
    for (uint32_t lane = 0; lane < 32; lane++) {
        const uint32_t group = lane >> 2;
        const uint32_t first = lane % 4 * 4;
        for (uint32_t i = 0; i < 16; i++) {
            const bool upper = i < 4 || (8 <= i && i < 12);
            expect_cell(dw_mma_a_cell(lane, i / 4, i % 4, 4), upper ? group : group + 8,
                        first + (i & 3) + (i < 8 ? 0 : 16));
        }
        for (uint32_t i = 0; i < 8; i++) {
            expect_cell(dw_mma_b_cell(lane, i / 4, i % 4, 4), first + (i & 3) + (i < 4 ? 0 : 16),
                        group);
        }
    }
}

static void ldmatrix_deals_out_rows_or_columns(void **state)
{
    (void)state;
    for (uint32_t i = 0; i < 64; i++) {
        expect_cell(dw_ldmatrix_cell(i / 2, i % 2, false), i / 8, i % 8);
        expect_cell(dw_ldmatrix_cell(i / 2, i % 2, true), i % 8, i / 8);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fragments_of_16_bit_elements),
        cmocka_unit_test(fragments_of_8_bit_elements),
        cmocka_unit_test(ldmatrix_deals_out_rows_or_columns),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

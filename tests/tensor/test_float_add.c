/* f32 addition, against the host's IEEE 754 addition. */
#include "testing.h"

#include "tensor/float_add.h"

#include <math.h>

static const uint32_t fractions[] = {0, 1, 2, 0x2AAAAB, 0x400000, 0x400001, 0x7FFFFF};

enum { EDGE_VALUES = 512 * COUNT(fractions) };

/* Every sign and exponent with each of the fractions. */
static uint32_t edge_value(uint32_t index)
{
    return index % 512 << 23 | fractions[index / 512];
}

static void sums_are_ieee_with_one_nan(void **state)
{
    (void)state;
    for (uint32_t i = 0; i < EDGE_VALUES; i++) {
        for (uint32_t j = 0; j < EDGE_VALUES; j++) {
            const uint32_t x = edge_value(i);
            const uint32_t y = edge_value(j);
            const float sum = float_of(x) + float_of(y);
            const uint32_t expected = isnan(sum) ? 0x7FFFFFFF : bits_of(sum);
            const uint32_t actual = dw_add_f32(x, y, false);
            if (actual != expected) {
                fail_msg("%#x + %#x gave %#x, not %#x", x, y, actual, expected);
            }
        }
    }
}

static void flushing_zeroes_subnormal_operands(void **state)
{
    (void)state;
    assert_int_equal(dw_add_f32(0x00800000, 0x007FFFFF, true), 0x00800000);
    assert_int_equal(dw_add_f32(0x007FFFFF, 0x007FFFFF, true), 0);
    assert_int_equal(dw_add_f32(0x80000001, 0x80000001, true), 0x80000000);
    assert_int_equal(dw_add_f32(0x80000002, 0x00000001, true), 0);
}

static void flushing_zeroes_subnormal_results(void **state)
{
    (void)state;
    assert_int_equal(dw_add_f32(0x80800001, 0x00800000, true), 0x80000000);
    assert_int_equal(dw_add_f32(0x01000000, 0x80800000, true), 0x00800000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sums_are_ieee_with_one_nan),
        cmocka_unit_test(flushing_zeroes_subnormal_operands),
        cmocka_unit_test(flushing_zeroes_subnormal_results),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* cvt and the host's conversions, against IEEE 754 and the PTX ISA. NaN bits are the GPU's. */
#include "testing.h"

#include "tensor/convert.h"

#include <drywarp/host.h>
#include <math.h>

typedef struct narrow_format {
    const dw_float_format *format;
    int fraction_bits, bias;
    uint32_t largest;
} narrow_format;

static const narrow_format narrow_formats[] = {
    {&dw_format_f16, 10, 15, 0x7BFF},
    {&dw_format_bf16, 7, 127, 0x7F7F},
    {&dw_format_e4m3, 3, 7, 0x7E},
};

static double value_by_definition(const narrow_format *narrow, uint32_t magnitude)
{
    const int exponent = (int)(magnitude >> narrow->fraction_bits);
    const double fraction = ldexp(magnitude, -narrow->fraction_bits) - exponent;
    return exponent == 0 ? ldexp(fraction, 1 - narrow->bias)
                         : ldexp(1 + fraction, exponent - narrow->bias);
}

static void expect_narrowed(const dw_float_format *to, uint32_t modifiers, uint32_t f32,
                            uint32_t expected)
{
    assert_int_equal(dw_convert(to, &dw_format_f32, modifiers, f32), expected);
    assert_int_equal(dw_convert(to, &dw_format_f32, modifiers, f32 | 0x80000000U),
                     expected | 1U << (to->bits - 1));
}

static void every_finite_value_converts_exactly_both_ways(void **state)
{
    (void)state;
    for (const narrow_format *n = narrow_formats; n < narrow_formats + COUNT(narrow_formats); n++) {
        for (uint32_t bits = 0; bits <= n->largest; bits++) {
            const uint32_t f32 = bits_of((float)value_by_definition(n, bits));
            assert_int_equal(dw_convert(&dw_format_f32, n->format, DW_CVT_RN, bits), f32);
            expect_narrowed(n->format, DW_CVT_RN, f32, bits);
            expect_narrowed(n->format, DW_CVT_RZ, f32, bits);
        }
    }
}

static void values_between_any_two_neighbours_round_by_the_mode(void **state)
{
    (void)state;
    for (const narrow_format *n = narrow_formats; n < narrow_formats + COUNT(narrow_formats); n++) {
        for (uint32_t lower = 0; lower < n->largest; lower++) {
            const double above = value_by_definition(n, lower + 1);
            const uint32_t tie = bits_of((float)((value_by_definition(n, lower) + above) / 2));
            expect_narrowed(n->format, DW_CVT_RN, tie - 1, lower);
            expect_narrowed(n->format, DW_CVT_RN, tie, lower + lower % 2);
            expect_narrowed(n->format, DW_CVT_RN, tie + 1, lower + 1);
            expect_narrowed(n->format, DW_CVT_RZ, bits_of((float)above) - 1, lower);
        }
    }
}

typedef struct conversion {
    const char *rule;
    dw_cvt_form form;
    uint32_t modifiers, a, b, expected;
} conversion;

#define SAT DW_CVT_SATFINITE

static const conversion conversions[] = {
    {"just below 65520 is finite", DW_CVT_F16_F32, DW_CVT_RN, 0x477FEFFF, 0, 0x7BFF},
    {"65520 rounds to infinity", DW_CVT_F16_F32, DW_CVT_RN, 0x477FF000, 0, 0x7C00},
    {"the largest f32 overflows bf16", DW_CVT_BF16_F32, DW_CVT_RN, 0xFF7FFFFF, 0, 0xFF80},
    {"toward zero never overflows", DW_CVT_F16_F32, DW_CVT_RZ, 0xFF7FFFFF, 0, 0xFBFF},
    {"toward zero keeps infinity", DW_CVT_F16_F32, DW_CVT_RZ, 0x7F800000, 0, 0x7C00},
    {"underflow keeps the sign", DW_CVT_F16_F32, DW_CVT_RN, 0x80000001, 0, 0x8000},
    {"satfinite clamps an overflow", DW_CVT_F16_F32, SAT, 0x477FF000, 0, 0x7BFF},
    {"satfinite clamps infinity", DW_CVT_BF16_F32, SAT, 0xFF800000, 0, 0xFF7F},
    {"satfinite keeps NaN", DW_CVT_F16_F32, SAT, 0xFF800001, 0, 0x7FFF},
    {"relu clamps negatives only", DW_CVT_F16X2_F32, DW_CVT_RELU, 0xBF800000, 0x3F800000, 0x3C00},
    {"relu gives +0 for -0", DW_CVT_BF16_F32, DW_CVT_RELU, 0x80000000, 0, 0},
    {"relu keeps a negative NaN", DW_CVT_BF16_F32, DW_CVT_RELU, 0xFFC00000, 0, 0x7FFF},
    {"a goes to the high half", DW_CVT_BF16X2_F32, DW_CVT_RN, 0x3F800000, 0xC0000000, 0x3F80C000},
    {"480 and -Inf saturate e4m3", DW_CVT_E4M3X2_F32, SAT, 0x43F00000, 0xFF800000, 0x7EFE},
    {"e4m3's NaN", DW_CVT_E4M3X2_F32, SAT, 0xFFC00000, 0x3F800000, 0x7F38},
    {"halves narrow in place", DW_CVT_E4M3X2_F16X2, SAT, 0x3C00C000, 0, 0x38C0},
    {"bytes widen in place", DW_CVT_F16X2_E4M3X2, DW_CVT_RN, 0x01FE, 0, 0x1800DF00},
    {"e4m3's NaNs widen", DW_CVT_F16X2_E4M3X2, DW_CVT_RN, 0xFF7F, 0, 0x7FFF7FFF},
    {"f16's infinity widens", DW_CVT_F32_F16, DW_CVT_RN, 0xFC00, 0, 0xFF800000},
    {"an f16 NaN loses its payload", DW_CVT_F32_F16, DW_CVT_RN, 0xFC01, 0, 0x7FFFFFFF},
    {"a bf16 NaN keeps its payload", DW_CVT_F32_BF16, DW_CVT_RN, 0xFF81, 0, 0xFF810000},
};

static void edges_follow_the_modifiers(void **state)
{
    (void)state;
    for (const conversion *c = conversions; c < conversions + COUNT(conversions); c++) {
        const uint32_t actual = dw_cvt_compute(c->form, c->modifiers, c->a, c->b);
        if (actual != c->expected) {
            fail_msg("%s: %s gave %#x, not %#x", c->rule, dw_cvt_name(c->form), actual,
                     c->expected);
        }
    }
}

static void targets_are_those_that_ptxas_accepts(void **state)
{
    (void)state;
    assert_int_equal(dw_cvt_min_sm(DW_CVT_F16_F32, DW_CVT_RZ | DW_CVT_SATFINITE), 75);
    assert_int_equal(dw_cvt_min_sm(DW_CVT_F16_F32, DW_CVT_RELU), 80);
    assert_int_equal(dw_cvt_min_sm(DW_CVT_F16X2_F32, DW_CVT_RN), 80);
    assert_int_equal(dw_cvt_min_sm(DW_CVT_F32_F16, DW_CVT_RN), 75);
    assert_int_equal(dw_cvt_min_sm(DW_CVT_F32_BF16, DW_CVT_RN), 80);
    assert_int_equal(dw_cvt_min_sm(DW_CVT_E4M3X2_F32, DW_CVT_RELU | DW_CVT_SATFINITE), 89);
    assert_null(dw_cvt_name((dw_cvt_form)1000));
}

static void host_conversions_round_to_nearest_and_e4m3_saturates(void **state)
{
    (void)state;
    assert_int_equal(dw_f16_from_float(2051.0F), 0x6802);
    assert_int_equal(dw_f16_from_float(-1e6F), 0xFC00);
    assert_int_equal(dw_bf16_from_float(259.0F), 0x4382);
    assert_int_equal(dw_e4m3_from_float(19.0F), 0x5A);
    assert_int_equal(dw_e4m3_from_float(-INFINITY), 0xFE);
    assert_true(dw_float_from_f16(0x8001) == -0x1p-24F);
    assert_true(dw_float_from_bf16(0x4382) == 260.0F);
    assert_true(dw_float_from_e4m3(0x7E) == 448.0F);
}

static void host_conversions_keep_nan(void **state)
{
    (void)state;
    const float low_payload = float_of(0x7F800001);
    assert_true(isnan(dw_float_from_f16(dw_f16_from_float(low_payload))));
    assert_true(isnan(dw_float_from_bf16(dw_bf16_from_float(low_payload))));
    assert_true(isnan(dw_float_from_e4m3(dw_e4m3_from_float(low_payload))));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_finite_value_converts_exactly_both_ways),
        cmocka_unit_test(values_between_any_two_neighbours_round_by_the_mode),
        cmocka_unit_test(edges_follow_the_modifiers),
        cmocka_unit_test(targets_are_those_that_ptxas_accepts),
        cmocka_unit_test(host_conversions_round_to_nearest_and_e4m3_saturates),
        cmocka_unit_test(host_conversions_keep_nan),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

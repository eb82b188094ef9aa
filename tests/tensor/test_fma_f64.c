/* The f64 multiply-add against the C library's, in all four rounding modes. */
#include "testing.h"

#include "engine/random.h"
#include "tensor/fma_f64.h"

#include <fenv.h>
#include <math.h>

enum { TRIALS = 200000 };

typedef union f64 {
    uint64_t bits;
    double value;
} f64;

static uint64_t any_bits(uint64_t *state)
{
    return dw_random_stream(1, ++*state);
}

/* Fractions with long runs make ties and carries; exponents gather where results change kind. */
static f64 draw(uint64_t *state)
{
    const uint64_t biased[] = {0,    0,    1,    485,  511,  971,  1022,
                               1023, 1023, 1023, 1075, 1534, 2045, 2046};
    const uint64_t choices = any_bits(state);
    const uint64_t run = (choices & 2 ? UINT64_MAX : any_bits(state)) << (choices >> 8) % 64;
    const uint64_t fraction = run >> 12 >> (choices & 4 ? (choices >> 16) % 53 : 0);
    const uint64_t exponent = biased[(choices >> 24) % COUNT(biased)] + (choices >> 3 & 1);
    return (f64){choices << 63 | exponent << 52 | fraction};
}

static void expect_mode(int mode, dw_f64_rounding rounding)
{
    /* Through a volatile pointer, so that the compiler can neither fold nor move the call. */
    double (*const volatile reference)(double, double, double) = fma;
    uint64_t state = 1;
    for (uint32_t trial = 0; trial < TRIALS; trial++) {
        const f64 a = draw(&state);
        const f64 b = draw(&state);
        const f64 c = trial % 4 == 0 ? (f64){.value = -a.value * b.value} : draw(&state);
        fesetround(mode);
        const f64 expected = {.value = reference(a.value, b.value, c.value)};
        fesetround(FE_TONEAREST);
        const f64 actual = {dw_fma_f64(a.bits, b.bits, c.bits, rounding)};
        if (isnan(expected.value) ? !isnan(actual.value) : actual.bits != expected.bits) {
            fail_msg("%a * %a + %a gave %a, not %a", a.value, b.value, c.value, actual.value,
                     expected.value);
        }
    }
}

static void every_mode_rounds_as_ieee(void **state)
{
    (void)state;
    expect_mode(FE_TONEAREST, DW_F64_NEAREST_EVEN);
    expect_mode(FE_TOWARDZERO, DW_F64_TOWARD_ZERO);
    expect_mode(FE_DOWNWARD, DW_F64_DOWN);
    expect_mode(FE_UPWARD, DW_F64_UP);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_mode_rounds_as_ieee)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

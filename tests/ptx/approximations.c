/* The approximate instructions, against the ISA's bounds. The reference is the C library in long
 * double. The case scalar_approximations has their special values. */
#include "harness/ptx.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { CTAS = 32, THREADS = 256, SAMPLES = CTAS * THREADS, MOST_TEXT = 8192 };

typedef enum measure { ULPS, RELATIVE, ABSOLUTE } measure;

typedef struct bound {
    const char *code; /* from %f0 to %fd2; it may round %f0 in place */
    long double (*reference)(long double x);
    float least, most; /* of the magnitude of %f0 */
    bool both_signs;
    measure kind;
    double exponent; /* the bound is 2 to this power */
} bound;

static long double reciprocal(long double x)
{
    return 1 / x;
}

static long double reciprocal_root(long double x)
{
    return 1 / sqrtl(x);
}

static long double seven_over(long double x)
{
    return 7 / x;
}

#define F32(name) name ".f32 %f2, %f0; cvt.f64.f32 %fd2, %f2;"
#define DIVIDE(name) name ".f32 %f2, 7.0, %f0; cvt.f64.f32 %fd2, %f2;"
#define F64(name) "cvt.f64.f32 %fd0, %f0; " name ".f64 %fd2, %fd0;"
#define HALF(name, type)                                                                           \
    "cvt.rn." type ".f32 %h0, %f0; cvt.f32." type " %f0, %h0; " name "." type                      \
    " %h2, %h0; cvt.f64." type " %fd2, %h2;"

/* The ISA gives no bound for f64. Those are what the formats of the results allow. */
static const bound bounds[] = {
    {DIVIDE("div.approx"), seven_over, 0x1p-125F, 0x1p126F, true, ULPS, 1},
    {DIVIDE("div.full"), seven_over, 0x1p-125F, 0x1.FEp127F, true, ULPS, 1},
    {F32("rcp.approx"), reciprocal, 0x1.01p-128F, 0x1.FEp127F, true, ULPS, 0},
    {F32("sqrt.approx"), sqrtl, 0x1p-149F, 0x1.FEp127F, false, RELATIVE, -23},
    {F32("rsqrt.approx"), reciprocal_root, 0x1p-149F, 0x1.FEp127F, false, RELATIVE, -22.9},
    {F32("sin.approx"), sinl, 0x1p-28F, 6.283F, true, ABSOLUTE, -20.5},
    {F32("cos.approx"), cosl, 0x1p-28F, 6.283F, true, ABSOLUTE, -20.5},
    {F32("sin.approx.ftz"), sinl, 1, 314.15F, true, ABSOLUTE, -14.7},
    {F32("cos.approx.ftz"), cosl, 1, 314.15F, true, ABSOLUTE, -14.7},
    {F32("lg2.approx"), log2l, 0.5F, 2, false, ABSOLUTE, -22},
    {F32("lg2.approx"), log2l, 0x1p-149F, 0.5F, false, RELATIVE, -22},
    {F32("lg2.approx.ftz"), log2l, 2, 0x1.FEp127F, false, RELATIVE, -22},
    {F32("ex2.approx"), exp2l, 0x1p-28F, 127.9F, true, ULPS, 1},
    {F32("tanh.approx"), tanhl, 0x1p-149F, 0x1.FEp127F, true, RELATIVE, -11},
    {F32("tanh.approx"), tanhl, 0x1p-4F, 16, true, RELATIVE, -11},
    {HALF("tanh.approx", "f16"), tanhl, 0x1p-24F, 65504, true, ABSOLUTE, -10.987},
    {HALF("tanh.approx", "bf16"), tanhl, 0x1p-24F, 65504, true, ABSOLUTE, -8},
    {HALF("ex2.approx", "f16"), exp2l, 0x1p-24F, 14, true, RELATIVE, -9.9},
    {HALF("ex2.approx.ftz", "bf16"), exp2l, 0x1p-24F, 126, true, RELATIVE, -7},
    {F64("rcp.approx.ftz"), reciprocal, 0x1p-126F, 0x1p127F, true, RELATIVE, -19},
    {F64("rsqrt.approx.ftz"), reciprocal_root, 0x1p-126F, 0x1p127F, false, RELATIVE, -19},
    {F64("rsqrt.approx"), reciprocal_root, 0x1p-126F, 0x1p127F, false, RELATIVE, -52},
};

/* Each thread writes its operand and its result as doubles. */
static const char *kernel_text(void)
{
    static char text[MOST_TEXT];
    char variants[MOST_TEXT / 2];
    size_t length = 0;
    for (size_t i = 0; i < COUNT(bounds); i++) {
        length += (size_t)snprintf(variants + length, sizeof variants - length,
                                   "setp.ne.u32 %%p0, %%variant, %zu; @%%p0 bra L%zu; %s\nL%zu:\n",
                                   i, i, bounds[i].code, i);
        assert_true(length < sizeof variants);
    }
    static const char outline[] =
        PTX_KERNEL("mov.u32 %r0, %ctaid.x; mad.lo.u32 %r0, %r0, 256, %thread;\n"
                   "mad.wide.u32 %in, %r0, 4, %in; mad.wide.u32 %out, %r0, 16, %out;\n"
                   "ld.global.f32 %f0, [%in];\n?"
                   "cvt.f64.f32 %fd0, %f0; st.global.v2.f64 [%out], {%fd0, %fd2};");
    const int before = (int)strcspn(outline, "?");
    snprintf(text, sizeof text, "%.*s%s%s", before, outline, variants, outline + before + 1);
    return text;
}

/* Spread evenly over the exponents. */
static const float *operands_for(const bound *row)
{
    static float operands[SAMPLES];
    for (size_t i = 0; i < SAMPLES; i++) {
        const double ratio = (double)row->most / row->least;
        const float magnitude = (float)(row->least * pow(ratio, (double)i / (SAMPLES - 1)));
        operands[i] = row->both_signs && i % 2 == 1 ? -magnitude : magnitude;
    }
    return operands;
}

static long double allowed_error(const bound *row, long double exact)
{
    if (row->kind == ULPS) {
        return exp2l(row->exponent + fmaxl(logbl(exact), -126) - 23);
    }
    return exp2l(row->exponent) * (row->kind == RELATIVE ? fabsl(exact) : 1);
}

static void stays_within_the_bounds(void **state)
{
    (void)state;
    static double results[SAMPLES][2];
    ptx_run run = {.text = kernel_text(),
                   .ctas = CTAS,
                   .threads = THREADS,
                   .input_bytes = SAMPLES * sizeof(float),
                   .words = sizeof results / 4};
    for (run.variant = 0; run.variant < COUNT(bounds); run.variant++) {
        const bound *row = &bounds[run.variant];
        run.input = operands_for(row);
        assert_clean(ptx_launch(&run, results, sizeof results));
        for (size_t i = 0; i < SAMPLES; i++) {
            const long double exact = row->reference(results[i][0]);
            if (results[i][0] == 0 ||
                !(fabsl(results[i][1] - exact) <= allowed_error(row, exact))) {
                fail_msg("`%s` of %a gives %a for %La", row->code, results[i][0], results[i][1],
                         exact);
            }
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(stays_within_the_bounds)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

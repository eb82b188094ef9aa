/* cvt: every form with every modifier. */
#include "case.h"

enum { CVT_THREADS = 128 };

/* ---- From f32: two inputs, `high` and `low` ---- */

enum { SHORT_FORM_WORDS = 6, E4M3_WORDS = 4, WORDS_PER_MODIFIERS = 4 };
enum { FROM_F32_WORDS = SHORT_FORM_WORDS + E4M3_WORDS + 8 * WORDS_PER_MODIFIERS };

/* Modifiers must be constants, so this cannot be a function. */
#define NARROW_TO_16_BITS(out, high, low, modifiers)                                               \
    do {                                                                                           \
        *(out)++ = dw_cvt_f16_f32_explicit(high, modifiers);                                       \
        *(out)++ = dw_cvt_bf16_f32_explicit(high, modifiers);                                      \
        *(out)++ = dw_cvt_f16x2_f32_explicit(high, low, modifiers);                                \
        *(out)++ = dw_cvt_bf16x2_f32_explicit(high, low, modifiers);                               \
    } while (0)

DW_DEVICE void narrow_with_all_modifiers(uint32_t *out, float high, float low)
{
    *out++ = dw_cvt_e4m3x2_f32_explicit(high, low, DW_CVT_RN);
    *out++ = dw_cvt_e4m3x2_f32_explicit(high, low, DW_CVT_RELU);
    *out++ = dw_cvt_e4m3x2_f32_explicit(high, low, DW_CVT_SATFINITE);
    *out++ = dw_cvt_e4m3x2_f32_explicit(high, low, DW_CVT_RELU | DW_CVT_SATFINITE);
    NARROW_TO_16_BITS(out, high, low, DW_CVT_RN);
    NARROW_TO_16_BITS(out, high, low, DW_CVT_RZ);
    NARROW_TO_16_BITS(out, high, low, DW_CVT_RN | DW_CVT_RELU);
    NARROW_TO_16_BITS(out, high, low, DW_CVT_RZ | DW_CVT_RELU);
    NARROW_TO_16_BITS(out, high, low, DW_CVT_RN | DW_CVT_SATFINITE);
    NARROW_TO_16_BITS(out, high, low, DW_CVT_RZ | DW_CVT_SATFINITE);
    NARROW_TO_16_BITS(out, high, low, DW_CVT_RN | DW_CVT_RELU | DW_CVT_SATFINITE);
    NARROW_TO_16_BITS(out, high, low, DW_CVT_RZ | DW_CVT_RELU | DW_CVT_SATFINITE);
}

DW_KERNEL(cvt_from_f32_kernel, case_args, args)
{
    if (dw_target_sm() < 89) {
        return;
    }
    const uint32_t *in = case_in(args);
    const float high = dw_uint_as_float(in[0]);
    const float low = dw_uint_as_float(in[1]);
    uint32_t *out = case_out(args);
    out[0] = dw_float_as_uint(high);
    out[1] = dw_cvt_f16_f32(high);
    out[2] = dw_cvt_bf16_f32(high);
    out[3] = dw_cvt_f16x2_f32(high, low);
    out[4] = dw_cvt_bf16x2_f32(high, low);
    out[5] = dw_cvt_e4m3x2_f32(high, low);
    narrow_with_all_modifiers(out + SHORT_FORM_WORDS, high, low);
}

DW_KERNEL(cvt_to_e5m2_and_tf32_kernel, case_args, args)
{
    if (dw_target_sm() < 90) {
        return;
    }
    const uint32_t *in = case_in(args);
    const float high = dw_uint_as_float(in[0]);
    const float low = dw_uint_as_float(in[1]);
    uint32_t *out = case_out(args);
    out[0] = dw_cvt_e5m2x2_f32(high, low);
    out[1] = dw_cvt_e5m2x2_f32_explicit(high, low, DW_CVT_RELU);
    out[2] = dw_cvt_tf32_f32(high);
    out[3] = dw_cvt_tf32_f32_explicit(high, DW_CVT_RZ);
    out[4] = dw_cvt_tf32_f32_explicit(high, DW_CVT_RN | DW_CVT_RELU);
    out[5] = dw_cvt_tf32_f32_explicit(high, DW_CVT_RZ | DW_CVT_RELU);
    out[6] = dw_cvt_rna_tf32_f32(high);
    out[7] = dw_cvt_rna_satfinite_tf32_f32(high);
}

typedef struct cvt_subject {
    const dw_kernel *kernel;
    uint32_t output_words;
} cvt_subject;

static const cvt_subject to_16_bits_and_e4m3 = {&cvt_from_f32_kernel, FROM_F32_WORDS};
static const cvt_subject to_e5m2_and_tf32 = {&cvt_to_e5m2_and_tf32_kernel, 8};

static void run_from_f32(case_context *test, const cvt_subject *subject, const char *label,
                         const uint32_t *inputs, uint32_t ctas)
{
    case_launch launch = case_shape(subject->kernel, ctas, CVT_THREADS, 2, subject->output_words);
    launch.inputs = inputs;
    case_run(test, label, &launch);
}

/* Each is run with both signs, and so are the floats just below and above it. */
static const uint32_t f32_edges[] = {
    0x00000001, 0x00008000, 0x00018000, 0x00800000, /* zero; bf16's first ties; least normal */
    0x33000000, 0x33C00000, 0x387FE000,             /* f16: first ties; last subnormal tie */
    0x3A800000, 0x3B400000, 0x3C700000,             /* e4m3: the same */
    0x3F801000, 0x3F808000, 0x3F880000,             /* the tie after 1 in f16, bf16 and e4m3 */
    0x43E00000, 0x43E80000, 0x43F00000,             /* 448, 464 and 480 */
    0x477FF000, 0x47800000, 0x7F7F8000,             /* where f16 and bf16 overflow */
    0x7F800000, 0x7FC00000, 0x7FFFFFFE,             /* infinity, and NaNs of both kinds */
};

static const uint32_t e5m2_and_tf32_edges[] = {
    0x00000001, 0x00001000, 0x00003000,
    0x007FF000,                         /* zero; tf32's first and last subnormal ties */
    0x37000000, 0x37C00000, 0x38600000, /* e5m2: the same */
    0x3F801000, 0x3F803000, 0x3F900000,
    0x3FB00000, /* the ties after 1 */
    0x47600000, 0x47700000, 0x7F7FE000,
    0x7F7FF000, /* the largest values, and where they overflow */
    0x7F800000, 0x7F802000, 0x7FC00000,
    0x7FFFFFFE, /* infinity, and NaNs */
};

static void run_edges(case_context *test, const cvt_subject *subject, const uint32_t *edges,
                      uint32_t count)
{
    const uint32_t values = 6 * count;
    const uint32_t ctas = (values + CVT_THREADS - 1) / CVT_THREADS;
    uint32_t *inputs = case_words(test, (size_t)2 * ctas * CVT_THREADS);
    for (size_t i = 0; i < values; i++) {
        const uint32_t value = (uint32_t)((edges[i / 6] - 1 + i % 3) | i % 2 << 31);
        inputs[2 * i] = value;
        inputs[2 * (values - 1 - i) + 1] = value;
    }
    run_from_f32(test, subject, "edges", inputs, ctas);
}

CASE_BULK(cvt_f32_edges, 1, 1)
{
    run_edges(test, &to_16_bits_and_e4m3, f32_edges, CASE_LENGTH(f32_edges));
}

CASE_BULK(cvt_e5m2_and_tf32_edges, 1, 1)
{
    run_edges(test, &to_e5m2_and_tf32, e5m2_and_tf32_edges, CASE_LENGTH(e5m2_and_tf32_edges));
}

/* Random, or within one place of a tie or an exact value at a random precision. Half of the
 * exponents lie around f16's range. */
static uint32_t draw_f32(case_context *test)
{
    uint32_t bits = case_random(test);
    const uint32_t choices = case_random(test);
    if (choices & 1U) {
        bits = (bits & 0x807FFFFFU) | (100 + (choices >> 8 & 0xFFU) % 46) << 23;
    }
    if (choices & 6U) {
        const uint32_t cleared = 12 + (choices >> 16 & 0xFFU) % 12;
        bits = (bits >> cleared << cleared) + (choices >> 24) % 3 - 1;
    }
    return bits;
}

static void run_ties_and_random(case_context *test, const cvt_subject *subject)
{
    const uint32_t ctas = 128;
    uint32_t *inputs = case_words(test, (size_t)2 * ctas * CVT_THREADS);
    for (uint32_t i = 0; i < 2 * ctas * CVT_THREADS; i++) {
        inputs[i] = draw_f32(test);
    }
    run_from_f32(test, subject, "ties and random", inputs, ctas);
}

CASE_BULK(cvt_f32_ties_and_random, 64, 2)
{
    run_ties_and_random(test, &to_16_bits_and_e4m3);
}

CASE_BULK(cvt_e5m2_and_tf32_ties_and_random, 64, 1)
{
    run_ties_and_random(test, &to_e5m2_and_tf32);
}

/* ---- From narrower formats: one input, two halves ---- */

DW_KERNEL(cvt_from_16_bits_kernel, case_args, args)
{
    if (dw_target_sm() < 89) {
        return;
    }
    const uint32_t pair = case_in(args)[0];
    uint32_t *out = case_out(args);
    out[0] = dw_float_as_uint(dw_cvt_f32_f16(pair));
    out[1] = dw_float_as_uint(dw_cvt_f32_bf16(pair));
    out[2] = dw_cvt_f16x2_e4m3x2(pair);
    out[3] = dw_cvt_e4m3x2_f16x2(pair);
    out[4] = dw_cvt_e4m3x2_f16x2_explicit(pair, DW_CVT_RN);
    out[5] = dw_cvt_e4m3x2_f16x2_explicit(pair, DW_CVT_RELU);
    out[6] = dw_cvt_e4m3x2_f16x2_explicit(pair, DW_CVT_SATFINITE);
    out[7] = dw_cvt_e4m3x2_f16x2_explicit(pair, DW_CVT_RELU | DW_CVT_SATFINITE);
}

DW_KERNEL(cvt_e5m2_and_f16_kernel, case_args, args)
{
    if (dw_target_sm() < 89) {
        return;
    }
    const uint32_t pair = case_in(args)[0];
    uint32_t *out = case_out(args);
    out[0] = dw_cvt_f16x2_e5m2x2(pair);
    out[1] = dw_cvt_e5m2x2_f16x2(pair);
    out[2] = dw_cvt_e5m2x2_f16x2_explicit(pair, DW_CVT_RELU);
}

/* An odd multiplier takes each half through all its values, and spreads out the first rows. */
static void run_all_16_bit_inputs(case_context *test, const dw_kernel *kernel, uint32_t outputs)
{
    const uint32_t values = 1U << 16;
    uint32_t *inputs = case_words(test, values);
    for (uint32_t i = 0; i < values; i++) {
        inputs[i] = (i * 40503U) << 16 | (i * 1023U) % values;
    }
    case_launch launch = case_shape(kernel, values / CVT_THREADS, CVT_THREADS, 1, outputs);
    launch.inputs = inputs;
    case_run(test, "all values", &launch);
}

CASE_BULK(cvt_all_16_bit_inputs, 1, 1)
{
    run_all_16_bit_inputs(test, &cvt_from_16_bits_kernel, 8);
}

CASE_BULK(cvt_e5m2_all_16_bit_inputs, 1, 1)
{
    run_all_16_bit_inputs(test, &cvt_e5m2_and_f16_kernel, 3);
}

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

static void run_from_f32(case_context *test, const char *label, const uint32_t *inputs,
                         uint32_t ctas)
{
    case_launch launch = case_shape(&cvt_from_f32_kernel, ctas, CVT_THREADS, 2, FROM_F32_WORDS);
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

CASE_BULK(cvt_f32_edges, 1, 1)
{
    const uint32_t values = 6 * sizeof f32_edges / sizeof *f32_edges;
    const uint32_t ctas = (values + CVT_THREADS - 1) / CVT_THREADS;
    uint32_t *inputs = case_words(test, (size_t)2 * ctas * CVT_THREADS);
    for (size_t i = 0; i < values; i++) {
        const uint32_t value = (uint32_t)((f32_edges[i / 6] - 1 + i % 3) | i % 2 << 31);
        inputs[2 * i] = value;
        inputs[2 * (values - 1 - i) + 1] = value;
    }
    run_from_f32(test, "edges", inputs, ctas);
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

CASE_BULK(cvt_f32_ties_and_random, 64, 2)
{
    const uint32_t ctas = 128;
    uint32_t *inputs = case_words(test, (size_t)2 * ctas * CVT_THREADS);
    for (uint32_t i = 0; i < 2 * ctas * CVT_THREADS; i++) {
        inputs[i] = draw_f32(test);
    }
    run_from_f32(test, "ties and random", inputs, ctas);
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

/* An odd multiplier takes each half through all its values, and spreads out the first rows. */
CASE_BULK(cvt_all_16_bit_inputs, 1, 1)
{
    const uint32_t values = 1U << 16;
    uint32_t *inputs = case_words(test, values);
    for (uint32_t i = 0; i < values; i++) {
        inputs[i] = (i * 40503U) << 16 | (i * 1023U) % values;
    }
    case_launch launch =
        case_shape(&cvt_from_16_bits_kernel, values / CVT_THREADS, CVT_THREADS, 1, 8);
    launch.inputs = inputs;
    case_run(test, "all values", &launch);
}

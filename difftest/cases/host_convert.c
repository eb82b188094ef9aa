/* The host's conversions: the emulator's own against those of CUDA's headers. */
#include "case.h"

enum { PATTERNS = 1 << 16, ANY_NAN = 0x7FFFFFFF };

/* The API leaves a NaN's bits open. */
static uint32_t bits_of(float value)
{
    const uint32_t bits = dw_float_as_uint(value);
    return (bits & 0x7FFFFFFF) > 0x7F800000 ? ANY_NAN : bits;
}

/* These take a float, whose high half is a narrow value too. */
static void convert_16_bits_and_e4m3(uint32_t bits, uint32_t *out)
{
    const float value = dw_uint_as_float(bits);
    out[0] = bits_of(dw_float_from_f16((uint16_t)(bits >> 16)));
    out[1] = bits_of(dw_float_from_bf16((uint16_t)(bits >> 16)));
    out[2] = bits_of(dw_float_from_e4m3((uint8_t)(bits >> 16)));
    out[3] = bits_of(dw_float_from_f16(dw_f16_from_float(value)));
    out[4] = bits_of(dw_float_from_bf16(dw_bf16_from_float(value)));
    out[5] = bits_of(dw_float_from_e4m3(dw_e4m3_from_float(value)));
}

static void convert_e5m2_and_tf32(uint32_t bits, uint32_t *out)
{
    const float value = dw_uint_as_float(bits);
    out[0] = bits_of(dw_float_from_e5m2((uint8_t)(bits >> 16)));
    out[1] = bits_of(dw_float_from_tf32(bits));
    out[2] = bits_of(dw_float_from_e5m2(dw_e5m2_from_float(value)));
    out[3] = bits_of(dw_float_from_tf32(dw_tf32_from_float(value)));
}

/* In batch 0 an input's low half is zero, in the next three it makes ties and near-ties, and after
 * those it is random. */
static void run_conversions(case_context *test, uint32_t batch,
                            void (*convert)(uint32_t, uint32_t *), uint32_t words)
{
    static const uint32_t low_halves[] = {0, 0x1000, 0x8000, 0x7FFF};
    uint32_t *inputs = case_words(test, PATTERNS);
    uint32_t *outputs = case_words(test, (size_t)PATTERNS * words);
    for (uint32_t high = 0; high < PATTERNS; high++) {
        const uint32_t low =
            batch < CASE_LENGTH(low_halves) ? low_halves[batch] : case_random(test) >> 16;
        inputs[high] = high << 16 | low;
        convert(inputs[high], &outputs[(size_t)high * words]);
    }
    const case_table table = {
        "widening, then there and back", PATTERNS, 0, 1, words, false, inputs, outputs};
    case_report(test, &table);
}

CASE_BULK(host_conversions, 16, 2)
{
    run_conversions(test, batch, convert_16_bits_and_e4m3, 6);
}

CASE_BULK(host_conversions_e5m2_and_tf32, 16, 2)
{
    run_conversions(test, batch, convert_e5m2_and_tf32, 4);
}

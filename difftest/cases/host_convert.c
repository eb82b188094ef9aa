/* The host's conversions: the emulator's own against those of CUDA's headers. */
#include "case.h"

enum { PATTERNS = 1 << 16, ANY_NAN = 0x7FFFFFFF };

/* The API leaves a NaN's bits open. */
static uint32_t bits_of(float value)
{
    const uint32_t bits = dw_float_as_uint(value);
    return (bits & 0x7FFFFFFF) > 0x7F800000 ? ANY_NAN : bits;
}

/* An input is a float, and its high half is a narrow value too. In batch 0 the low half is zero,
 * in the next three it makes ties and near-ties, and after those it is random. */
CASE_BULK(host_conversions, 16, 2)
{
    static const uint32_t low_halves[] = {0, 0x1000, 0x8000, 0x7FFF};
    enum { OUTPUTS = 6 };
    uint32_t *inputs = case_words(test, PATTERNS);
    uint32_t *outputs = case_words(test, (size_t)PATTERNS * OUTPUTS);
    for (uint32_t high = 0; high < PATTERNS; high++) {
        const uint32_t low =
            batch < CASE_LENGTH(low_halves) ? low_halves[batch] : case_random(test) >> 16;
        inputs[high] = high << 16 | low;
        const float value = dw_uint_as_float(inputs[high]);
        uint32_t *out = &outputs[(size_t)high * OUTPUTS];
        out[0] = bits_of(dw_float_from_f16((uint16_t)high));
        out[1] = bits_of(dw_float_from_bf16((uint16_t)high));
        out[2] = bits_of(dw_float_from_e4m3((uint8_t)high));
        out[3] = bits_of(dw_float_from_f16(dw_f16_from_float(value)));
        out[4] = bits_of(dw_float_from_bf16(dw_bf16_from_float(value)));
        out[5] = bits_of(dw_float_from_e4m3(dw_e4m3_from_float(value)));
    }
    const case_table table = {
        "widening, then there and back", PATTERNS, 0, 1, OUTPUTS, false, inputs, outputs};
    case_report(test, &table);
}

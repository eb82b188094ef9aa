/* Decodes a panel's eight lines side by side. Each float operation here is exact and meets only
 * normal numbers, so the floating-point environment neither matters nor changes. */
#include "tensor/vector.h"

#ifdef __x86_64__

#include "tensor/avx2.h"

/* Four words of every line, from word `first`: a vector for each. */
DW_AVX2_INLINE void transpose(const dw_line *lines, uint32_t first, __m256i *words)
{
    __m256i rows[4];
#pragma GCC unroll 4
    for (size_t i = 0; i < 4; i++) {
        rows[i] = _mm256_loadu2_m128i((const void *)&lines[i + 4].words[first],
                                      (const void *)&lines[i].words[first]);
    }
    const __m256i low_01 = _mm256_unpacklo_epi32(rows[0], rows[1]);
    const __m256i low_23 = _mm256_unpacklo_epi32(rows[2], rows[3]);
    const __m256i high_01 = _mm256_unpackhi_epi32(rows[0], rows[1]);
    const __m256i high_23 = _mm256_unpackhi_epi32(rows[2], rows[3]);
    words[first] = _mm256_unpacklo_epi64(low_01, low_23);
    words[first + 1] = _mm256_unpackhi_epi64(low_01, low_23);
    words[first + 2] = _mm256_unpacklo_epi64(high_01, high_23);
    words[first + 3] = _mm256_unpackhi_epi64(high_01, high_23);
}

/* Element k of every line, at the top of a word. What lies below it is junk. */
DW_AVX2_INLINE __m256i element_on_top(const __m256i *words, uint32_t bits, uint32_t k)
{
    const uint32_t at = k * bits;
    return _mm256_sllv_epi32(words[at / 32], dw_avx2_all((int32_t)(32 - bits - at % 32)));
}

DW_AVX2_INLINE __m256i paired(__m256i low, __m256i high)
{
    return _mm256_blend_epi16(low, _mm256_slli_epi32(high, 16), 0xAA);
}

/* A format's numbers in every lane. */
typedef struct float_decoder {
    __m256i negation, unused_bits, fraction_bits, max_finite, least_exponent;
    __m256i last_place; /* the exponent of a subnormal number's, less one */
    bool is_top_of_f32;
} float_decoder;

DW_AVX2_INLINE __m256 value_of(const float_decoder *format, __m256i magnitude)
{
    if (format->is_top_of_f32) {
        return _mm256_castsi256_ps(_mm256_sllv_epi32(magnitude, format->unused_bits));
    }
    const __m256i one = dw_avx2_all(1);
    const __m256i biased =
        _mm256_max_epi32(_mm256_srlv_epi32(magnitude, format->fraction_bits), one);
    const __m256i significand = _mm256_sub_epi32(
        magnitude, _mm256_sllv_epi32(_mm256_sub_epi32(biased, one), format->fraction_bits));
    return _mm256_mul_ps(_mm256_cvtepi32_ps(significand),
                         dw_avx2_power_of_two(_mm256_add_epi32(biased, format->last_place)));
}

/* Stores the values, and returns their exponents. */
DW_AVX2_INLINE __m256i decode_float(const float_decoder *format, __m256i on_top, float *values)
{
    const __m256i sign_bit = dw_avx2_all(INT32_MIN);
    const __m256i magnitude =
        _mm256_srlv_epi32(_mm256_andnot_si256(sign_bit, on_top), format->unused_bits);
    const __m256i sign = _mm256_and_si256(_mm256_xor_si256(on_top, format->negation), sign_bit);
    const __m256 value = value_of(format, magnitude);
    dw_avx2_store(values, _mm256_or_si256(_mm256_castps_si256(value), sign));
    const __m256i is_special = _mm256_cmpgt_epi32(magnitude, format->max_finite);
    return _mm256_add_epi32(dw_avx2_exponent(value, format->least_exponent),
                            _mm256_and_si256(is_special, dw_avx2_all(DW_AVX2_SPECIAL_EXPONENT)));
}

DW_AVX2_INLINE void decode_floats(const dw_product_rules *rules, const __m256i *words,
                                  dw_panel *panel)
{
    const uint32_t bits = dw_elements[panel->factor.type].bits;
    const dw_float_format *format = dw_elements[panel->factor.type].format;
    const float_decoder decoder = {
        .negation = dw_avx2_all(panel->factor.negate ? INT32_MIN : 0),
        .unused_bits = dw_avx2_all(32 - (int32_t)format->bits),
        .fraction_bits = dw_avx2_all((int32_t)format->fraction_bits),
        .max_finite = dw_avx2_all((int32_t)format->max_finite),
        .least_exponent =
            dw_avx2_all((rules->widens_to_f16 ? &dw_format_f16 : format)->min_exponent),
        .last_place = dw_avx2_all(format->min_exponent - (int32_t)format->fraction_bits - 1),
        .is_top_of_f32 = format->min_exponent == dw_format_f32.min_exponent};
    const uint32_t length = rules->k;
    for (uint32_t k = 0; k < length; k += 2) {
        const __m256i even =
            decode_float(&decoder, element_on_top(words, bits, k), panel->values[k]);
        const __m256i odd =
            decode_float(&decoder, element_on_top(words, bits, k + 1), panel->values[k + 1]);
        dw_avx2_store(panel->exponent_pairs[k / 2], paired(even, odd));
    }
}

/* The commonest type has a conversion of its own, and its exponents already lie in pairs. An
 * infinity or a NaN is decoded as a zero, since a signalling NaN would raise a flag. */
DW_AVX2_INLINE void decode_f16(uint32_t length, const __m256i *words, dw_panel *panel)
{
    const __m256i negation = _mm256_set1_epi16(panel->factor.negate ? INT16_MIN : 0);
    const __m256i evens_first = _mm256_broadcastsi128_si256(
        _mm_setr_epi8(0, 1, 4, 5, 8, 9, 12, 13, 2, 3, 6, 7, 10, 11, 14, 15));
    for (size_t pair = 0; pair < length / 2; pair++) {
        const __m256i unsigned_bits = _mm256_slli_epi16(words[pair], 1);
        const __m256i biased =
            _mm256_max_epi16(_mm256_srli_epi16(unsigned_bits, 11), _mm256_set1_epi16(1));
        const __m256i is_zero = _mm256_cmpeq_epi16(unsigned_bits, _mm256_setzero_si256());
        const __m256i is_special = _mm256_cmpeq_epi16(biased, _mm256_set1_epi16(31));
        const __m256i offset = _mm256_or_si256(
            _mm256_and_si256(is_zero, _mm256_set1_epi16(DW_AVX2_ZERO_EXPONENT)),
            _mm256_and_si256(is_special, _mm256_set1_epi16(DW_AVX2_SPECIAL_EXPONENT)));
        dw_avx2_store(panel->exponent_pairs[pair],
                      _mm256_add_epi16(_mm256_sub_epi16(biased, _mm256_set1_epi16(15)), offset));

        const __m256i finite =
            _mm256_andnot_si256(is_special, _mm256_xor_si256(words[pair], negation));
        const __m256i halves =
            _mm256_permute4x64_epi64(_mm256_shuffle_epi8(finite, evens_first), 0xD8);
        _mm256_storeu_ps(panel->values[2 * pair], _mm256_cvtph_ps(_mm256_castsi256_si128(halves)));
        _mm256_storeu_ps(panel->values[2 * pair + 1],
                         _mm256_cvtph_ps(_mm256_extracti128_si256(halves, 1)));
    }
}

DW_AVX2_INLINE __m256i integer_at(const __m256i *words, const dw_element_info *type, uint32_t k)
{
    const __m256i on_top = element_on_top(words, type->bits, k);
    const __m256i junk = dw_avx2_all(32 - (int32_t)type->bits);
    return type->is_signed ? _mm256_srav_epi32(on_top, junk) : _mm256_srlv_epi32(on_top, junk);
}

DW_AVX2 void dw_avx2_decode(const dw_product_rules *rules, dw_panel *panel)
{
    const dw_element_info type = dw_elements[panel->factor.type];
    const uint32_t length = rules->k;
    __m256i words[DW_LINE_WORDS];
    transpose(panel->lines, 0, words);
    transpose(panel->lines, 4, words);
    if (panel->factor.type == DW_ELEMENT_F16) {
        decode_f16(length, words, panel);
    } else if (type.format != NULL) {
        decode_floats(rules, words, panel);
    } else {
        for (uint32_t k = 0; k < length; k += 2) {
            dw_avx2_store(panel->integer_pairs[k / 2],
                          paired(integer_at(words, &type, k), integer_at(words, &type, k + 1)));
        }
    }
}

#endif

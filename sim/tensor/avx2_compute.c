/* A tile's sums, a row of eight outputs to a vector, with the host rounding toward zero.
 *
 * A product of two factors is exact in f32. Scaling it by 2^(F - E) is exact too, and the
 * conversion to an integer then cuts it as the tensor core does. That holds while every term that
 * survives the cut, and the result, is a normal f32. The leading exponent E alone tells: outputs
 * where it is out of range, as any infinity or NaN makes it, are left to the scalar code. */
#include "tensor/vector.h"

#ifdef __x86_64__

#include "tensor/avx2.h"

/* Four rows share each load of B, and their sums fit in the registers. */
enum { ROWS = 4 };
#define FOR_EACH_ROW(row) _Pragma("GCC unroll 4") for (size_t row = 0; (row) < ROWS; (row)++)

/* With up to 25 kept bits, a sum's last place is then at least 2^-126, and the sum below 2^127. */
enum { LEAST_LEADING = -101, GREATEST_LEADING = 119 };

/* gcc copies a __m256i that a loop carries, each time round, unless its lanes have their own type.
 */
typedef int16_t int16x16 __attribute__((vector_size(32)));
typedef uint32_t uint32x8 __attribute__((vector_size(32)));

typedef struct row_state {
    __m256 addend;
    __m256i leading;
    __m256i declined; /* in the sign bits */
} row_state;

DW_AVX2_INLINE __m256 widened(__m256i words, bool is_f16)
{
    const __m128i halves =
        _mm_packus_epi32(_mm256_castsi256_si128(words), _mm256_extracti128_si256(words, 1));
    return is_f16 ? _mm256_cvtph_ps(halves) : _mm256_castsi256_ps(words);
}

DW_AVX2_INLINE __m256i nearest_f16(__m256 value)
{
    return _mm256_cvtepu16_epi32(_mm256_cvtps_ph(value, _MM_FROUND_TO_NEAREST_INT));
}

/* `if_set` where the sign bit of `mask` is. */
DW_AVX2_INLINE __m256i chosen(__m256i mask, __m256i if_set, __m256i otherwise)
{
    return _mm256_castps_si256(_mm256_blendv_ps(
        _mm256_castsi256_ps(otherwise), _mm256_castsi256_ps(if_set), _mm256_castsi256_ps(mask)));
}

/* In the sign bits: whether x + y wrapped. */
DW_AVX2_INLINE __m256i overflowed(__m256i x, __m256i y, __m256i sum)
{
    return _mm256_and_si256(_mm256_xor_si256(x, sum), _mm256_xor_si256(y, sum));
}

DW_AVX2_INLINE void find_largest_products(const dw_tile *tile, size_t top, __m256i *exponents)
{
    int16x16 pairs[ROWS];
    FOR_EACH_ROW(row)
    {
        pairs[row] = (int16x16)_mm256_set1_epi16(INT16_MIN);
    }
#pragma GCC unroll 2
    for (size_t pair = tile->first / 2; pair < tile->end / 2; pair++) {
        const __m256i b = dw_avx2_load(tile->b->exponent_pairs[pair]);
        FOR_EACH_ROW(row)
        {
            const __m256i a = dw_avx2_all((int32_t)tile->a->exponent_pairs[pair][top + row]);
            pairs[row] = (int16x16)_mm256_max_epi16((__m256i)pairs[row], _mm256_add_epi16(a, b));
        }
    }
    FOR_EACH_ROW(row)
    {
        const __m256i on_top =
            _mm256_max_epi16((__m256i)pairs[row], _mm256_slli_epi32((__m256i)pairs[row], 16));
        exponents[row] = _mm256_srai_epi32(on_top, 16);
    }
}

DW_AVX2_INLINE row_state start_row(const dw_dot_rules *rules, __m256i largest_product,
                                   __m256 addend)
{
    const __m256i least_addend = dw_avx2_all(rules->accumulator->min_exponent);
    const __m256i largest =
        _mm256_max_epi32(largest_product, dw_avx2_exponent(addend, least_addend));
    const __m256i too_large = _mm256_cmpgt_epi32(largest, dw_avx2_all(GREATEST_LEADING));
    const __m256i too_small = _mm256_cmpgt_epi32(dw_avx2_all(LEAST_LEADING), largest);
    const __m256i has_terms = _mm256_cmpgt_epi32(largest, dw_avx2_all(DW_AVX2_ZERO_EXPONENT / 2));
    const int32_t floor =
        rules->exponent_floor > LEAST_LEADING ? rules->exponent_floor : LEAST_LEADING;
    return (row_state){addend, _mm256_max_epi32(largest, dw_avx2_all(floor)),
                       _mm256_or_si256(too_large, _mm256_and_si256(too_small, has_terms))};
}

DW_AVX2_INLINE __m256i cut(__m256 term, __m256 scale)
{
    return _mm256_cvttps_epi32(_mm256_mul_ps(term, scale));
}

DW_AVX2_INLINE void add_products(const dw_tile *tile, size_t top, const __m256 *scales,
                                 uint32x8 *sums)
{
    FOR_EACH_ROW(row)
    {
        sums[row] = (uint32x8){0};
    }
#pragma GCC unroll 4
    for (size_t k = tile->first; k < tile->end; k++) {
        const __m256 b = _mm256_loadu_ps(tile->b->values[k]);
        FOR_EACH_ROW(row)
        {
            const __m256 a = _mm256_broadcast_ss(&tile->a->values[k][top + row]);
            sums[row] += (uint32x8)cut(_mm256_mul_ps(a, b), scales[row]);
        }
    }
}

/* The bits of sum * unit. On the way to f16 a sticky bit keeps the first rounding from showing. */
DW_AVX2_INLINE __m256i rounded(__m256i sum, __m256 unit, bool is_f16)
{
    const __m256 truncated = _mm256_cvtepi32_ps(sum);
    if (!is_f16) {
        return _mm256_castps_si256(_mm256_mul_ps(truncated, unit));
    }
    const __m256i is_exact = _mm256_cmpeq_epi32(_mm256_cvttps_epi32(truncated), sum);
    const __m256 sticky = _mm256_castsi256_ps(_mm256_andnot_si256(is_exact, dw_avx2_all(1)));
    const __m256i bits = nearest_f16(_mm256_mul_ps(_mm256_or_ps(truncated, sticky), unit));
    const __m256i is_negative_zero = _mm256_cmpeq_epi32(bits, dw_avx2_all(0x8000));
    return _mm256_andnot_si256(is_negative_zero, bits);
}

/* Returns the declined outputs, counted from row `top`. */
DW_AVX2_INLINE dw_tile_outputs fuse_rows(const dw_tile *tile, const dw_dot_rules *rules, size_t top,
                                         bool is_f16)
{
    const __m256i kept_bits = dw_avx2_all((int32_t)rules->kept_bits);
    const __m256i result_bits = dw_avx2_all((int32_t)(UINT32_MAX << rules->cleared_bits));
    __m256i largest[ROWS];
    uint32x8 products[ROWS];
    __m256 scales[ROWS];
    row_state rows[ROWS];
    find_largest_products(tile, top, largest);
    FOR_EACH_ROW(row)
    {
        const __m256i c = dw_avx2_load(&tile->accumulators[(top + row) * tile->stride]);
        rows[row] = start_row(rules, largest[row], widened(c, is_f16));
        scales[row] = dw_avx2_power_of_two(_mm256_sub_epi32(kept_bits, rows[row].leading));
    }
    add_products(tile, top, scales, products);
    dw_tile_outputs left = 0;
    FOR_EACH_ROW(row)
    {
        uint32_t *out = &tile->accumulators[(top + row) * tile->stride];
        const __m256i addend = cut(rows[row].addend, scales[row]);
        const __m256i sum = _mm256_add_epi32((__m256i)products[row], addend);
        const __m256i declined =
            _mm256_or_si256(rows[row].declined, overflowed((__m256i)products[row], addend, sum));
        const __m256 unit = dw_avx2_power_of_two(_mm256_sub_epi32(rows[row].leading, kept_bits));
        const __m256i result = _mm256_and_si256(rounded(sum, unit, is_f16), result_bits);
        dw_avx2_store(out, chosen(declined, dw_avx2_load(out), result));
        left |= (dw_tile_outputs)_mm256_movemask_ps(_mm256_castsi256_ps(declined))
                << row * DW_PANEL_LINES;
    }
    return left;
}

/* The products of one instruction cannot overflow by themselves. */
DW_AVX2_INLINE void add_integer_rows(const dw_tile *tile, size_t top)
{
    uint32x8 products[ROWS] = {{0}};
    for (size_t pair = tile->first / 2; pair < tile->end / 2; pair++) {
        const __m256i b = dw_avx2_load(tile->b->integer_pairs[pair]);
        FOR_EACH_ROW(row)
        {
            const __m256i a = dw_avx2_all((int32_t)tile->a->integer_pairs[pair][top + row]);
            products[row] += (uint32x8)_mm256_madd_epi16(a, b);
        }
    }
    const bool saturates = tile->rules->kind == DW_SUM_SATURATING;
    FOR_EACH_ROW(row)
    {
        uint32_t *out = &tile->accumulators[(top + row) * tile->stride];
        const __m256i c = dw_avx2_load(out);
        const __m256i sum = _mm256_add_epi32(c, (__m256i)products[row]);
        const __m256i limit = chosen(c, dw_avx2_all(INT32_MIN), dw_avx2_all(INT32_MAX));
        dw_avx2_store(
            out, saturates ? chosen(overflowed(c, (__m256i)products[row], sum), limit, sum) : sum);
    }
}

DW_AVX2 dw_tile_outputs dw_avx2_compute(const dw_tile *tile)
{
    const dw_tile own = *tile; /* which no store to an accumulator can change */
    if (own.rules->kind != DW_SUM_FUSED) {
        add_integer_rows(&own, 0);
        add_integer_rows(&own, ROWS);
        return 0;
    }
    const dw_dot_rules rules = *own.rules->dot;
    dw_tile_outputs left = 0;
    for (size_t top = 0; top < DW_PANEL_LINES; top += ROWS) {
        const bool is_f16 = rules.accumulator == &dw_format_f16;
        left |= (is_f16 ? fuse_rows(&own, &rules, top, true) : fuse_rows(&own, &rules, top, false))
                << top * DW_PANEL_LINES;
    }
    return left;
}

/* f32 has more than twice the digits of f16, so rounding to it first changes nothing. */
DW_AVX2 void dw_avx2_add(const dw_float_format *format, uint32_t *sums, const uint32_t *addends,
                         uint32_t count)
{
    const bool is_f16 = format == &dw_format_f16;
    const __m256i nan = dw_avx2_all((int32_t)dw_canonical_nan(format));
    for (size_t i = 0; i < count; i += DW_PANEL_LINES) {
        const __m256 sum = _mm256_add_ps(widened(dw_avx2_load(&sums[i]), is_f16),
                                         widened(dw_avx2_load(&addends[i]), is_f16));
        const __m256i is_nan = _mm256_castps_si256(_mm256_cmp_ps(sum, sum, _CMP_UNORD_Q));
        dw_avx2_store(&sums[i],
                      chosen(is_nan, nan, is_f16 ? nearest_f16(sum) : _mm256_castps_si256(sum)));
    }
}

#endif

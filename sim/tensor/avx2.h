/* What the files of the AVX2 path share. Only its functions are compiled for AVX2, so that the rest
 * of the library runs on any x86-64. */
#ifndef DRYWARP_TENSOR_AVX2_H
#define DRYWARP_TENSOR_AVX2_H

#include "tensor/vector.h"

#include <immintrin.h>

#define DW_AVX2 __attribute__((target("avx2,f16c")))
#define DW_AVX2_INLINE static inline __attribute__((always_inline)) DW_AVX2

/* Stand-ins for exponents. A product with a zero lies below DW_AVX2_ZERO_EXPONENT / 2, and one with
 * an infinity or a NaN, even times zero, above every real exponent. */
enum { DW_AVX2_ZERO_EXPONENT = -1024, DW_AVX2_SPECIAL_EXPONENT = 4096 };

enum { DW_F32_FRACTION_BITS = 23, DW_F32_BIAS = 127 };

DW_AVX2_INLINE __m256i dw_avx2_all(int32_t value)
{
    return _mm256_set1_epi32(value);
}

DW_AVX2_INLINE __m256i dw_avx2_load(const void *from)
{
    return _mm256_loadu_si256(from);
}

DW_AVX2_INLINE void dw_avx2_store(void *to, __m256i words)
{
    _mm256_storeu_si256(to, words);
}

/* Of exponents from -126 to 127. */
DW_AVX2_INLINE __m256 dw_avx2_power_of_two(__m256i exponent)
{
    const __m256i biased = _mm256_add_epi32(exponent, dw_avx2_all(DW_F32_BIAS));
    return _mm256_castsi256_ps(_mm256_slli_epi32(biased, DW_F32_FRACTION_BITS));
}

/* The floats' exponents, but no less than `least` unless they are zeros. */
DW_AVX2_INLINE __m256i dw_avx2_exponent(__m256 value, __m256i least)
{
    const __m256i unsigned_bits = _mm256_slli_epi32(_mm256_castps_si256(value), 1);
    const __m256i biased = _mm256_srli_epi32(unsigned_bits, DW_F32_FRACTION_BITS + 1);
    const __m256i exponent =
        _mm256_max_epi32(_mm256_sub_epi32(biased, dw_avx2_all(DW_F32_BIAS)), least);
    const __m256i is_zero = _mm256_cmpeq_epi32(unsigned_bits, _mm256_setzero_si256());
    return _mm256_add_epi32(exponent,
                            _mm256_and_si256(is_zero, dw_avx2_all(DW_AVX2_ZERO_EXPONENT)));
}

DW_AVX2 void dw_avx2_decode(const dw_product_rules *rules, dw_panel *panel);
DW_AVX2 dw_tile_outputs dw_avx2_compute(const dw_tile *tile);

/* Needs the default floating-point environment. */
DW_AVX2 void dw_avx2_add(const dw_float_format *format, uint32_t *sums, const uint32_t *addends,
                         uint32_t count);

#endif

#include "mma_inputs.h"

#include "mma_integers.h"

typedef struct number_format {
    uint32_t bits, fraction_bits;
    int32_t bias;
    uint32_t max_finite;
} number_format;

enum { F32_BIAS = 127, F64_BIAS = 1023, TF32_IGNORED_BITS = 13 };

static const number_format formats[] = {
    [DW_ELEMENT_F16] = {16, 10, 15, 0x7BFF},
    [DW_ELEMENT_BF16] = {16, 7, F32_BIAS, 0x7F7F},
    [DW_ELEMENT_TF32] = {32 - TF32_IGNORED_BITS, 10, F32_BIAS, 0x3FBFF},
    [DW_ELEMENT_E4M3] = {8, 3, 7, 0x7E},
    [DW_ELEMENT_E5M2] = {8, 2, 15, 0x7B},
    [DW_ELEMENT_F32] = {32, 23, F32_BIAS, 0x7F7FFFFF},
    [DW_ELEMENT_F64] = {32, 20, F64_BIAS, 0x7FEFFFFF}, /* its high word */
};

typedef struct problem {
    case_context *test;
    const number_format *a_format, *b_format, *c_format;
    uint32_t m, n, k;
    int32_t depth; /* moves all of the tiny numbers down together */
    uint32_t *a, *b, *c;
} problem;

/* ---- Numbers ---- */

static uint32_t sign_bit(const number_format *format)
{
    return 1U << (format->bits - 1);
}

static uint32_t fraction_mask(const number_format *format)
{
    return (1U << format->fraction_bits) - 1;
}

/* Below the format's range the fraction makes a subnormal number; above it, the largest one. */
static uint32_t encode(const number_format *format, int32_t exponent, uint32_t sign_and_fraction)
{
    const int32_t biased = exponent + format->bias;
    const uint64_t magnitude = (uint64_t)(biased > 0 ? biased : 0) << format->fraction_bits |
                               (sign_and_fraction & fraction_mask(format));
    return (sign_and_fraction & sign_bit(format)) |
           (magnitude < format->max_finite ? (uint32_t)magnitude : format->max_finite);
}

/* value * 2^-point, cut to the format's precision. */
static uint32_t from_fixed(const number_format *format, int64_t value, int32_t point)
{
    if (value == 0) {
        return 0;
    }
    const uint64_t magnitude = (uint64_t)(value < 0 ? -value : value);
    const int32_t zeros = __builtin_clzll(magnitude);
    const uint32_t top = (uint32_t)(magnitude << zeros >> (63 - format->fraction_bits));
    return encode(format, 63 - zeros - point, top) | (value < 0 ? sign_bit(format) : 0);
}

/* A number from 1/16 up to 16 as a multiple of 2^-16. */
static int64_t to_fixed(const number_format *format, uint32_t bits)
{
    const int32_t exponent = (int32_t)((bits & ~sign_bit(format)) >> format->fraction_bits);
    const int64_t significand = (bits & fraction_mask(format)) | 1U << format->fraction_bits;
    const int32_t shift = exponent - format->bias - (int32_t)format->fraction_bits + 16;
    return (bits & sign_bit(format) ? -1 : 1) *
           (shift < 0 ? significand >> -shift : significand << shift);
}

static uint32_t below(const problem *mma, uint32_t limit)
{
    return (uint32_t)((uint64_t)case_random(mma->test) * limit >> 32);
}

static int32_t between(const problem *mma, int32_t low, int32_t high)
{
    return low + (int32_t)below(mma, (uint32_t)(high - low + 1));
}

static uint32_t with_exponent(const problem *mma, const number_format *format, int32_t low,
                              int32_t high)
{
    const int32_t exponent = between(mma, low, high);
    return encode(format, exponent, case_random(mma->test));
}

/* ---- Ways to draw one element ---- */

typedef uint32_t draw(const problem *mma, const number_format *format);

static uint32_t any_bits(const problem *mma, const number_format *format)
{
    return case_random(mma->test) >> (32 - format->bits);
}

static uint32_t zero(const problem *mma, const number_format *format)
{
    return case_random(mma->test) & sign_bit(format);
}

/* Twelve uniform numbers add up to nearly normal(6,1). */
static uint32_t normal(const problem *mma, const number_format *format)
{
    int64_t sum = 0;
    for (uint32_t i = 0; i < 12; i++) {
        sum += case_random(mma->test);
    }
    return from_fixed(format, sum - (INT64_C(6) << 32), 32);
}

static uint32_t near_one(const problem *mma, const number_format *format)
{
    return with_exponent(mma, format, -4, 3);
}

static uint32_t wide(const problem *mma, const number_format *format)
{
    const int32_t reach = format->bias < 30 ? format->bias : 30;
    return with_exponent(mma, format, -reach, reach);
}

/* Zero, a subnormal number of any length, or one of the least normal ones. */
static uint32_t least(const problem *mma, const number_format *format)
{
    const uint32_t sign = zero(mma, format);
    const uint32_t length = below(mma, format->fraction_bits + 3);
    return sign | below(mma, 1U << length);
}

static uint32_t zero_or_least(const problem *mma, const number_format *format)
{
    return below(mma, 4) == 0 ? least(mma, format) : zero(mma, format);
}

static uint32_t often_subnormal(const problem *mma, const number_format *format)
{
    return below(mma, 4) == 0 ? near_one(mma, format) : least(mma, format);
}

/* Two of these multiply to around the accumulator's subnormal range, if the format reaches so far.
 */
static uint32_t tiny(const problem *mma, const number_format *format)
{
    if (format->bias == F64_BIAS) {
        return with_exponent(mma, format, -518 - 2 * mma->depth, -511 - 2 * mma->depth);
    }
    if (format->bias != F32_BIAS) {
        return least(mma, format);
    }
    return with_exponent(mma, format, -70 - mma->depth, -63 - mma->depth);
}

static uint32_t mostly_zero(const problem *mma, const number_format *format)
{
    return below(mma, 8) == 0 ? wide(mma, format) : zero(mma, format);
}

static uint32_t largest(const problem *mma, const number_format *format)
{
    const uint32_t sign = zero(mma, format);
    const uint32_t length = below(mma, format->fraction_bits + 2);
    return sign | (format->max_finite - below(mma, 1U << length));
}

/* Products of these add up to around the accumulator's largest value, if the format reaches so far.
 */
static uint32_t huge(const problem *mma, const number_format *format)
{
    const int32_t root = (format->bias + 1) / 2;
    return format->bias >= F32_BIAS ? with_exponent(mma, format, root - 14, root)
                                    : largest(mma, format);
}

static uint32_t dominant(const problem *mma, const number_format *format)
{
    return with_exponent(mma, format, 8, format->bias < 30 ? format->bias : 30);
}

static uint32_t negligible(const problem *mma, const number_format *format)
{
    return with_exponent(mma, format, -32, -8);
}

/* The value after the largest is the infinity, or e4m3's NaN. */
static uint32_t rarely_special(const problem *mma, const number_format *format)
{
    const uint32_t sign = zero(mma, format);
    const uint32_t pick = below(mma, 128);
    if (pick == 0) {
        return any_bits(mma, format) | (format->max_finite + 1);
    }
    if (pick < 4) {
        return sign | (format->max_finite + 1);
    }
    return pick < 16 ? sign : near_one(mma, format);
}

static uint32_t almost_two(const problem *mma, const number_format *format)
{
    return encode(format, 0, fraction_mask(format) - (below(mma, 8) == 0));
}

static uint32_t sparse_power_of_two(const problem *mma, const number_format *format)
{
    const uint32_t sign = zero(mma, format);
    return below(mma, 3) == 0 ? encode(format, between(mma, -2, 1), sign) : sign;
}

/* Its last place lies among the products of the powers of two above. */
static uint32_t coarse(const problem *mma, const number_format *format)
{
    const int32_t places = (int32_t)format->fraction_bits + (format->bias == F64_BIAS ? 32 : 0);
    return with_exponent(mma, format, places - 3, places + 4);
}

static uint32_t mixed(const problem *mma, const number_format *format)
{
    static draw *const draws[] = {normal, wide,       least,          tiny,
                                  zero,   almost_two, rarely_special, sparse_power_of_two};
    return draws[below(mma, sizeof draws / sizeof *draws)](mma, format);
}

/* ---- Ways to relate the elements ---- */

/* Pairs of products cancel, but for a last place here and there. */
static void cancel_products(const problem *mma)
{
    const uint32_t distance = mma->k >> between(mma, 1, __builtin_ctz(mma->k));
    for (uint32_t k = 0; k < mma->k; k++) {
        if (k & distance) {
            continue;
        }
        for (uint32_t at = k; at < mma->m * mma->k; at += mma->k) {
            const uint32_t nudge = below(mma, 16) == 0;
            mma->a[at + distance] = mma->a[at] ^ sign_bit(mma->a_format) ^ nudge;
        }
        for (uint32_t at = k; at < mma->n * mma->k; at += mma->k) {
            mma->b[at + distance] = mma->b[at];
        }
    }
}

/* C is minus the sum of the products, but for its last two bits. */
static void cancel_with_c(const problem *mma)
{
    for (uint32_t cell = 0; cell < mma->m * mma->n; cell++) {
        const uint32_t *row = &mma->a[(size_t)(cell / mma->n) * mma->k];
        const uint32_t *column = &mma->b[(size_t)(cell % mma->n) * mma->k];
        int64_t sum = 0;
        for (uint32_t k = 0; k < mma->k; k++) {
            sum += to_fixed(mma->a_format, row[k]) * to_fixed(mma->b_format, column[k]);
        }
        mma->c[cell] = from_fixed(mma->c_format, -sum, 32) ^ below(mma, 4);
    }
}

/* In the first row and column every term is -0. */
static void add_negative_zeros(const problem *mma)
{
    for (uint32_t k = 0; k < mma->k; k++) {
        mma->a[k] = sign_bit(mma->a_format);
        mma->b[k] = 0;
    }
    mma->c[0] = sign_bit(mma->c_format);
}

static void pair_zero_with_large(const problem *mma)
{
    for (uint32_t pair = 0; pair < (mma->k < 16 ? mma->k / 4 : 4); pair++) {
        const uint32_t k = below(mma, mma->k);
        const bool a_is_zero = below(mma, 2);
        for (uint32_t at = k; at < mma->m * mma->k; at += mma->k) {
            mma->a[at] = (a_is_zero ? zero : largest)(mma, mma->a_format);
        }
        for (uint32_t at = k; at < mma->n * mma->k; at += mma->k) {
            mma->b[at] = (a_is_zero ? largest : zero)(mma, mma->b_format);
        }
    }
}

/* Makes the largest sums negative too. */
static void negate_odd_rows(const problem *mma)
{
    for (uint32_t row = 1; row < mma->m; row += 2) {
        for (uint32_t k = 0; k < mma->k; k++) {
            mma->a[row * mma->k + k] ^= sign_bit(mma->a_format);
        }
        for (uint32_t column = 0; column < mma->n; column++) {
            mma->c[row * mma->n + column] ^= sign_bit(mma->c_format);
        }
    }
}

/* ---- Families ---- */

typedef struct input_family {
    draw *factor, *addend;
    void (*relate)(const problem *mma);
} input_family;

static const input_family families[MMA_FAMILIES] = {
    {any_bits, any_bits, NULL},
    {normal, normal, NULL},
    {wide, wide, NULL},
    {wide, negligible, cancel_products},
    {near_one, zero, cancel_with_c},
    {often_subnormal, least, NULL},
    {tiny, zero_or_least, NULL},
    {mostly_zero, zero_or_least, add_negative_zeros},
    {near_one, negligible, pair_zero_with_large},
    {huge, largest, NULL},
    {near_one, dominant, NULL},
    {near_one, negligible, NULL},
    {rarely_special, rarely_special, NULL},
    {almost_two, almost_two, negate_odd_rows},
    {sparse_power_of_two, coarse, NULL},
    {mixed, mixed, NULL},
};

static void fill(const problem *mma, uint32_t *elements, uint32_t count, draw *element,
                 const number_format *format)
{
    for (uint32_t i = 0; i < count; i++) {
        elements[i] = element(mma, format);
    }
}

/* Half of the numbers get something in the low bits that the GPU ignores. */
static void widen_tf32(const problem *mma, uint32_t *elements, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t ignored = below(mma, 2) ? below(mma, 1U << TF32_IGNORED_BITS) : 0;
        elements[i] = elements[i] << TF32_IGNORED_BITS | ignored;
    }
}

/* Puts a low word before each high one. It follows from the high word, so that equal magnitudes
 * stay equal; a zero, an infinity or a power of two mostly stays one. */
static void widen_f64(const problem *mma, uint32_t *elements, size_t count, uint32_t multiplier)
{
    for (size_t i = count; i-- > 0;) {
        const uint32_t high = elements[i];
        const uint32_t fraction = high & fraction_mask(mma->c_format);
        uint32_t low =
            fraction == fraction_mask(mma->c_format) ? UINT32_MAX : fraction * multiplier;
        if (fraction == 0 && below(mma, 16) == 0) {
            low = case_random(mma->test) >> below(mma, 32);
        }
        elements[2 * i] = low;
        elements[2 * i + 1] = high;
    }
}

static void draw_floats(case_context *test, const mma_matrices *to, const input_family *family)
{
    problem mma = {test,
                   &formats[to->a_type],
                   &formats[to->b_type],
                   &formats[to->c_type],
                   to->m,
                   to->n,
                   to->k,
                   0,
                   to->a,
                   to->b,
                   to->c};
    mma.depth = between(&mma, 0, 15);
    for (size_t row = 0; row < mma.m; row++) {
        fill(&mma, &mma.a[row * mma.k], mma.k, family->factor, mma.a_format);
        fill(&mma, &mma.c[row * mma.n], mma.n, family->addend, mma.c_format);
    }
    fill(&mma, mma.b, mma.n * mma.k, family->factor, mma.b_format);
    if (family->relate != NULL) {
        family->relate(&mma);
    }
    if (to->a_type == DW_ELEMENT_TF32) {
        widen_tf32(&mma, mma.a, mma.m * mma.k);
        widen_tf32(&mma, mma.b, mma.n * mma.k);
    } else if (to->a_type == DW_ELEMENT_F64) {
        const uint32_t multiplier = case_random(test);
        widen_f64(&mma, mma.a, (size_t)mma.m * mma.k, multiplier);
        widen_f64(&mma, mma.b, (size_t)mma.n * mma.k, multiplier);
        widen_f64(&mma, mma.c, (size_t)mma.m * mma.n, multiplier);
    }
}

void mma_draw(case_context *test, const mma_matrices *matrices, uint32_t family)
{
    if (matrices->c_type == DW_ELEMENT_S32) {
        mma_draw_integers(test, matrices, family % MMA_FAMILIES);
    } else {
        draw_floats(test, matrices, &families[family % MMA_FAMILIES]);
    }
}

uint32_t mma_element_bits(dw_element type)
{
    return DW_ELEMENT_BITS(type);
}

uint32_t mma_packed(dw_element type, const uint32_t *elements, uint32_t index)
{
    const uint32_t bits = mma_element_bits(type);
    const uint32_t per_word = bits < 32 ? 32 / bits : 1;
    uint32_t word = 0;
    for (uint32_t i = 0; i < per_word; i++) {
        word |= elements[index * per_word + i] << (i * bits);
    }
    return word;
}

#include "mma_inputs.h"

enum { ROWS = 16, COLUMNS = 8, MAX_K = 32, FAMILIES = 16 };

typedef struct number_format {
    uint32_t bits, fraction_bits;
    int32_t bias;
    uint32_t max_finite;
} number_format;

static const number_format f32 = {32, 23, 127, 0x7F7FFFFF};
static const number_format input_formats[] = {
    [MMA_F16] = {16, 10, 15, 0x7BFF},
    [MMA_BF16] = {16, 7, 127, 0x7F7F},
    [MMA_E4M3] = {8, 3, 7, 0x7E},
};

/* One warp's matrices, as bits. B is kept transposed. */
typedef struct problem {
    case_context *test;
    const number_format *input;
    uint32_t k;
    int32_t depth; /* moves all of the warp's tiny numbers down together */
    uint32_t a[ROWS][MAX_K], b[COLUMNS][MAX_K], c[ROWS][COLUMNS];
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
    return (bits & sign_bit(format) ? -1 : 1) * (significand << shift);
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

/* Two of these multiply to around f32's subnormal range, if the format reaches so far. */
static uint32_t tiny(const problem *mma, const number_format *format)
{
    if (format->bias != f32.bias) {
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

/* Products of these add up to around f32's largest value, if the format reaches so far. */
static uint32_t huge(const problem *mma, const number_format *format)
{
    return format->bias == f32.bias ? with_exponent(mma, format, 50, 64) : largest(mma, format);
}

static uint32_t dominant(const problem *mma, const number_format *format)
{
    return with_exponent(mma, format, 8, 30);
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
    return with_exponent(mma, format, 20, 27);
}

static uint32_t mixed(const problem *mma, const number_format *format)
{
    static draw *const draws[] = {normal, wide,       least,          tiny,
                                  zero,   almost_two, rarely_special, sparse_power_of_two};
    return draws[below(mma, sizeof draws / sizeof *draws)](mma, format);
}

/* ---- Ways to relate the elements ---- */

/* Pairs of products cancel, but for a last place here and there. */
static void cancel_products(problem *mma)
{
    const uint32_t distance = mma->k >> between(mma, 1, __builtin_ctz(mma->k));
    for (uint32_t k = 0; k < mma->k; k++) {
        if (k & distance) {
            continue;
        }
        for (uint32_t row = 0; row < ROWS; row++) {
            const uint32_t nudge = below(mma, 16) == 0;
            mma->a[row][k + distance] = mma->a[row][k] ^ sign_bit(mma->input) ^ nudge;
        }
        for (uint32_t column = 0; column < COLUMNS; column++) {
            mma->b[column][k + distance] = mma->b[column][k];
        }
    }
}

/* C is minus the sum of the products, but for its last two bits. */
static void cancel_with_c(problem *mma)
{
    for (uint32_t cell = 0; cell < ROWS * COLUMNS; cell++) {
        const uint32_t row = cell / COLUMNS;
        const uint32_t column = cell % COLUMNS;
        int64_t sum = 0;
        for (uint32_t k = 0; k < mma->k; k++) {
            sum += to_fixed(mma->input, mma->a[row][k]) * to_fixed(mma->input, mma->b[column][k]);
        }
        mma->c[row][column] = from_fixed(&f32, -sum, 32) ^ below(mma, 4);
    }
}

/* In the first row and column every term is -0. */
static void add_negative_zeros(problem *mma)
{
    for (uint32_t k = 0; k < mma->k; k++) {
        mma->a[0][k] = sign_bit(mma->input);
        mma->b[0][k] = 0;
    }
    mma->c[0][0] = sign_bit(&f32);
}

static void pair_zero_with_large(problem *mma)
{
    for (uint32_t pair = 0; pair < 4; pair++) {
        const uint32_t k = below(mma, mma->k);
        const bool a_is_zero = below(mma, 2);
        for (uint32_t row = 0; row < ROWS; row++) {
            mma->a[row][k] = (a_is_zero ? zero : largest)(mma, mma->input);
        }
        for (uint32_t column = 0; column < COLUMNS; column++) {
            mma->b[column][k] = (a_is_zero ? largest : zero)(mma, mma->input);
        }
    }
}

/* Makes the largest sums negative too. */
static void negate_odd_rows(problem *mma)
{
    for (uint32_t row = 1; row < ROWS; row += 2) {
        for (uint32_t k = 0; k < mma->k; k++) {
            mma->a[row][k] ^= sign_bit(mma->input);
        }
        for (uint32_t column = 0; column < COLUMNS; column++) {
            mma->c[row][column] ^= sign_bit(&f32);
        }
    }
}

/* ---- Families ---- */

typedef struct input_family {
    draw *factor, *addend;
    void (*relate)(problem *mma);
} input_family;

static const input_family families[FAMILIES] = {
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

static void draw_problem(problem *mma, const input_family *family)
{
    mma->depth = between(mma, 0, 15);
    for (uint32_t row = 0; row < ROWS; row++) {
        fill(mma, mma->a[row], mma->k, family->factor, mma->input);
        fill(mma, mma->c[row], COLUMNS, family->addend, &f32);
    }
    for (uint32_t column = 0; column < COLUMNS; column++) {
        fill(mma, mma->b[column], mma->k, family->factor, mma->input);
    }
    if (family->relate != NULL) {
        family->relate(mma);
    }
}

/* The 32 bits number `index` of a row of A or a column of B. */
static uint32_t packed(const problem *mma, const uint32_t *elements, uint32_t index)
{
    const uint32_t per_word = 32 / mma->input->bits;
    uint32_t word = 0;
    for (uint32_t i = 0; i < per_word; i++) {
        word |= elements[index * per_word + i] << (i * mma->input->bits);
    }
    return word;
}

/* Writes a lane's registers, and returns their end. */
static uint32_t *write_lane(const problem *mma, uint32_t a_registers, uint32_t lane, uint32_t *to)
{
    const uint32_t g = lane / 4;
    const uint32_t t = lane % 4;
    for (uint32_t r = 0; r < a_registers; r++) {
        *to++ = packed(mma, mma->a[g + r % 2 * 8], t + r / 2 * 4);
    }
    for (uint32_t r = 0; r < a_registers / 2; r++) {
        *to++ = packed(mma, mma->b[g], t + r * 4);
    }
    for (uint32_t i = 0; i < 4; i++) {
        *to++ = mma->c[g + i / 2 * 8][t * 2 + i % 2];
    }
    return to;
}

const uint32_t *mma_inputs(case_context *test, mma_type type, uint32_t a_registers, uint32_t warps)
{
    problem mma = {.test = test, .input = &input_formats[type]};
    mma.k = a_registers * DW_WARP_SIZE * (32 / mma.input->bits) / ROWS;
    uint32_t *inputs =
        case_words(test, (size_t)warps * DW_WARP_SIZE * mma_input_words(a_registers));
    uint32_t *next = inputs;
    for (uint32_t warp = 0; warp < warps; warp++) {
        draw_problem(&mma, &families[warp % FAMILIES]);
        for (uint32_t lane = 0; lane < DW_WARP_SIZE; lane++) {
            next = write_lane(&mma, a_registers, lane, next);
        }
    }
    return inputs;
}

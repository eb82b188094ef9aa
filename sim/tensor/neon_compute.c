/* A tile's sums, a quarter of four rows by four columns at a time.
 *
 * As with AVX2, products are exact in f32, and are scaled and cut by a conversion to integers. But
 * here the conversion to f16 can round only as FPCR says. So FPCR is left rounding to nearest, and
 * a sum is truncated to 24 bits while it is still an integer. */
#include "tensor/vector.h"

#ifdef __aarch64__

#include "tensor/neon.h"

enum { ROWS = 4 };
#define FOR_EACH_ROW(row) _Pragma("GCC unroll 4") for (size_t row = 0; (row) < ROWS; (row)++)

/* Outside these, a term that survives the cut, or the result, might not be a normal f32. */
enum { LEAST_LEADING = -101, GREATEST_LEADING = 119 };

typedef struct quarter {
    const dw_tile *tile;
    size_t top, left;
} quarter;

typedef struct row_state {
    float32x4_t addend;
    float32x4_t scale; /* makes the last kept place 1 */
    float32x4_t unit;  /* that place */
    uint32x4_t declined;
} row_state;

static inline uint32_t *outputs_of(quarter at, size_t row)
{
    return &at.tile->accumulators[(at.top + row) * at.tile->stride + at.left];
}

static inline float32x4_t widened(uint32x4_t words, bool is_f16)
{
    return is_f16 ? vcvt_f32_f16(vreinterpret_f16_u16(vmovn_u32(words)))
                  : vreinterpretq_f32_u32(words);
}

static inline uint32x4_t narrowed(float32x4_t value, bool is_f16)
{
    return is_f16 ? vmovl_u16(vreinterpret_u16_f16(vcvt_f16_f32(value)))
                  : vreinterpretq_u32_f32(value);
}

static inline void find_largest_products(quarter at, int32x4_t *exponents)
{
    int16x8_t pairs[ROWS];
    FOR_EACH_ROW(row)
    {
        pairs[row] = vdupq_n_s16(INT16_MIN);
    }
    for (size_t pair = at.tile->first / 2; pair < at.tile->end / 2; pair++) {
        const uint32_t *a = &at.tile->a->exponent_pairs[pair][at.top];
        const int16x8_t b =
            vreinterpretq_s16_u32(vld1q_u32(&at.tile->b->exponent_pairs[pair][at.left]));
        FOR_EACH_ROW(row)
        {
            pairs[row] =
                vmaxq_s16(pairs[row], vaddq_s16(vreinterpretq_s16_u32(vdupq_n_u32(a[row])), b));
        }
    }
    FOR_EACH_ROW(row)
    {
        exponents[row] = vmovl_s16(vget_low_s16(vpmaxq_s16(pairs[row], pairs[row])));
    }
}

static inline row_state start_row(const dw_dot_rules *rules, int32x4_t largest_product,
                                  float32x4_t addend)
{
    const int32x4_t largest =
        vmaxq_s32(largest_product, dw_neon_exponent(addend, rules->accumulator->min_exponent));
    const uint32x4_t too_large = vcgtq_s32(largest, vdupq_n_s32(GREATEST_LEADING));
    const uint32x4_t too_small = vcltq_s32(largest, vdupq_n_s32(LEAST_LEADING));
    const uint32x4_t has_terms = vcgtq_s32(largest, vdupq_n_s32(DW_NEON_ZERO_EXPONENT / 2));
    const int32x4_t floor =
        vmaxq_s32(vdupq_n_s32(rules->exponent_floor), vdupq_n_s32(LEAST_LEADING));
    const int32x4_t last_place =
        vsubq_s32(vmaxq_s32(largest, floor), vdupq_n_s32((int32_t)rules->kept_bits));
    return (row_state){addend, dw_neon_power_of_two(vnegq_s32(last_place)),
                       dw_neon_power_of_two(last_place),
                       vorrq_u32(too_large, vandq_u32(too_small, has_terms))};
}

static inline int32x4_t cut(float32x4_t term, const row_state *row)
{
    return vcvtq_s32_f32(vmulq_f32(term, row->scale));
}

/* Signed vectors must not overflow in C, and the lanes that are declined may. */
static inline int32x4_t wrapping_sum(int32x4_t x, int32x4_t y)
{
    return vreinterpretq_s32_u32(vaddq_u32(vreinterpretq_u32_s32(x), vreinterpretq_u32_s32(y)));
}

static inline void add_products(quarter at, const row_state *rows, int32x4_t *sums)
{
    FOR_EACH_ROW(row)
    {
        sums[row] = vdupq_n_s32(0);
    }
    for (size_t k = at.tile->first; k < at.tile->end; k++) {
        const float *a = &at.tile->a->values[k][at.top];
        const float32x4_t b = vld1q_f32(&at.tile->b->values[k][at.left]);
        FOR_EACH_ROW(row)
        {
            sums[row] = wrapping_sum(sums[row], cut(vmulq_n_f32(b, a[row]), &rows[row]));
        }
    }
}

/* The bits of sum * unit. On the way to f16 a sticky bit keeps the truncation from showing. */
static inline uint32x4_t rounded(int32x4_t sum, float32x4_t unit, bool is_f16)
{
    const uint32x4_t magnitude = vreinterpretq_u32_s32(vabdq_s32(sum, vdupq_n_s32(0)));
    const int32x4_t down = vnegq_s32(vreinterpretq_s32_u32(vclzq_u32(magnitude)));
    const uint32x4_t excess = vshlq_u32(vdupq_n_u32(0xFF), down);
    uint32x4_t bits =
        vreinterpretq_u32_f32(vmulq_f32(vcvtq_f32_u32(vbicq_u32(magnitude, excess)), unit));
    if (is_f16) {
        const uint32x4_t sticky = vshrq_n_u32(vtstq_u32(magnitude, excess), 31);
        bits = narrowed(vreinterpretq_f32_u32(vorrq_u32(bits, sticky)), true);
    }
    const uint32x4_t is_negative = vandq_u32(vcltzq_s32(sum), vtstq_u32(bits, bits));
    return vbslq_u32(vdupq_n_u32(UINT32_C(1) << (is_f16 ? 15 : 31)), is_negative, bits);
}

/* Returns the declined outputs, counted from the quarter's corner. */
static dw_tile_outputs fuse(quarter at, const dw_dot_rules *rules)
{
    const bool is_f16 = rules->accumulator == &dw_format_f16;
    const uint32x4_t result_bits = vdupq_n_u32(UINT32_MAX << rules->cleared_bits);
    const uint32x4_t column_bits = {1, 2, 4, 8};
    int32x4_t largest[ROWS];
    int32x4_t products[ROWS];
    row_state rows[ROWS];
    find_largest_products(at, largest);
    FOR_EACH_ROW(row)
    {
        rows[row] = start_row(rules, largest[row], widened(vld1q_u32(outputs_of(at, row)), is_f16));
    }
    add_products(at, rows, products);
    dw_tile_outputs left = 0;
    FOR_EACH_ROW(row)
    {
        uint32_t *out = outputs_of(at, row);
        const int32x4_t addend = cut(rows[row].addend, &rows[row]);
        const int32x4_t sum = wrapping_sum(products[row], addend);
        const uint32x4_t fits = vceqq_s32(sum, vqaddq_s32(products[row], addend));
        const uint32x4_t declined = vornq_u32(rows[row].declined, fits);
        const uint32x4_t result = vandq_u32(rounded(sum, rows[row].unit, is_f16), result_bits);
        vst1q_u32(out, vbslq_u32(declined, vld1q_u32(out), result));
        left |= (dw_tile_outputs)vaddvq_u32(vandq_u32(declined, column_bits))
                << row * DW_PANEL_LINES;
    }
    return left;
}

static void add_integer_row(quarter at, size_t row)
{
    int32x4_t low = vdupq_n_s32(0);
    int32x4_t high = low;
    for (size_t pair = at.tile->first / 2; pair < at.tile->end / 2; pair++) {
        const int16x8_t a =
            vreinterpretq_s16_u32(vdupq_n_u32(at.tile->a->integer_pairs[pair][at.top + row]));
        const int16x8_t b =
            vreinterpretq_s16_u32(vld1q_u32(&at.tile->b->integer_pairs[pair][at.left]));
        low = vmlal_s16(low, vget_low_s16(a), vget_low_s16(b));
        high = vmlal_high_s16(high, a, b);
    }
    const int32x4_t products = vpaddq_s32(low, high);
    const int32x4_t c = vreinterpretq_s32_u32(vld1q_u32(outputs_of(at, row)));
    const bool saturates = at.tile->rules->kind == DW_SUM_SATURATING;
    vst1q_u32(outputs_of(at, row), vreinterpretq_u32_s32(saturates ? vqaddq_s32(c, products)
                                                                   : wrapping_sum(c, products)));
}

static dw_tile_outputs compute(const dw_tile *tile)
{
    const dw_tile own = *tile; /* which no store to an accumulator can change */
    dw_tile_outputs left = 0;
    for (size_t i = 0; i < 4; i++) {
        const quarter at = {&own, i / 2 * ROWS, i % 2 * DW_NEON_LANES};
        if (own.rules->kind == DW_SUM_FUSED) {
            left |= fuse(at, own.rules->dot) << (at.top * DW_PANEL_LINES + at.left);
            continue;
        }
        for (size_t row = 0; row < ROWS; row++) {
            add_integer_row(at, row);
        }
    }
    return left;
}

/* An environment is FPCR above FPSR. With FPCR at zero, nothing traps and nothing is flushed. */
static uint64_t enter(void)
{
    uint64_t control = 0;
    uint64_t status = 0;
    __asm__ volatile("mrs %0, fpcr; mrs %1, fpsr" : "=r"(control), "=r"(status) : : "memory");
    if (control != 0) {
        __asm__ volatile("msr fpcr, xzr" : : : "memory");
    }
    return control << 32 | status;
}

static void leave(uint64_t environment)
{
    if (environment >> 32 != 0) {
        __asm__ volatile("msr fpcr, %0" : : "r"(environment >> 32) : "memory");
    }
    __asm__ volatile("msr fpsr, %0" : : "r"(environment & UINT32_MAX) : "memory");
}

static void add(const dw_float_format *format, uint32_t *sums, const uint32_t *addends,
                uint32_t count)
{
    const uint64_t environment = enter();
    const bool is_f16 = format == &dw_format_f16;
    const uint32x4_t nan = vdupq_n_u32(dw_canonical_nan(format));
    for (size_t i = 0; i < count; i += DW_NEON_LANES) {
        const float32x4_t sum = vaddq_f32(widened(vld1q_u32(&sums[i]), is_f16),
                                          widened(vld1q_u32(&addends[i]), is_f16));
        vst1q_u32(&sums[i], vbslq_u32(vceqq_f32(sum, sum), narrowed(sum, is_f16), nan));
    }
    leave(environment);
}

const dw_vector_path dw_neon_path = {.name = "NEON",
                                     .decode = dw_neon_decode,
                                     .enter = enter,
                                     .leave = leave,
                                     .compute = compute,
                                     .add = add};

#endif

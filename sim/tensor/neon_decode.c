/* Decodes four lines of a panel side by side. Each float operation here is exact and meets only
 * normal numbers, so FPCR does not matter and FPSR does not change. That rules out the processor's
 * own conversion from f16, which obeys FPCR.AHP. */
#include "tensor/vector.h"

#ifdef __aarch64__

#include "tensor/neon.h"

/* words[i] becomes word i of four lines. */
static void transpose(const dw_line *lines, uint32x4_t words[DW_LINE_WORDS])
{
    for (size_t first = 0; first < DW_LINE_WORDS; first += DW_NEON_LANES) {
        const uint32x4x2_t even =
            vzipq_u32(vld1q_u32(&lines[0].words[first]), vld1q_u32(&lines[2].words[first]));
        const uint32x4x2_t odd =
            vzipq_u32(vld1q_u32(&lines[1].words[first]), vld1q_u32(&lines[3].words[first]));
        for (size_t half = 0; half < 2; half++) {
            words[first + 2 * half] = vzip1q_u32(even.val[half], odd.val[half]);
            words[first + 2 * half + 1] = vzip2q_u32(even.val[half], odd.val[half]);
        }
    }
}

static uint32x4_t shifted_left(uint32x4_t words, uint32_t places)
{
    return vshlq_u32(words, vdupq_n_s32((int32_t)places));
}

static uint32x4_t shifted_right(uint32x4_t words, uint32_t places)
{
    return vshlq_u32(words, vdupq_n_s32(-(int32_t)places));
}

/* Element k of each line, above junk. */
static uint32x4_t element_on_top(const uint32x4_t *words, uint32_t bits, uint32_t k)
{
    return shifted_left(words[k * bits / 32], 32 - bits - k * bits % 32);
}

static void store_pairs(uint32_t *pairs, const int32x4_t halves[2])
{
    vst1q_u32(pairs, vreinterpretq_u32_s32(vsliq_n_s32(halves[0], halves[1], 16)));
}

static float32x4_t value_of(const dw_float_format *format, uint32x4_t magnitude)
{
    if (format->min_exponent == 1 - DW_NEON_BIAS) {
        return vreinterpretq_f32_u32(shifted_left(magnitude, 32 - format->bits));
    }
    const uint32x4_t above_min =
        vqsubq_u32(shifted_right(magnitude, format->fraction_bits), vdupq_n_u32(1));
    const uint32x4_t significand =
        vsubq_u32(magnitude, shifted_left(above_min, format->fraction_bits));
    const int32x4_t last_place =
        vaddq_s32(vreinterpretq_s32_u32(above_min),
                  vdupq_n_s32(format->min_exponent - (int32_t)format->fraction_bits));
    return vmulq_f32(vcvtq_f32_u32(significand), dw_neon_power_of_two(last_place));
}

static void decode_floats(const dw_product_rules *rules, const uint32x4_t *words, dw_panel *panel,
                          size_t line)
{
    const uint32_t bits = dw_elements[panel->factor.type].bits;
    const dw_float_format format = *dw_elements[panel->factor.type].format;
    const int32_t least = rules->widens_to_f16 ? dw_format_f16.min_exponent : format.min_exponent;
    const uint32x4_t sign_bit = vdupq_n_u32(UINT32_C(1) << 31);
    const uint32x4_t negation = panel->factor.negate ? sign_bit : vdupq_n_u32(0);
    for (uint32_t k = 0; k < rules->k; k += 2) {
        int32x4_t exponents[2];
        for (uint32_t i = 0; i < 2; i++) {
            const uint32x4_t on_top = veorq_u32(element_on_top(words, bits, k + i), negation);
            const uint32x4_t magnitude =
                shifted_right(vbicq_u32(on_top, sign_bit), 32 - format.bits);
            const float32x4_t value = value_of(&format, magnitude);
            vst1q_f32(&panel->values[k + i][line],
                      vbslq_f32(sign_bit, vreinterpretq_f32_u32(on_top), value));
            exponents[i] =
                vbslq_s32(vcgtq_u32(magnitude, vdupq_n_u32(format.max_finite)),
                          vdupq_n_s32(DW_NEON_SPECIAL_EXPONENT), dw_neon_exponent(value, least));
        }
        store_pairs(&panel->exponent_pairs[k / 2][line], exponents);
    }
}

static void decode_integers(uint32_t length, const uint32x4_t *words, dw_panel *panel, size_t line)
{
    const dw_element_info type = dw_elements[panel->factor.type];
    const int32x4_t down = vdupq_n_s32((int32_t)type.bits - 32);
    for (uint32_t k = 0; k < length; k += 2) {
        int32x4_t values[2];
        for (uint32_t i = 0; i < 2; i++) {
            const uint32x4_t on_top = element_on_top(words, type.bits, k + i);
            values[i] = type.is_signed ? vshlq_s32(vreinterpretq_s32_u32(on_top), down)
                                       : vreinterpretq_s32_u32(vshlq_u32(on_top, down));
        }
        store_pairs(&panel->integer_pairs[k / 2][line], values);
    }
}

void dw_neon_decode(const dw_product_rules *rules, dw_panel *panel)
{
    for (size_t line = 0; line < DW_PANEL_LINES; line += DW_NEON_LANES) {
        uint32x4_t words[DW_LINE_WORDS];
        transpose(&panel->lines[line], words);
        if (dw_elements[panel->factor.type].format != NULL) {
            decode_floats(rules, words, panel, line);
        } else {
            decode_integers(rules->k, words, panel, line);
        }
    }
}

#endif

#include "layout_box.h"

#include "layout_probe.h"

#include <string.h>

/* Every type but b1 holds the numbers from 0 to 7 exactly. */
enum { DIGIT_BITS = 3, DIGITS = 1 << DIGIT_BITS };

typedef struct number_codes {
    uint64_t of[DIGITS];
} number_codes;

static number_codes codes_of(const char *type)
{
    static const struct {
        const char *type;
        uint32_t bias, fraction_bits;
    } floats[] = {{"f16", 15, 10}, {"bf16", 127, 7}, {"tf32", 127, 23}, {"f32", 127, 23},
                  {"e4m3", 7, 3},  {"e5m2", 15, 2},  {"f64", 1023, 52}};
    number_codes codes = {{0, 1, 2, 3, 4, 5, 6, 7}};
    for (size_t i = 0; i < CASE_LENGTH(floats); i++) {
        for (uint32_t n = 1; n < DIGITS && strcmp(type, floats[i].type) == 0; n++) {
            const uint32_t exponent = n / 2 == 0 ? 0 : n / 4 + 1;
            const uint64_t quarters = (floats[i].bias + exponent) * 4 + (n << (2 - exponent)) % 4;
            codes.of[n] = quarters << (floats[i].fraction_bits - 2);
        }
    }
    return codes;
}

static uint32_t threads_of(const black_box *box)
{
    return box->layouts[BOX_D]->lanes;
}

static uint32_t words_of(const black_box *box, box_operand operand)
{
    const dw_layout *layout = box->layouts[operand];
    const uint32_t bytes_of_a_word_each = 4 * DW_WARPGROUP_SIZE; /* only wgmma has tiles */
    return layout->lanes != 0 ? layout->elements * layout->element_bits / 32
                              : (layout->bytes + bytes_of_a_word_each - 1) / bytes_of_a_word_each;
}

uint32_t box_slots(const black_box *box, box_operand operand)
{
    return threads_of(box) * words_of(box, operand) * 32 / box->layouts[operand]->element_bits;
}

static uint32_t first_word(const black_box *box, box_operand operand)
{
    const bool has_tiles = box->layouts[BOX_D]->family == DW_LAYOUT_WGMMA;
    uint32_t word = has_tiles ? 2 * sizeof(probe_tile) / sizeof(uint32_t) : 0;
    for (box_operand before = BOX_A; before < operand; before++) {
        word += words_of(box, before);
    }
    return word;
}

static uint32_t digit_bits(const black_box *box, box_operand operand)
{
    return box->layouts[operand]->element_bits == 1 ? 1 : DIGIT_BITS;
}

/* Writes `ones` into one CTA's zeroed rows or, without them, digit `place` of the slots' numbers.
 */
static void fill(const black_box *box, box_operand operand, const uint32_t *ones, uint32_t place,
                 uint32_t *rows)
{
    const uint32_t bits = box->layouts[operand]->element_bits;
    const uint32_t thread_bits = words_of(box, operand) * 32;
    const uint32_t digit = digit_bits(box, operand);
    const uint32_t row_words = first_word(box, BOX_D);
    const number_codes codes = codes_of(box->layouts[operand]->type);
    uint32_t *row = rows + first_word(box, operand);
    for (uint32_t thread = 0, slot = 0; thread < threads_of(box); thread++, row += row_words) {
        for (uint32_t at = 0; at < thread_bits; at += bits, slot++) {
            const uint64_t code =
                codes.of[ones != NULL ? ones[slot] != 0
                                      : (slot + 1) >> place * digit & ~(~0U << digit)];
            row[at / 32] |= (uint32_t)code << at % 32;
            if (bits == 64) {
                row[at / 32 + 1] = (uint32_t)(code >> 32);
            }
        }
    }
}

static void describe_tiles(const black_box *box, uint32_t *rows, size_t count)
{
    for (box_operand operand = BOX_A; operand <= BOX_B && first_word(box, BOX_A) != 0; operand++) {
        const dw_layout *layout = box->layouts[operand];
        const probe_tile tile = {words_of(box, operand), layout->leading_bytes,
                                 layout->stride_bytes, layout->swizzle};
        const size_t row_words = first_word(box, BOX_D);
        for (size_t row = 0; row < count; row++) {
            memcpy((probe_tile *)&rows[row * row_words] + operand, &tile, sizeof tile);
        }
    }
}

static uint32_t *decode(const black_box *box, const uint32_t *outputs, size_t count)
{
    const dw_layout *d = box->layouts[BOX_D];
    const number_codes codes = codes_of(d->type);
    const bool is_integer = strcmp(d->type, "s32") == 0;
    const size_t bytes = d->element_bits / 8;
    uint32_t *values = case_words(box->test, count);
    for (size_t i = 0; i < count && outputs != NULL; i++) {
        uint64_t code = 0;
        memcpy(&code, (const uint8_t *)outputs + i * bytes, bytes);
        values[i] = is_integer ? (uint32_t)code : 0;
        while (!is_integer && values[i] < DIGITS && codes.of[values[i]] != code) {
            values[i]++;
        }
    }
    return values;
}

/* A CTA for each of `places` digits. Operands that `given` lacks the bit of stay zero. */
static uint32_t *run(const black_box *box, box_operand asked, const uint32_t *ones, uint32_t places,
                     uint32_t given)
{
    const uint32_t threads = threads_of(box);
    case_launch launch =
        case_shape(box->kernel, places, threads, first_word(box, BOX_D), words_of(box, BOX_D));
    const size_t cta_words = (size_t)threads * launch.input_words;
    uint32_t *inputs = case_words(box->test, places * cta_words);
    describe_tiles(box, inputs, (size_t)places * threads);
    for (uint32_t place = 0; place < places; place++) {
        for (box_operand operand = BOX_A; operand < BOX_D; operand++) {
            if (given >> operand & 1) {
                fill(box, operand, operand == asked ? NULL : ones, place,
                     &inputs[place * cta_words]);
            }
        }
    }
    launch.inputs = inputs;
    launch.variant = box->variant;
    const case_table table = case_compute_ptx(box->test, box->layouts[BOX_D]->form, NULL, &launch);
    return decode(box, table.outputs, (size_t)places * box_slots(box, BOX_D));
}

/* popc(a & b) is half of popc(a) + popc(b) - popc(a ^ b). */
static uint32_t *multiply(const black_box *box, box_operand asked, const uint32_t *ones,
                          uint32_t places)
{
    uint32_t *values = run(box, asked, ones, places, 1U << BOX_A | 1U << BOX_B);
    if (strstr(box->layouts[BOX_D]->spelling, ".xor") != NULL) {
        const uint32_t *of_a = run(box, asked, ones, places, 1U << BOX_A);
        const uint32_t *of_b = run(box, asked, ones, places, 1U << BOX_B);
        for (size_t i = 0; i < (size_t)places * box_slots(box, BOX_D); i++) {
            values[i] = (of_a[i] + of_b[i] - values[i]) / 2;
        }
    }
    return values;
}

const uint32_t *box_ask(const black_box *box, box_operand asked, const uint32_t *ones)
{
    const uint32_t digit = digit_bits(box, asked);
    const uint32_t outputs = box_slots(box, BOX_D);
    uint32_t places = 1;
    while (box_slots(box, asked) >> places * digit != 0) {
        places++;
    }
    const uint32_t *digits = asked == BOX_C ? run(box, asked, NULL, places, 1U << BOX_C)
                                            : multiply(box, asked, ones, places);
    uint32_t *numbers = case_words(box->test, outputs);
    for (uint32_t i = 0; i < places * outputs; i++) {
        numbers[i % outputs] |= digits[i] << i / outputs * digit;
        if (digits[i] >> digit != 0 || numbers[i % outputs] > box_slots(box, asked)) {
            case_fail(box->test, box->layouts[BOX_D]->form, "an output names no slot");
            numbers[i % outputs] = 0;
        }
    }
    return numbers;
}

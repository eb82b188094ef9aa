/* The layouts are written out again from the PTX ISA, so that nothing here rests on the emulator.
 */
#include "mma_fragments.h"

#include <string.h>

enum { COLUMNS = 8, MOST_ROWS = 16, MOST_K = 256, CTA_WARPS = 4 };

typedef struct form_row {
    const char *name, *layouts;
    uint32_t m, k;
    dw_element d, a, b, c;
} form_row;

#define ROW(name, m, k, layouts, d, a, b, c, modifier, sm)                                         \
    {#name,                                                                                        \
     #layouts,                                                                                     \
     m,                                                                                            \
     DW_MMA_##name == DW_MMA_M16N8K32_F32_E4M3_AS_TWO_K16 ? 2 * (k) : (k),                         \
     DW_ELEMENT_##d,                                                                               \
     DW_ELEMENT_##a,                                                                               \
     DW_ELEMENT_##b,                                                                               \
     DW_ELEMENT_##c},
static const form_row forms[] = {DW_MMA_FORMS(ROW)};

static uint32_t words_of(const form_row *form, uint32_t cells, dw_element type)
{
    return DW_MMA_WORDS(form->m, form->a, cells, type);
}

/* Copies register number `index` of a row of elements, and returns its end. */
static uint32_t *put_register(uint32_t *to, dw_element type, const uint32_t *row, uint32_t index)
{
    const uint32_t words = type == DW_ELEMENT_F64 ? 2 : 1;
    for (uint32_t i = 0; i < words; i++) {
        *to++ = mma_packed(type, row, index * words + i);
    }
    return to;
}

static void write_lane(const form_row *form, const mma_matrices *from, size_t lane, uint32_t *to)
{
    const size_t g = lane / 4;
    const uint32_t t = lane % 4;
    const uint32_t wide = form->a == DW_ELEMENT_F64 ? 2 : 1;
    for (size_t r = 0; r < words_of(form, form->m * form->k, form->a) / wide; r++) {
        to = put_register(to, form->a, &from->a[(g + r % 2 * 8) * form->k * wide],
                          t + (uint32_t)r / 2 * 4);
    }
    for (uint32_t r = 0; r < words_of(form, form->k * COLUMNS, form->b) / wide; r++) {
        to = put_register(to, form->b, &from->b[g * form->k * wide], t + r * 4);
    }
    const uint32_t per_row = form->c == DW_ELEMENT_F16 ? 1 : 2;
    for (size_t row = g; row < form->m; row += 8) {
        for (uint32_t r = 0; r < per_row; r++) {
            to = put_register(to, form->c, &from->c[row * COLUMNS * wide], t * per_row + r);
        }
    }
}

/* Two registers of a factor of m8n8k4, from its eight lines of four elements. */
static void write_quad_pair_factor(const uint32_t *lines, bool along_k, size_t member, uint32_t *to)
{
    uint32_t elements[4];
    for (size_t i = 0; i < 4; i++) {
        elements[i] =
            along_k ? lines[member * 4 + i] : lines[(member / 4 * 4 + i) * 4 + member % 4];
    }
    to[0] = mma_packed(DW_ELEMENT_F16, elements, 0);
    to[1] = mma_packed(DW_ELEMENT_F16, elements, 1);
}

/* `member` counts the eight lanes of one product. */
static void write_quad_pair_lane(const form_row *form, const mma_matrices *from, size_t member,
                                 uint32_t *to)
{
    write_quad_pair_factor(from->a, strncmp(form->layouts, "ROW", 3) == 0, member, to);
    write_quad_pair_factor(from->b, strstr(form->layouts, "_COL") != NULL, member, to + 2);
    for (uint32_t i = 0; i < words_of(form, form->m * COLUMNS, form->c); i++) {
        const size_t row = (member & 5) + (i & 2);
        const size_t column = (i & 5) + (member & 2);
        to[4 + i] = form->c == DW_ELEMENT_F16 ? mma_packed(form->c, &from->c[member * COLUMNS], i)
                                              : from->c[row * COLUMNS + column];
    }
}

static void write_warp(case_context *test, const form_row *form, uint32_t family, size_t lane_words,
                       uint32_t *to)
{
    uint32_t a[MOST_ROWS * MOST_K];
    uint32_t b[COLUMNS * MOST_K];
    uint32_t c[MOST_ROWS * COLUMNS * 2];
    const mma_matrices matrices = {form->a, form->b, form->c, form->m, COLUMNS, form->k, a, b, c};
    if (DW_MMA_PRODUCTS(form->m, form->a) == 1) {
        mma_draw(test, &matrices, family);
        for (size_t lane = 0; lane < DW_WARP_SIZE; lane++) {
            write_lane(form, &matrices, lane, &to[lane * lane_words]);
        }
        return;
    }
    for (size_t product = 0; product < 4; product++) {
        mma_draw(test, &matrices, family);
        for (size_t member = 0; member < 8; member++) {
            const size_t lane = member / 4 * 16 + product * 4 + member % 4;
            write_quad_pair_lane(form, &matrices, member, &to[lane * lane_words]);
        }
    }
}

case_launch mma_launch(case_context *test, const dw_kernel *kernel, dw_mma_form form,
                       uint32_t warps)
{
    const form_row *row = &forms[form];
    const uint32_t lane_words = words_of(row, row->m * row->k, row->a) +
                                words_of(row, row->k * COLUMNS, row->b) +
                                words_of(row, row->m * COLUMNS, row->c);
    const size_t warp_words = (size_t)DW_WARP_SIZE * lane_words;
    uint32_t *inputs = case_words(test, warps * warp_words);
    for (uint32_t warp = 0; warp < warps; warp++) {
        write_warp(test, row, warp, lane_words, &inputs[warp * warp_words]);
    }
    case_launch launch = case_shape(kernel, warps / CTA_WARPS, CTA_WARPS * DW_WARP_SIZE, lane_words,
                                    words_of(row, row->m * COLUMNS, row->d));
    launch.inputs = inputs;
    launch.variant = form;
    launch.show_warp_inputs = true;
    return launch;
}

const char *mma_form_name(dw_mma_form form)
{
    return forms[form].name;
}

uint32_t mma_form_outputs(dw_mma_form form)
{
    return DW_MMA_PRODUCTS(forms[form].m, forms[form].a) * forms[form].m * COLUMNS;
}

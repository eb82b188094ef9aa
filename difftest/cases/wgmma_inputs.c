#include "wgmma_inputs.h"

enum { M = 64, MOST_K = 256 };

/* Word `index` of a tile that is made of blocks of 8 lines by 16 bytes. */
static uint32_t tile_word(dw_element type, const uint32_t *elements, uint32_t index)
{
    const uint32_t line = index / 64 * 8 + index / 4 % 8;
    return mma_packed(type, elements, line * WGMMA_LINE_WORDS + index / 32 % 2 * 4 + index % 4);
}

static void write_row(const mma_matrices *drawn, uint32_t thread, wgmma_row *row)
{
    const uint32_t top = thread / 32 * 16 + thread % 32 / 4;
    const uint32_t t = thread % 4;
    for (uint32_t r = 0; r < 4; r++) {
        row->a[r] = mma_packed(drawn->a_type, drawn->a,
                               (top + r % 2 * 8) * WGMMA_LINE_WORDS + t + r / 2 * 4);
        row->a_piece[r] = tile_word(drawn->a_type, drawn->a, thread * 4 + r);
    }
    for (uint32_t r = 0; r < 2; r++) {
        row->b_piece[r] = tile_word(drawn->b_type, drawn->b, thread * 2 + r);
    }
    uint32_t values[WGMMA_N / 2];
    for (uint32_t i = 0; i < WGMMA_N / 2; i++) {
        values[i] = drawn->c[(top + i / 2 % 2 * 8) * WGMMA_N + i / 4 * 8 + t * 2 + i % 2];
    }
    for (uint32_t r = 0; r < WGMMA_N / 2 * mma_element_bits(drawn->c_type) / 32; r++) {
        row->c[r] = mma_packed(drawn->c_type, values, r);
    }
}

const uint32_t *wgmma_inputs(case_context *test, dw_element d, dw_element a, dw_element b,
                             uint32_t warpgroups)
{
    const mma_matrices drawn = {a,
                                b,
                                d,
                                M,
                                WGMMA_N,
                                WGMMA_LINE_WORDS * 32 / mma_element_bits(a),
                                case_words(test, (size_t)M * MOST_K),
                                case_words(test, (size_t)WGMMA_N * MOST_K),
                                case_words(test, (size_t)M * WGMMA_N)};
    uint32_t *words = case_words(test, (size_t)warpgroups * DW_WARPGROUP_SIZE * sizeof(wgmma_row) /
                                           sizeof *words);
    wgmma_row *row = (wgmma_row *)words;
    for (uint32_t group = 0; group < warpgroups; group++) {
        mma_draw(test, &drawn, group);
        for (uint32_t thread = 0; thread < DW_WARPGROUP_SIZE; thread++) {
            write_row(&drawn, thread, row++);
        }
    }
    return words;
}

/* The online softmax, on scores in wgmma's accumulator layout. A thread holds parts of two rows,
 * and shares each with the three other lanes of its quad. Score i is in its row i / 2 % 2.
 *
 * It uses only IEEE addition, multiplication and division, which give the same bits everywhere. */
#ifndef EXAMPLES_SOFTMAX_H
#define EXAMPLES_SOFTMAX_H

#include "../common/panel.h"

#define LOWEST_SCORE (-1e30F)

/* log2(e) / sqrt(ATTENTION_WIDTH), which turns a score into a power of 2. */
#define SCORE_SCALE (1.44269504F / 8)

/* What a row has seen so far. Weights are relative to its highest score. */
typedef struct softmax_row {
    float highest;
    float weights;   /* the sum of this thread's */
    float shrinkage; /* the factor by which the last block made all earlier weights smaller */
} softmax_row;

/* 2^x for x <= 0, to five digits. The GPU's own ex2 is an approximation whose bits the emulator
 * does not model. This splits off the nearest integer, and takes Taylor's series for the rest. */
DW_DEVICE float power_of_two(float x)
{
    const float bounded = x > -100 ? x : -100; /* as good as 0, and still a normal float */
    const int32_t whole = (int32_t)(bounded - 0.5F);
    const float y = (bounded - (float)whole) * 0.69314718F;
    const float series =
        1 + y * (1 + y * (1.0F / 2 + y * (1.0F / 6 + y * (1.0F / 24 + y * (1.0F / 120)))));
    return series * dw_uint_as_float((uint32_t)(127 + whole) << 23);
}

DW_DEVICE float higher(float a, float b)
{
    return a > b ? a : b;
}

/* TMA filled the rows beyond the last key with zeros, but a score of 0 would still get a weight. */
DW_DEVICE void mask_scores(float scores[PANEL_SUMS], uint32_t keys)
{
    const uint32_t first_column = dw_laneid() % 4 * 2;
    for (uint32_t i = 0; i < PANEL_SUMS; i++)
        scores[i] = first_column + i / 4 * 8 + i % 2 < keys ? scores[i] : LOWEST_SCORE;
}

/* Turns one row's scores into weights. They lie in pairs, four apart. */
DW_DEVICE void weigh_row(softmax_row *row, float *scores)
{
    float highest = row->highest;
    for (uint32_t i = 0; i < PANEL_SUMS; i += 4)
        highest = higher(highest, higher(scores[i], scores[i + 1]));
    highest = higher(highest, dw_shfl_sync_bfly(DW_FULL_MASK, highest, 1));
    highest = higher(highest, dw_shfl_sync_bfly(DW_FULL_MASK, highest, 2));

    row->shrinkage = power_of_two((row->highest - highest) * SCORE_SCALE);
    row->highest = highest;
    row->weights *= row->shrinkage;
    for (uint32_t i = 0; i < PANEL_SUMS; i += 4) {
        scores[i] = power_of_two((scores[i] - highest) * SCORE_SCALE);
        scores[i + 1] = power_of_two((scores[i + 1] - highest) * SCORE_SCALE);
        row->weights += scores[i] + scores[i + 1];
    }
}

/* The same for a block, of which only the first `keys` columns count. */
DW_DEVICE void weigh_block(softmax_row rows[2], float scores[PANEL_SUMS], uint32_t keys)
{
    if (keys < PANEL)
        mask_scores(scores, keys);
    weigh_row(&rows[0], &scores[0]);
    weigh_row(&rows[1], &scores[2]);
}

DW_DEVICE void scale_rows(float sums[PANEL_SUMS], float first, float second)
{
    for (uint32_t i = 0; i < PANEL_SUMS; i++)
        sums[i] *= i / 2 % 2 == 0 ? first : second;
}

/* The sum of all the row's weights. */
DW_DEVICE float total_weight(const softmax_row *row)
{
    const float of_two = row->weights + dw_shfl_sync_bfly(DW_FULL_MASK, row->weights, 1);
    return of_two + dw_shfl_sync_bfly(DW_FULL_MASK, of_two, 2);
}

#endif

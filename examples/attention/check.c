/* Attention by its definition, in double precision. */
#include "../common/program.h"
#include "attention.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* Sums over the keys, with weights that do not yet add up to 1. */
typedef struct weighted_sums {
    double weights;
    double values[ATTENTION_WIDTH];
    double magnitudes[ATTENTION_WIDTH];
} weighted_sums;

/* The inputs are below 2, so no score is large enough to overflow exp. */
static void add_key(weighted_sums *sums, const double *query, const double *key,
                    const double *value)
{
    double score = 0;
    for (size_t i = 0; i < ATTENTION_WIDTH; i++)
        score += query[i] * key[i];
    const double weight = exp(score / sqrt(ATTENTION_WIDTH));
    sums->weights += weight;
    for (size_t i = 0; i < ATTENTION_WIDTH; i++) {
        sums->values[i] += weight * value[i];
        sums->magnitudes[i] += weight * fabs(value[i]);
    }
}

/* The kernel rounds to f16 twice, the weights and the result. All its other errors together are
 * smaller than a third such rounding. */
static bool check_row(const weighted_sums *sums, const uint16_t *o, size_t row)
{
    for (size_t i = 0; i < ATTENTION_WIDTH; i++) {
        const double expected = sums->values[i] / sums->weights;
        const double tolerance = 3 * EXAMPLE_F16_ROUNDING * sums->magnitudes[i] / sums->weights;
        const double actual = dw_float_from_f16(o[row * ATTENTION_WIDTH + i]);
        if (!(fabs(actual - expected) <= tolerance)) {
            fprintf(stderr, "attention: O[%zu][%zu] is %.9g, but should be within %.3g of %.9g\n",
                    row, i, actual, tolerance, expected);
            return false;
        }
    }
    return true;
}

bool attention_check(attention_shape shape, const uint16_t *inputs, const uint16_t *o)
{
    double *q = example_widen_f16(inputs, attention_input_count(shape));
    if (q == NULL)
        return false;
    const double *k = &q[(size_t)shape.queries * ATTENTION_WIDTH];
    const double *v = &k[(size_t)shape.keys * ATTENTION_WIDTH];
    bool agrees = true;
    for (size_t row = 0; agrees && row < shape.queries; row++) {
        weighted_sums sums = {0};
        for (size_t key = 0; key < shape.keys; key++)
            add_key(&sums, &q[row * ATTENTION_WIDTH], &k[key * ATTENTION_WIDTH],
                    &v[key * ATTENTION_WIDTH]);
        agrees = check_row(&sums, o, row);
    }
    free(q);
    return agrees;
}

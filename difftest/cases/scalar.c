/* The PTX instructions that only compute. The first batch keeps a digest for each form, so that a
 * replay can tell which is wrong. The others let a live run show the operands. */
#include <string.h>

#include "scalar_forms.h"

enum { THREADS = 128, REPLAYED_ROWS = 2 * SCALAR_EDGE_ROWS, LIVE_ROWS = 16384, BATCHES = 4 };

static case_table compute(case_context *test, const scalar_kernel *kernel, const uint32_t *inputs,
                          uint32_t rows)
{
    case_launch launch =
        case_shape(NULL, rows / THREADS, THREADS, SCALAR_INPUT_WORDS, kernel->words);
    launch.inputs = inputs;
    return case_compute_ptx(test, "every form", kernel->text, &launch);
}

static const uint32_t *column_digests(case_context *test, const case_table *table)
{
    uint32_t *digests = case_words(test, table->output_words);
    const uint32_t *word = table->outputs;
    for (size_t row = 0; row < table->rows; row++) {
        for (uint32_t column = 0; column < table->output_words; column++) {
            const uint32_t mixed = (digests[column] ^ *word++) * 0x9E3779B1U + 1;
            digests[column] = mixed ^ mixed >> 15;
        }
    }
    return digests;
}

/* A table for each pattern, with a word for each word of its forms' results. */
static void report_digests(case_context *test, const scalar_kernel *kernel, const uint32_t *inputs,
                           uint32_t rows)
{
    const case_table all = compute(test, kernel, inputs, rows);
    if (all.outputs == NULL) {
        return;
    }
    const uint32_t *digests = column_digests(test, &all);
    for (uint32_t first = 0; first < kernel->words && kernel->patterns[first] != NULL;) {
        case_table table = {NULL, 1, 0, 0, 0, false, NULL, digests + first};
        for (table.label = kernel->patterns[first];
             first < kernel->words && kernel->patterns[first] == table.label; first++) {
            table.output_words++;
        }
        case_report(test, &table);
    }
}

static void try_exact(case_context *test, uint32_t batch, const char *const *patterns)
{
    const scalar_kernel *kernel = scalar_generate(test, patterns);
    if (batch == 0) {
        report_digests(test, kernel, scalar_inputs(test, REPLAYED_ROWS), REPLAYED_ROWS);
        return;
    }
    const case_table table = compute(test, kernel, scalar_inputs(test, LIVE_ROWS), LIVE_ROWS);
    if (table.outputs != NULL) {
        case_report(test, &table);
    }
}

CASE_BULK(scalar_integers, BATCHES, 1)
{
    try_exact(test, batch, scalar_integer_patterns());
}

CASE_BULK(scalar_bits, BATCHES, 1)
{
    try_exact(test, batch, scalar_bit_patterns());
}

CASE_BULK(scalar_comparisons, BATCHES, 1)
{
    try_exact(test, batch, scalar_comparison_patterns());
}

CASE_BULK(scalar_floats, BATCHES, 1)
{
    try_exact(test, batch, scalar_float_patterns());
}

CASE_BULK(scalar_conversions, BATCHES, 1)
{
    try_exact(test, batch, scalar_conversion_patterns());
}

CASE_BULK(scalar_video, BATCHES, 1)
{
    try_exact(test, batch, scalar_video_patterns());
}

/* An approximation has the GPU's bits where its operands are zeros, infinities and NaNs. At the
 * other edge values it agrees on whether the result is one of those. */
CASE(scalar_approximations)
{
    const uint32_t *edges = scalar_inputs(test, SCALAR_EDGE_ROWS);
    uint32_t *specials = case_words(test, (size_t)THREADS * SCALAR_INPUT_WORDS);
    uint32_t *next = specials;
    for (size_t row = 0; row < SCALAR_EDGE_ROWS; row++) {
        if (scalar_is_special(row / SCALAR_EDGES) && scalar_is_special(row % SCALAR_EDGES)) {
            memcpy(next, edges + row * SCALAR_INPUT_WORDS, SCALAR_INPUT_WORDS * sizeof *next);
            next += SCALAR_INPUT_WORDS;
        }
    }
    report_digests(test, scalar_generate(test, scalar_approximate_patterns()), specials, THREADS);
    report_digests(test, scalar_generate(test, scalar_approximate_kind_patterns()), edges,
                   SCALAR_EDGE_ROWS);
}

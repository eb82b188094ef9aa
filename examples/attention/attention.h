/* One head of attention on Hopper: O = softmax(Q * K^T / sqrt(ATTENTION_WIDTH)) * V. All four
 * matrices are row-major f16. */
#ifndef EXAMPLES_ATTENTION_H
#define EXAMPLES_ATTENTION_H

#include <drywarp/drywarp.h>

enum { ATTENTION_WIDTH = 64 }; /* the length of every row */

/* Q and O have a row for each query, and K and V for each key. Any counts will do. */
typedef struct attention_shape {
    uint32_t queries, keys;
} attention_shape;

enum { ATTENTION_DEFAULT_QUERIES = 250, ATTENTION_DEFAULT_KEYS = 500 };

/* The inputs lie in one array: the rows of Q, then of K, then of V. */
static inline size_t attention_input_count(attention_shape shape)
{
    return (shape.queries + (size_t)2 * shape.keys) * ATTENTION_WIDTH;
}

/* Runs the kernel on matrices in host memory. `seed` is the emulator's, or 0. */
DW_EXTERN bool attention_run(attention_shape shape, uint64_t seed, const uint16_t *inputs,
                             uint16_t *o);

/* check.c: whether O is as close to a double-precision result as its f16 weights allow. If not,
 * it names the first element that is off on stderr. */
DW_EXTERN bool attention_check(attention_shape shape, const uint16_t *inputs, const uint16_t *o);

#endif

/* One kernel for many ways of walking through global memory. Each thread makes one element of the
 * output: one more than the sum of some elements of the input. */
#ifndef DRYWARP_BENCH_ACCESS_PATTERN_H
#define DRYWARP_BENCH_ACCESS_PATTERN_H

#include <drywarp/drywarp.h>

typedef struct access_pattern {
    const char *name;
    uint32_t element_bytes; /* 1, 2, 4 or 8 */
    uint32_t readers;       /* of each input element; thread i reads i, i + gap, i + 2 gap ... */
    uint32_t gap;
    bool in_place;
    bool scattered; /* neighbouring threads take elements that lie far apart */
    bool atomic;    /* the output, of words, is added to with dw_red */
} access_pattern;

typedef struct pattern_args {
    access_pattern pattern;
    uint32_t elements; /* a power of two */
    void *in, *out;
} pattern_args;

DW_DECLARE_KERNEL(follow_pattern);

DW_HOST_DEVICE uint64_t element_at(const void *array, uint32_t element_bytes, uint32_t index)
{
    switch (element_bytes) {
    case 1: return ((const uint8_t *)array)[index];
    case 2: return ((const uint16_t *)array)[index];
    case 4: return ((const uint32_t *)array)[index];
    default: return ((const uint64_t *)array)[index];
    }
}

/* Not yet cut to the element's size. */
DW_HOST_DEVICE uint64_t output_for(const pattern_args *args, const void *in, uint32_t index)
{
    const access_pattern *pattern = &args->pattern;
    uint64_t sum = 1;
    for (uint32_t reader = 0; reader < pattern->readers; reader++)
        sum += element_at(in, pattern->element_bytes,
                          (index + reader * pattern->gap) % args->elements);
    return sum;
}

#endif

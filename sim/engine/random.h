/* SplitMix64: the source of every seeded decision. */
#ifndef DW_ENGINE_RANDOM_H
#define DW_ENGINE_RANDOM_H

#include <stdint.h>

#define DW_GOLDEN_RATIO UINT64_C(0x9E3779B97F4A7C15)

static inline uint64_t dw_mix(uint64_t bits)
{
    bits = (bits ^ bits >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94D049BB133111EB);
    return bits ^ bits >> 31;
}

/* The state of the independent stream `index` of a seed. */
static inline uint64_t dw_random_stream(uint64_t seed, uint64_t index)
{
    return dw_mix(dw_mix(seed) + index);
}

static inline uint32_t dw_random_below(uint64_t *state, uint32_t bound)
{
    *state += DW_GOLDEN_RATIO;
    return (uint32_t)((dw_mix(*state) >> 32) * bound >> 32);
}

/* Fills `order` with a permutation of 0 to count - 1. */
static inline void dw_random_order(uint64_t *state, uint8_t *order, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t other = dw_random_below(state, i + 1);
        order[i] = other == i ? 0 : order[other];
        order[other] = (uint8_t)i;
    }
}

#endif

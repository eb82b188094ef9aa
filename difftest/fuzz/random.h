/* Seeded choices. Recordings depend on this very sequence, so never roll twice where C leaves the
 * order open, as among the arguments of one call. */
#ifndef FUZZ_RANDOM_H
#define FUZZ_RANDOM_H

#include "program.h"

typedef struct dice {
    uint32_t seed, rolls;
} dice;

static inline uint32_t roll(dice *d)
{
    return fuzz_scramble(fuzz_datum(d->seed, ++d->rolls, false) ^ d->seed);
}

static inline uint32_t below(dice *d, uint32_t bound)
{
    return (uint32_t)((uint64_t)roll(d) * bound >> 32);
}

static inline bool one_in(dice *d, uint32_t chances)
{
    return below(d, chances) == 0;
}

/* From 1 to `most`, with each magnitude about as likely. */
static inline uint32_t up_to(dice *d, uint32_t most)
{
    const uint32_t limit = 2U << below(d, 32U - (uint32_t)__builtin_clz(most));
    return 1 + below(d, limit < most ? limit : most);
}

#endif

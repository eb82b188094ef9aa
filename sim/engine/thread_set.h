/* Sets of one CTA's threads, and how reports name them. */
#ifndef DW_ENGINE_THREAD_SET_H
#define DW_ENGINE_THREAD_SET_H

#include <drywarp/types.h>

#include "engine/text.h"

enum { DW_MAX_WARPS = 32 };

typedef struct dw_thread_set {
    uint32_t lanes[DW_MAX_WARPS];
} dw_thread_set;

static inline void dw_thread_set_add(dw_thread_set *set, uint32_t tid)
{
    set->lanes[tid / DW_WARP_SIZE] |= 1U << tid % DW_WARP_SIZE;
}

static inline uint32_t dw_bit_count(uint32_t bits)
{
    return (uint32_t)__builtin_popcount(bits);
}

/* `bits` must not be 0. */
static inline uint32_t dw_lowest_bit(uint32_t bits)
{
    return (uint32_t)__builtin_ctz(bits);
}

/* The lanes that warp `warp` of a CTA of `threads` starts with. */
static inline uint32_t dw_lanes_of_warp(uint32_t threads, uint32_t warp)
{
    const uint32_t before = warp * DW_WARP_SIZE;
    if (threads <= before) {
        return 0;
    }
    return threads - before >= DW_WARP_SIZE ? DW_FULL_MASK : (1U << (threads - before)) - 1;
}

/* Such as "thread 3", "lanes 0-7, 16" or, where whole warps are meant, "warps 4-7". */
typedef struct dw_subject {
    dw_phrase phrase;
    uint32_t count; /* of the things that the phrase names */
} dw_subject;

dw_subject dw_name_threads(const dw_thread_set *set, uint32_t cta_threads);
dw_subject dw_name_bits(const char *noun, uint32_t bits);

/* The form of a verb that agrees with the subject. */
static inline const char *dw_verb(const dw_subject *subject, const char *singular,
                                  const char *plural)
{
    return subject->count == 1 ? singular : plural;
}

#endif

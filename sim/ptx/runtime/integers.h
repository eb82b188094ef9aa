/* Integer arithmetic for which C has no operator. */
#ifndef DW_PTX_RUNTIME_INTEGERS_H
#define DW_PTX_RUNTIME_INTEGERS_H

#include "ptx/runtime/thread.h"

/* A function of its arguments alone, which the C compiler may move or drop. */
#define DW_RT_PURE DW_API __attribute__((const))

static inline int64_t dw_rt_clamp(int64_t value, int64_t least, int64_t most)
{
    const int64_t raised = value < least ? least : value;
    return raised > most ? most : raised;
}

/* The number in the low `length` bits. */
static inline int64_t dw_rt_extend(dw_b64 bits, uint32_t length, bool is_signed)
{
    if (length == 0) {
        return 0;
    }
    const uint32_t spare = length < 64 ? 64 - length : 0;
    return is_signed ? (int64_t)(bits << spare) >> spare : (int64_t)(bits << spare >> spare);
}

/* bfe, from a value that has been extended to 64 bits. */
static inline int64_t dw_rt_extract(dw_b64 value, uint32_t start, uint32_t length, bool is_signed)
{
    const dw_b64 beyond = is_signed ? -(value >> 63) : 0;
    const dw_b64 field = start < 64 ? ((value ^ beyond) >> start) ^ beyond : beyond;
    return dw_rt_extend(field, length, is_signed);
}

/* bfi */
static inline dw_b64 dw_rt_insert(dw_b64 field, dw_b64 base, uint32_t start, uint32_t length)
{
    return start < 64 ? base ^ (dw_b64)dw_rt_extend(field ^ base >> start, length, false) << start
                      : base;
}

static inline dw_b32 dw_rt_pick_byte(dw_b64 bytes, dw_b32 selector)
{
    const dw_b32 byte = bytes >> 8 * (selector & 7) & 255;
    return selector & 8 ? 255 * (byte >> 7) : byte;
}

/* prmt */
static inline dw_b32 dw_rt_permute(dw_b32 low, dw_b32 high, dw_b32 selectors)
{
    const dw_b64 bytes = (dw_b64)high << 32 | low;
    return dw_rt_pick_byte(bytes, selectors) | dw_rt_pick_byte(bytes, selectors >> 4) << 8 |
           dw_rt_pick_byte(bytes, selectors >> 8) << 16 |
           dw_rt_pick_byte(bytes, selectors >> 12) << 24;
}

DW_RT_PURE dw_b64 dw_rt_reverse(dw_b64 bits);

/* fns */
DW_RT_PURE dw_b32 dw_rt_find_nth(dw_b32 mask, dw_b32 base, int32_t offset);

/* The sum of products of the `count` parts of `a` with the first bytes of `b`. */
DW_RT_PURE dw_b32 dw_rt_dot(dw_b32 a, dw_b32 b, uint32_t count, bool a_signed, bool b_signed);

/* min or max of 16-bit pairs. */
DW_RT_PURE dw_b32 dw_rt_extreme_pair(dw_b32 a, dw_b32 b, bool greatest, bool is_signed, bool relu);

#endif

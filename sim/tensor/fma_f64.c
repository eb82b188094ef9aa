#include "tensor/fma_f64.h"

#include <stdbool.h>

#define SIGN (UINT64_C(1) << 63)
#define INFINITE UINT64_C(0x7FF0000000000000)
#define QUIET (UINT64_C(1) << 51)
#define INVALID (SIGN | INFINITE | QUIET)

/* Terms are lined up with their leading one at TOP_BIT, which leaves room for a carry. */
enum { FRACTION_BITS = 52, LEAST_SCALE = -1074, TOP_BIT = 125, ZERO_SCALE = -100000 };

__extension__ typedef unsigned __int128 uint128;

/* magnitude * 2^scale. */
typedef struct term {
    uint128 magnitude;
    int32_t scale;
    bool negative;
} term;

static term decode(uint64_t bits)
{
    const uint64_t magnitude = bits & ~SIGN;
    const uint64_t biased = magnitude >> FRACTION_BITS;
    const uint64_t above_least = biased == 0 ? 0 : biased - 1;
    return (term){magnitude - (above_least << FRACTION_BITS), LEAST_SCALE + (int32_t)above_least,
                  bits >= SIGN};
}

static term lined_up(term value)
{
    if (value.magnitude == 0) {
        return (term){0, ZERO_SCALE, value.negative};
    }
    const uint64_t high = (uint64_t)(value.magnitude >> 64);
    const int32_t top =
        high != 0 ? 127 - __builtin_clzll(high) : 63 - __builtin_clzll((uint64_t)value.magnitude);
    const int32_t shift = TOP_BIT + 1 - top; /* one further, so that a carry shifts left too */
    const uint128 raised = value.magnitude << shift;
    return (term){raised >> 1 | (raised & 1), value.scale - shift + 1, value.negative};
}

/* The last bit says whether anything was lost. */
static uint128 shifted_sticky(uint128 magnitude, int32_t count)
{
    if (count > TOP_BIT) {
        return magnitude != 0;
    }
    return magnitude >> count | (magnitude >> count << count != magnitude);
}

static term add(term x, term y, dw_f64_rounding rounding)
{
    const bool x_leads = x.scale != y.scale ? x.scale > y.scale : x.magnitude >= y.magnitude;
    term sum = x_leads ? x : y;
    const term small = x_leads ? y : x;
    const uint128 aligned = shifted_sticky(small.magnitude, sum.scale - small.scale);
    if (x.negative == y.negative) {
        sum.magnitude += aligned;
    } else {
        sum.magnitude -= aligned;
        sum.negative = sum.magnitude != 0 ? sum.negative : rounding == DW_F64_DOWN;
    }
    return lined_up(sum);
}

static uint64_t encode(term value, dw_f64_rounding rounding)
{
    const int32_t wanted = value.scale + TOP_BIT - FRACTION_BITS;
    const int32_t last_place = wanted > LEAST_SCALE ? wanted : LEAST_SCALE;
    const uint64_t quarters =
        (uint64_t)shifted_sticky(value.magnitude, last_place - value.scale - 2);
    const bool nearest = rounding == DW_F64_NEAREST_EVEN;
    const bool outward = rounding == (value.negative ? DW_F64_DOWN : DW_F64_UP);
    const uint64_t nudge = nearest ? 1 + (quarters >> 2 & 1) : 3 * (uint64_t)outward;

    /* The leading one, and a carry out of the rounding, each add 1 to the exponent field. */
    const uint64_t bits =
        ((uint64_t)(last_place - LEAST_SCALE) << FRACTION_BITS) + ((quarters + nudge) >> 2);
    const uint64_t limit = nearest || outward ? INFINITE : INFINITE - 1;
    return (value.negative ? SIGN : 0) | (bits < limit ? bits : limit);
}

static bool is_finite(uint64_t bits)
{
    return (bits & ~SIGN) < INFINITE;
}

static uint64_t non_finite_result(uint64_t a, uint64_t b, uint64_t c)
{
    const uint64_t by_priority[] = {b, c, a};
    for (uint32_t i = 0; i < 3; i++) {
        if ((by_priority[i] & ~SIGN) > INFINITE) {
            return by_priority[i] | QUIET;
        }
    }
    if (is_finite(a) && is_finite(b)) {
        return c;
    }
    const uint64_t product = ((a ^ b) & SIGN) | INFINITE;
    return (a & ~SIGN) == 0 || (b & ~SIGN) == 0 || c == (product ^ SIGN) ? INVALID : product;
}

uint64_t dw_fma_f64(uint64_t a, uint64_t b, uint64_t c, dw_f64_rounding rounding)
{
    if (!is_finite(a) || !is_finite(b) || !is_finite(c)) {
        return non_finite_result(a, b, c);
    }
    const term x = decode(a);
    const term y = decode(b);
    const term product = {x.magnitude * y.magnitude, x.scale + y.scale, x.negative != y.negative};
    return encode(add(lined_up(product), lined_up(decode(c)), rounding), rounding);
}

/* Operands for every type: values at its edges, and random ones that lean towards them. */
#include "scalar_forms.h"

typedef struct layout {
    uint32_t bits;
    uint32_t fraction_bits; /* 0 for an integer */
} layout;

static const layout layouts[SCALAR_CLASSES] = {{16, 0}, {32, 0},  {64, 0},  {16, 10},
                                               {16, 7}, {32, 23}, {64, 52}, {32, 0}};

static uint64_t ones(uint32_t count)
{
    return count < 64 ? (UINT64_C(1) << count) - 1 : UINT64_MAX;
}

static uint64_t sign_of(layout type, uint64_t negative)
{
    return negative * (ones(type.bits - 1) + 1);
}

static uint64_t bias_of(layout type)
{
    return ones(type.bits - 2 - type.fraction_bits);
}

/* Odd indices give the negative values. */
static uint64_t float_edge(layout type, uint32_t index)
{
    const uint64_t unit = UINT64_C(1) << type.fraction_bits;
    const uint64_t one = bias_of(type) * unit;
    const uint64_t infinity = 2 * one + unit;
    /* The last NaN is the one that fma.oob looks for. */
    const uint64_t magnitudes[SCALAR_EDGES / 2] = {0,
                                                   1,
                                                   unit - 1,
                                                   unit,
                                                   one - unit,
                                                   one - 1,
                                                   one,
                                                   one + 1,
                                                   one + unit / 2,
                                                   one + unit + unit / 4,
                                                   infinity - 2 * unit,
                                                   infinity - 1,
                                                   infinity,
                                                   infinity + 1,
                                                   infinity + unit / 2 + 2,
                                                   infinity + unit - 9};
    return sign_of(type, index & 1) | magnitudes[index / 2];
}

bool scalar_is_special(size_t index)
{
    return index < 2 || index >= SCALAR_EDGES - 8;
}

static uint64_t integer_edge(layout type, uint32_t index)
{
    const uint64_t top = ones(type.bits - 1);
    const uint64_t magnitudes[SCALAR_EDGES / 2] = {
        0,      1,      2,        7,        127,        128,        255,     256,
        0x7FFF, 0xFFFF, 0x7FFFFF, 0xFFFFFF, 0x7FFFFFFF, 0xFFFFFFFF, top - 1, top};
    return index & 1 ? ~magnitudes[index / 2] : magnitudes[index / 2];
}

static uint64_t edge(scalar_class kind, uint32_t index)
{
    static const uint32_t counts[SCALAR_EDGES] = {
        0,   1,   2,   3,   7,   8,       9,          15,         16,  17, 23,
        24,  30,  31,  32,  33,  48,      62,         63,         64,  65, 127,
        128, 224, 255, 256, 257, 0x10020, 0x7FFFFFFF, 0x80000000, -2U, -1U};
    if (kind == SCALAR_COUNT) {
        return counts[index];
    }
    const layout type = layouts[kind];
    return type.fraction_bits > 0 ? float_edge(type, index) : integer_edge(type, index);
}

static uint64_t random_below(case_context *test, uint64_t limit)
{
    return case_random(test) % limit;
}

/* Half of them end in a run of equal bits, which makes ties and long carries. */
static uint64_t random_bits(case_context *test, uint32_t count)
{
    const uint64_t high = case_random(test);
    const uint64_t bits = high << 32 | case_random(test);
    const uint64_t run = ones((uint32_t)random_below(test, count + 1));
    const uint64_t choices[] = {bits, bits, bits & ~run, bits | run};
    return choices[random_below(test, 4)] & ones(count);
}

/* Exponents are near 1's, near those of the integer types' limits, at either end, or anywhere. */
static uint64_t random_float(case_context *test, layout type)
{
    const uint64_t bias = bias_of(type);
    const uint64_t near = random_below(test, 8);
    const uint64_t exponents[] = {bias - 4 + near,
                                  bias - near / 2,
                                  bias + random_below(test, 66),
                                  bias - random_below(test, 160),
                                  near / 2,
                                  2 * bias - near / 2,
                                  bias / 2 + near / 2,
                                  case_random(test)};
    const uint64_t exponent = exponents[random_below(test, 8)] & (2 * bias + 1);
    const uint64_t sign = sign_of(type, random_below(test, 2));
    return sign | exponent << type.fraction_bits | random_bits(test, type.fraction_bits);
}

static uint64_t random_value(case_context *test, scalar_class kind, uint64_t previous)
{
    const layout type = layouts[kind];
    const uint64_t choice = random_below(test, 16);
    if (choice == 0) {
        return edge(kind, (uint32_t)random_below(test, SCALAR_EDGES));
    }
    if (kind == SCALAR_COUNT) {
        return random_below(test, choice < 12 ? 33 : 70);
    }
    if (choice < 3) {
        return previous ^ random_below(test, 4) ^ sign_of(type, choice - 1);
    }
    if (type.fraction_bits > 0) {
        return random_float(test, type);
    }
    const uint32_t length = choice < 10 ? type.bits : 1 + (uint32_t)random_below(test, type.bits);
    return random_bits(test, length) ^ -(choice & 1);
}

/* The halves come in pairs. */
static uint64_t next_value(case_context *test, scalar_class kind, size_t row, uint32_t source,
                           uint64_t previous)
{
    const size_t indices[] = {row / SCALAR_EDGES, row, row / SCALAR_EDGES * 7 + row * 13 + row / 3};
    const bool at_edge = row < SCALAR_EDGE_ROWS;
    const uint64_t mask = ones(layouts[kind].bits);
    const uint64_t low = mask & (at_edge ? edge(kind, indices[source] % SCALAR_EDGES)
                                         : random_value(test, kind, previous));
    if (kind != SCALAR_F16 && kind != SCALAR_BF16) {
        return low;
    }
    const uint64_t high = at_edge ? edge(kind, indices[(source + 1) % 3] % SCALAR_EDGES)
                                  : random_value(test, kind, previous >> 16);
    return (high & mask) << 16 | low;
}

const uint32_t *scalar_inputs(case_context *test, size_t rows)
{
    uint32_t *words = case_words(test, rows * SCALAR_INPUT_WORDS);
    uint32_t *next = words;
    for (size_t row = 0; row < rows; row++) {
        for (scalar_class kind = 0; kind < SCALAR_CLASSES; kind++) {
            uint64_t value = 0;
            for (uint32_t source = 0; source < SCALAR_SOURCES; source++) {
                value = next_value(test, kind, row, source, value);
                *next++ = (uint32_t)value;
                *next++ = (uint32_t)(value >> 32);
            }
        }
    }
    return words;
}

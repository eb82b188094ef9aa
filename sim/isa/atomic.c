#include "isa/atomic.h"

#include <drywarp/drywarp.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>

#include "isa/combine.h"
#include "tensor/float_add.h"

/* Not every host has atomics of 16 bytes. */
static pthread_mutex_t widest_lock = PTHREAD_MUTEX_INITIALIZER;

static uint64_t load_word(const void *at, size_t bytes)
{
    switch (bytes) {
    case sizeof(uint8_t): return atomic_load((const _Atomic uint8_t *)at);
    case sizeof(uint16_t): return atomic_load((const _Atomic uint16_t *)at);
    case sizeof(uint32_t): return atomic_load((const _Atomic uint32_t *)at);
    default: return atomic_load((const _Atomic uint64_t *)at);
    }
}

static bool replace_word(void *at, size_t bytes, void *old, uint64_t value)
{
    switch (bytes) {
    case sizeof(uint8_t):
        return atomic_compare_exchange_strong((_Atomic uint8_t *)at, (uint8_t *)old,
                                              (uint8_t)value);
    case sizeof(uint16_t):
        return atomic_compare_exchange_strong((_Atomic uint16_t *)at, (uint16_t *)old,
                                              (uint16_t)value);
    case sizeof(uint32_t):
        return atomic_compare_exchange_strong((_Atomic uint32_t *)at, (uint32_t *)old,
                                              (uint32_t)value);
    default: return atomic_compare_exchange_strong((_Atomic uint64_t *)at, (uint64_t *)old, value);
    }
}

void dw_atomic_load(const void *at, size_t bytes, void *value)
{
    if (bytes < DW_MOST_ACCESS_BYTES) {
        const uint64_t word = load_word(at, bytes);
        memcpy(value, &word, bytes);
        return;
    }
    pthread_mutex_lock(&widest_lock);
    memcpy(value, at, bytes);
    pthread_mutex_unlock(&widest_lock);
}

bool dw_atomic_replace(void *at, size_t bytes, void *old, const void *value)
{
    if (bytes < DW_MOST_ACCESS_BYTES) {
        uint64_t word = 0;
        memcpy(&word, value, bytes);
        return replace_word(at, bytes, old, word);
    }
    pthread_mutex_lock(&widest_lock);
    const bool matches = memcmp(at, old, DW_MOST_ACCESS_BYTES) == 0;
    memcpy(matches ? at : old, matches ? value : at, DW_MOST_ACCESS_BYTES);
    pthread_mutex_unlock(&widest_lock);
    return matches;
}

void dw_atomic_store(void *at, size_t bytes, const void *value)
{
    uint64_t old[2];
    dw_atomic_load(at, bytes, old);
    while (!dw_atomic_replace(at, bytes, old, value)) {
    }
}

static bool is_nan_f64(uint64_t bits)
{
    return bits << 1 > UINT64_C(0x7FF0000000000000) << 1;
}

/* Measured on an H200: global memory prefers the operand's NaN and passes it on as it is; shared
 * memory prefers the old NaN and makes it quiet. */
static uint64_t sum_f64(uint64_t old, uint64_t value, bool is_global)
{
    const uint64_t preferred = is_global ? value : old;
    const uint64_t other = is_global ? old : value;
    if (is_nan_f64(preferred) || is_nan_f64(other)) {
        return (is_nan_f64(preferred) ? preferred : other) | (is_global ? 0 : UINT64_C(1) << 51);
    }
    const uint64_t sum = dw_bits_of_f64(dw_bits_as_f64(old) + dw_bits_as_f64(value));
    return is_nan_f64(sum) ? UINT64_C(0xFFF8000000000000) : sum;
}

static uint32_t reduce_halves(dw_operation operation, const dw_float_format *format, uint32_t old,
                              uint32_t value)
{
    return operation == DW_ADD ? dw_add_floats(format, old, value)
                               : dw_extreme_float(format, operation == DW_MAX, old, value);
}

/* Any float type stands for them all. */
static dw_type integer_type(dw_data_type type)
{
    switch (type) {
    case DW_DATA_U32: return DW_TYPE_U32;
    case DW_DATA_S32: return DW_TYPE_S32;
    case DW_DATA_U64: return DW_TYPE_U64;
    case DW_DATA_S64: return DW_TYPE_S64;
    default: return DW_TYPE_F32;
    }
}

uint32_t dw_commuting_class_of(dw_operation operation, dw_data_type type)
{
    return dw_commuting_class(operation, integer_type(type));
}

static uint64_t reduced(dw_operation operation, dw_data_type type, uint64_t old, uint64_t value,
                        bool is_global)
{
    const uint32_t x = (uint32_t)old;
    const uint32_t y = (uint32_t)value;
    switch (type) {
    case DW_DATA_F16: return reduce_halves(operation, &dw_format_f16, x, y);
    case DW_DATA_BF16: return reduce_halves(operation, &dw_format_bf16, x, y);
    case DW_DATA_F32:
    case DW_DATA_TF32: return dw_add_f32(x, y, false);
    case DW_DATA_F32_FTZ:
    case DW_DATA_TF32_FTZ: return dw_add_f32(x, y, true);
    case DW_DATA_F64: return sum_f64(old, value, is_global);
    default: return dw_combine(operation, integer_type(type), old, value);
    }
}

uint64_t dw_atomic_reduce(void *at, dw_operation operation, dw_data_type type, uint64_t value,
                          bool is_global)
{
    const uint32_t bytes = dw_data_type_bytes(type);
    uint64_t old = 0;
    uint64_t expected = 0;
    do {
        expected = old = load_word(at, bytes);
    } while (!replace_word(at, bytes, &expected, reduced(operation, type, old, value, is_global)));
    return old;
}

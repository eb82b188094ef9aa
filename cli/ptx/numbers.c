#include "ptx/numbers.h"

#include "options/words.h"
#include "ptx/refusal.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Far more than any host has, and small enough that sizes in bytes cannot overflow. */
#define MOST_VOLUME (UINT64_C(1) << 56)

static uint64_t encode_e4m3(double value)
{
    return dw_e4m3_from_float((float)value);
}

static uint64_t encode_e5m2(double value)
{
    return dw_e5m2_from_float((float)value);
}

static uint64_t encode_f16(double value)
{
    return dw_f16_from_float((float)value);
}

static uint64_t encode_bf16(double value)
{
    return dw_bf16_from_float((float)value);
}

static uint64_t encode_f32(double value)
{
    const union {
        float value;
        uint32_t bits;
    } single = {(float)value};
    return single.bits;
}

static uint64_t encode_f64(double value)
{
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static const number_type types[] = {
    {"u8", 1, NUMBER_UNSIGNED, DW_DATA_U8, NULL},
    {"u16", 2, NUMBER_UNSIGNED, DW_DATA_U16, NULL},
    {"u32", 4, NUMBER_UNSIGNED, DW_DATA_U32, NULL},
    {"u64", 8, NUMBER_UNSIGNED, DW_DATA_U64, NULL},
    {"s8", 1, NUMBER_SIGNED, DW_DATA_U8, NULL},
    {"s16", 2, NUMBER_SIGNED, DW_DATA_U16, NULL},
    {"s32", 4, NUMBER_SIGNED, DW_DATA_S32, NULL},
    {"s64", 8, NUMBER_SIGNED, DW_DATA_S64, NULL},
    {"b8", 1, NUMBER_BITS, DW_DATA_U8, NULL},
    {"b16", 2, NUMBER_BITS, DW_DATA_U16, NULL},
    {"b32", 4, NUMBER_BITS, DW_DATA_U32, NULL},
    {"b64", 8, NUMBER_BITS, DW_DATA_U64, NULL},
    {"e4m3", 1, NUMBER_FLOAT, DW_DATA_U8, encode_e4m3},
    {"e5m2", 1, NUMBER_FLOAT, DW_DATA_U8, encode_e5m2},
    {"f16", 2, NUMBER_FLOAT, DW_DATA_F16, encode_f16},
    {"bf16", 2, NUMBER_FLOAT, DW_DATA_BF16, encode_bf16},
    {"f32", 4, NUMBER_FLOAT, DW_DATA_F32, encode_f32},
    {"f64", 8, NUMBER_FLOAT, DW_DATA_F64, encode_f64},
};

const number_type *find_type(const char *name)
{
    for (size_t i = 0; i < sizeof types / sizeof types[0]; i++)
        if (strcmp(types[i].name, name) == 0)
            return &types[i];
    return NULL;
}

const number_type *read_type(const char *name)
{
    const number_type *type = find_type(name);
    if (!type)
        refuse("'%s' is no type; write u8 to u64, s8 to s64, f16, bf16, f32, f64, e4m3 or e5m2",
               name);
    return type;
}

static const char *after_sign(const char *text)
{
    return text + (*text == '-' || *text == '+');
}

static bool is_hexadecimal(const char *digits)
{
    return digits[0] == '0' && tolower((unsigned char)digits[1]) == 'x';
}

bool is_integer(const char *text)
{
    const bool hexadecimal = is_hexadecimal(after_sign(text));
    const char *digits = after_sign(text) + (hexadecimal ? 2 : 0);
    return *digits != '\0' &&
           digits[strspn(digits, hexadecimal ? "0123456789abcdefABCDEF" : "0123456789")] == '\0';
}

/* A leading zero does not make it octal. */
static uint64_t read_integer(const number_type *type, const char *text)
{
    if (!is_integer(text))
        refuse("'%s' is no whole number", text);
    errno = 0;
    const char *digits = after_sign(text);
    const uint64_t magnitude = strtoull(digits, NULL, is_hexadecimal(digits) ? 16 : 10);
    const uint64_t half = UINT64_C(1) << (8 * type->bytes - 1);
    const uint64_t most = *text == '-'                  ? (type->kind == NUMBER_UNSIGNED ? 0 : half)
                          : type->kind == NUMBER_SIGNED ? half - 1
                                                        : half - 1 + half;
    if (errno != 0 || magnitude > most)
        refuse("%s does not fit in %s", text, type->name);
    return *text == '-' ? 0 - magnitude : magnitude;
}

double read_real(const char *text)
{
    char *end = NULL;
    errno = 0;
    const double value = strtod(text, &end);
    if (end == text || *end != '\0' || isspace((unsigned char)*text))
        refuse("'%s' is no number", text);
    if (errno != 0 && isinf(value))
        refuse("%s is too large", text);
    return value;
}

uint64_t read_number(const number_type *type, const char *text)
{
    if (type->kind != NUMBER_FLOAT)
        return read_integer(type, text);
    const double value = read_real(text);
    const uint64_t bits = type->encode(value);
    const bool saturates = type->bytes == 1;
    if (!saturates && isfinite(value) && bits == type->encode(value > 0 ? HUGE_VAL : -HUGE_VAL))
        refuse("%s does not fit in %s", text, type->name);
    return bits;
}

shape read_shape(const char *what, const char *text, uint32_t most_rank)
{
    shape read = {.volume = 1};
    for (const char *rest = text;; rest++) {
        const size_t length = strcspn(rest, "xX,");
        uint64_t size = 0;
        if (read.rank == most_rank || !dw_parse_decimal(rest, length, &size) || size == 0 ||
            size > UINT32_MAX)
            refuse("%s is '%s', but must be up to %u sizes from 1 to %u, such as 128x64", what,
                   text, most_rank, UINT32_MAX);
        if (size > MOST_VOLUME / read.volume)
            refuse("%s of %s is too large", what, text);
        read.sizes[read.rank++] = size;
        read.volume *= size;
        rest += length;
        if (*rest == '\0')
            return read;
    }
}

/* PTX ISA: Integer Constants, Floating-Point Constants. */
#include <locale.h>
#include <stdlib.h>

#include "ptx/read/constants.h"
#include "ptx/read/lexer.h"

enum { NO_DIGIT = 99, SINGLE_DIGITS = 8, DOUBLE_DIGITS = 16 };

static uint32_t digit_value(char c)
{
    const char lower = (char)(c | ' ');
    if (dw_is_digit(c)) {
        return (uint32_t)(c - '0');
    }
    return lower >= 'a' && lower <= 'f' ? (uint32_t)(lower - 'a' + 10) : NO_DIGIT;
}

static const char *read_digits(dw_lexer *lexer, const char *at, uint32_t base)
{
    const char *first = at;
    for (lexer->bits = 0; digit_value(*at) < base; at++) {
        if (__builtin_mul_overflow(lexer->bits, base, &lexer->bits) ||
            __builtin_add_overflow(lexer->bits, digit_value(*at), &lexer->bits)) {
            dw_ptx_fail(&lexer->work, "a number does not fit in 64 bits");
        }
    }
    if (at == first) {
        dw_ptx_fail(&lexer->work, "a number has no digits");
    }
    return at;
}

static const char *read_float_bits(dw_lexer *lexer, dw_token_kind kind, int digits)
{
    const char *end = read_digits(lexer, lexer->text + 2, 16);
    if (end - lexer->text != 2 + digits) {
        dw_ptx_fail(&lexer->work, "`%.2s` takes exactly %d hexadecimal digits", lexer->text,
                    digits);
    }
    lexer->kind = kind;
    return end;
}

/* The program may have chosen a locale with a decimal comma. */
static const char *read_decimal_float(dw_lexer *lexer)
{
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (plain == (locale_t)0) {
        dw_ptx_out_of_memory(&lexer->work);
    }
    char *end = NULL;
    const fenv_t previous = dw_use_default_floats();
    const double value = strtod_l(lexer->text, &end, plain);
    (void)fesetenv(&previous);
    freelocale(plain);
    memcpy(&lexer->bits, &value, sizeof value);
    lexer->kind = DW_TOKEN_DOUBLE;
    return end;
}

static const char *read_number(dw_lexer *lexer)
{
    const char *at = lexer->text;
    lexer->kind = DW_TOKEN_INTEGER;
    switch (*at == '0' ? at[1] | ' ' : 0) {
    case 'f': return read_float_bits(lexer, DW_TOKEN_SINGLE, SINGLE_DIGITS);
    case 'd': return read_float_bits(lexer, DW_TOKEN_DOUBLE, DOUBLE_DIGITS);
    case 'x': return read_digits(lexer, at + 2, 16);
    case 'b': return read_digits(lexer, at + 2, 2);
    default: break;
    }
    const char after = at[strspn(at, "0123456789")];
    if (after == '.' || after == 'e' || after == 'E') {
        return read_decimal_float(lexer);
    }
    return read_digits(lexer, at, *at == '0' ? 8 : 10);
}

const char *dw_lex_number(dw_lexer *lexer)
{
    const char *end = read_number(lexer);
    end += lexer->kind == DW_TOKEN_INTEGER && *end == 'U';
    if (dw_is_name_part(*end)) {
        dw_ptx_fail(&lexer->work, "a number runs into `%c`", *end);
    }
    return end;
}

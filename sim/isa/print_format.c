#include "isa/print_format.h"

#include <drywarp/drywarp.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "engine/blame.h"
#include "isa/debug.h"

#define FLOATS "eEfFgGaA"

enum { MOST_ARGUMENTS = 32, MOST_WIDTH = 1 << 20, NO_PRECISION = -1 };

typedef struct printing {
    const dw_printer *printer;
    uint64_t format;
    char next; /* the character before `format` */
    uint64_t arguments;
    uint32_t taken;
    dw_text *output;
} printing;

typedef struct conversion {
    char flags[sizeof "#0- +"];
    int width;
    int precision;
    uint32_t bytes;  /* of an integer */
    char length;     /* its last letter, or 0 */
    bool is_doubled; /* as in `hh` and `ll` */
    char letter;
} conversion;

static void advance(printing *p)
{
    p->next = (char)p->printer->read(p->printer->context, p->format++, 1);
}

static bool is_one_of(char character, const char *set)
{
    return character != '\0' && strchr(set, character) != NULL;
}

/* Measured on an H200: the GPU takes the wrong bytes for these, and for all that follow. */
static void warn_of_garbling(const printing *p, const char *what)
{
    dw_warn_of_difference(
        p->printer->self,
        dw_phrase_of("a GPU's printf garbles %s; here the format means what it does in C", what)
            .text);
}

static uint64_t take_argument(printing *p, uint32_t bytes)
{
    if (++p->taken > MOST_ARGUMENTS) {
        warn_of_garbling(p, "more than 32 arguments");
    }
    const uint64_t address = (p->arguments + bytes - 1) / bytes * bytes;
    p->arguments = address + bytes;
    return p->printer->read(p->printer->context, address, bytes);
}

static int read_number(printing *p)
{
    int64_t number = 0;
    if (p->next == '*') {
        warn_of_garbling(p, "most conversions with `*`");
        number = (int32_t)take_argument(p, sizeof(int32_t));
        advance(p);
    }
    for (; is_one_of(p->next, "0123456789") && llabs(number) <= MOST_WIDTH; advance(p)) {
        number = 10 * number + (p->next - '0');
    }
    if (llabs(number) > MOST_WIDTH) {
        dw_fail(p->printer->self, DW_KIND_UNSUPPORTED,
                "printf is given a width or precision above %d", MOST_WIDTH);
    }
    return (int)number;
}

static void read_length(printing *p, conversion *c)
{
    c->bytes = sizeof(int32_t);
    for (; is_one_of(p->next, "hljztL"); advance(p)) {
        c->bytes = p->next != 'h' ? sizeof(int64_t) : c->length == 'h' ? 1 : sizeof(int16_t);
        c->is_doubled = c->length == p->next;
        c->length = p->next;
    }
    if (c->bytes == 1 || is_one_of(c->length, "jztL") ||
        (c->is_doubled && is_one_of(p->next, FLOATS))) {
        warn_of_garbling(p, dw_phrase_of("the length `%.*s` there", 1 + c->is_doubled,
                                         (char[]){c->length, c->length})
                                .text);
    }
}

/* From after the percent sign up to the letter. */
static conversion read_conversion(printing *p)
{
    conversion c = {.precision = NO_PRECISION};
    for (; is_one_of(p->next, "#0- +"); advance(p)) {
        if (strchr(c.flags, p->next) == NULL) {
            c.flags[strlen(c.flags)] = p->next;
        }
    }
    c.width = read_number(p);
    if (p->next == '.') {
        advance(p);
        c.precision = read_number(p);
    }
    read_length(p, &c);
    c.letter = p->next;
    return c;
}

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
/* The value follows the width and the precision. */
static void append(printing *p, const conversion *c, const char *length, ...)
{
    va_list values;
    va_start(values, length);
    dw_text_vappend(p->output, dw_phrase_of("%%%s*.*%s%c", c->flags, length, c->letter).text,
                    values);
    va_end(values);
}
#pragma GCC diagnostic pop

static void print_integer(printing *p, const conversion *c)
{
    const uint32_t spare_bits = 64 - 8 * c->bytes;
    const uint64_t raised =
        take_argument(p, c->bytes > sizeof(int32_t) ? c->bytes : sizeof(int32_t)) << spare_bits;
    append(p, c, "ll", c->width, c->precision,
           is_one_of(c->letter, "di") ? (long long)raised >> spare_bits
                                      : (long long)(raised >> spare_bits));
}

static void print_string(printing *p, const conversion *c)
{
    const uint64_t address = take_argument(p, sizeof address);
    if (address == 0) {
        /* As in the C library, a precision does not cut this word short. */
        append(p, c, "", c->width, (size_t)c->precision < strlen("(null)") ? 0 : NO_PRECISION,
               "(null)");
        return;
    }
    int length = 0;
    while ((size_t)length < (size_t)c->precision && length < INT_MAX &&
           p->printer->read(p->printer->context, address + (size_t)length, 1) != 0) {
        length++;
    }
    append(p, c, "", c->width, length, (const char *)address);
}

static void print_conversion(printing *p, const conversion *c)
{
    if (is_one_of(c->letter, "diouxX")) {
        print_integer(p, c);
    } else if (is_one_of(c->letter, FLOATS)) {
        append(p, c, "", c->width, c->precision, dw_bits_as_f64(take_argument(p, sizeof(double))));
    } else if (c->letter == 'p') {
        append(p, c, "", c->width, c->precision, (void *)take_argument(p, sizeof(void *)));
    } else if (c->letter == 'c' && c->length == 0) {
        append(p, c, "", c->width, NO_PRECISION, (int)(uint8_t)take_argument(p, sizeof(int32_t)));
    } else if (c->letter == 's' && c->length == 0) {
        print_string(p, c);
    } else if (c->letter == '%' || c->letter == '\0') {
        dw_text_append(p->output, "%%");
    } else if (is_one_of(c->letter, "csnCSm$'qbB")) {
        dw_fail(p->printer->self, DW_KIND_UNSUPPORTED,
                "printf is given a conversion with `%.1s%c`, which a GPU does not support",
                &c->length, c->letter);
    } else {
        dw_text_append(p->output, "%%%c", c->letter);
    }
}

uint32_t dw_print(const dw_printer *printer, uint64_t format, uint64_t arguments)
{
    dw_cluster *cluster = printer->self->cluster;
    printing p = {printer, format, .arguments = arguments, .output = &cluster->output};
    for (advance(&p); p.next != '\0';) {
        const char first = p.next;
        advance(&p);
        if (first != '%') {
            dw_text_append(p.output, "%c", first);
            continue;
        }
        const conversion c = read_conversion(&p);
        print_conversion(&p, &c);
        if (c.letter != '\0') {
            advance(&p);
        }
    }
    dw_after_printing(cluster);
    return p.taken < MOST_ARGUMENTS ? p.taken : MOST_ARGUMENTS;
}

/* Strings for reports and kernel output. */
#ifndef DW_ENGINE_TEXT_H
#define DW_ENGINE_TEXT_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>

#define DW_PRINTF_LIKE(format_index)                                                               \
    __attribute__((format(printf, format_index, (format_index) + 1)))
#define DW_VPRINTF_LIKE(format_index) __attribute__((format(printf, format_index, 0)))

/* A growing string. All zeros is the empty one. */
typedef struct dw_text {
    char *bytes;
    size_t length;
    size_t capacity;
    bool truncated; /* an append failed */
} dw_text;

void dw_text_append(dw_text *text, const char *format, ...) DW_PRINTF_LIKE(2);
void dw_text_vappend(dw_text *text, const char *format, va_list arguments) DW_VPRINTF_LIKE(2);
const char *dw_text_string(const dw_text *text);

/* Unlike a format, this keeps NUL bytes. False if memory has run out. */
bool dw_text_append_text(dw_text *text, const dw_text *more);
void dw_text_release(dw_text *text);

/* A few words returned by value, for use as `phrase(...).text` in an argument list. */
typedef struct dw_phrase {
    char text[160];
} dw_phrase;

dw_phrase dw_phrase_of(const char *format, ...) DW_PRINTF_LIKE(1);

#endif

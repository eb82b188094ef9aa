#include "engine/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool reserve(dw_text *text, size_t more)
{
    const size_t needed = text->length + more + 1;
    if (needed <= text->capacity) {
        return true;
    }
    char *bytes = realloc(text->bytes, 2 * needed);
    if (bytes == NULL) {
        return false;
    }
    text->bytes = bytes;
    text->capacity = 2 * needed;
    return true;
}

void dw_text_vappend(dw_text *text, const char *format, va_list arguments)
{
    va_list measured;
    va_copy(measured, arguments);
    const int length = vsnprintf(NULL, 0, format, measured);
    va_end(measured);
    if (length < 0 || !reserve(text, (size_t)length)) {
        text->truncated = true;
        return;
    }
    (void)vsnprintf(text->bytes + text->length, (size_t)length + 1, format, arguments);
    text->length += (size_t)length;
}

void dw_text_append(dw_text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    dw_text_vappend(text, format, arguments);
    va_end(arguments);
}

bool dw_text_append_text(dw_text *text, const dw_text *more)
{
    if (!reserve(text, more->length)) {
        return false;
    }
    memcpy(text->bytes + text->length, dw_text_string(more), more->length + 1);
    text->length += more->length;
    return true;
}

const char *dw_text_string(const dw_text *text)
{
    return text->length > 0 ? text->bytes : "";
}

void dw_text_release(dw_text *text)
{
    free(text->bytes);
    *text = (dw_text){0};
}

dw_phrase dw_phrase_of(const char *format, ...)
{
    dw_phrase phrase;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(phrase.text, sizeof phrase.text, format, arguments);
    va_end(arguments);
    return phrase;
}

#include "report/demangle.h"

#include <ctype.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "report/demangler.h"

enum { MOST_LEVELS = 4 };

static bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

/* NULL on failure. Without the prefix, the demangler would take `f` for the type float. */
static char *try_demangling(const char *mangled)
{
    return starts_with(mangled, "_Z") ? dw_run_demangler(mangled) : NULL;
}

/* An identifier is its length and then itself. Returns its length, or 0 if there is none. */
static size_t identifier_at(const char *at, const char **identifier)
{
    char *end = NULL;
    const size_t length = isdigit((unsigned char)*at) ? strtoul(at, &end, 10) : 0;
    *identifier = end;
    return length > 0 && strnlen(end, length) == length ? length : 0;
}

/* Such a name is _ZZ, the function, E, an identifier, and perhaps _ and a number. */
static bool append_local_variable(dw_text *out, const char *mangled)
{
    const char *at = starts_with(mangled, "_ZZ") ? strchr(mangled, 'E') : NULL;
    for (; at != NULL; at = strchr(at + 1, 'E')) {
        const char *name = NULL;
        const size_t length = identifier_at(at + 1, &name);
        if (length > 0 && name[length + strspn(name + length, "_0123456789")] == '\0') {
            dw_text_append(out, "%.*s", (int)length, name);
            return true;
        }
    }
    return false;
}

/* The scopes and the name, up to the first template arguments. */
static bool append_outline(dw_text *out, const char *mangled)
{
    if (!starts_with(mangled, "_Z")) {
        return false;
    }
    const char *at = mangled + 2 + strspn(mangled + 2, "ZNKL");
    const bool is_nested = memchr(mangled, 'N', (size_t)(at - mangled)) != NULL;
    const char *name = NULL;
    size_t length = identifier_at(at, &name);
    for (; length > 0; length = is_nested ? identifier_at(at, &name) : 0) {
        if (!starts_with(name, "_INTERNAL_")) {
            dw_text_append(out, "%s%.*s", out->length > 0 ? "::" : "", (int)length, name);
        }
        at = name + length;
    }
    if (out->length > 0 && *at == 'I') {
        dw_text_append(out, "<...>");
    }
    return out->length > 0;
}

/* The length of what begins at `at` and must not be looked into: a group in round, square or curly
 * brackets, an operator's name, or one character. */
static size_t unit_length(const char *at)
{
    const size_t keyword = strlen("operator");
    if (starts_with(at, "operator")) {
        const bool is_spelled = at[keyword] == ' ';
        return keyword + (starts_with(at + keyword, "()")
                              ? 2
                              : is_spelled + strspn(at + keyword, "<>=!+-*/%&|^~[],"));
    }
    size_t length = 0;
    size_t depth = 0;
    do {
        depth += strchr("([{", at[length]) != NULL;
        depth -= depth > 0 && strchr(")]}", at[length]) != NULL;
    } while (at[++length] != '\0' && depth > 0);
    return length;
}

/* Of parameters with their qualifier, or of a scope that tells the reader nothing; else 0. */
static size_t clutter_length(const char *at)
{
    const bool is_internal = starts_with(at, "_INTERNAL_");
    if (*at != '(' && !is_internal) {
        return starts_with(at, " const") && !isalnum((unsigned char)at[6]) ? strlen(" const") : 0;
    }
    const size_t length = is_internal ? strcspn(at, ":") : unit_length(at);
    const bool is_scope = is_internal || starts_with(at, "(anonymous ");
    return length + (is_scope && starts_with(at + length, "::") ? 2 : 0);
}

static void append_shortened(dw_text *out, const char *whole, uint32_t levels)
{
    uint32_t depth = 0;
    for (const char *at = whole; *at != '\0';) {
        const size_t clutter = depth == 0 ? clutter_length(at) : 0;
        const size_t length = clutter > 0 ? clutter : unit_length(at);
        depth -= *at == '>' && depth > 0;
        if (clutter == 0 && depth == 0 && *at == ' ' && at[1] != '<') {
            out->length = 0; /* that was the result's type */
        } else if (clutter == 0 && depth <= levels) {
            dw_text_append(out, "%.*s%s", (int)length, at,
                           *at == '<' && depth == levels ? "..." : "");
        }
        depth += *at == '<';
        at += length;
    }
}

static bool append_fitting(dw_text *out, const char *mangled, size_t width)
{
    char *whole = try_demangling(mangled);
    for (uint32_t levels = MOST_LEVELS; whole != NULL; levels--) {
        out->length = 0;
        append_shortened(out, whole, levels);
        if (out->length <= width || levels == 0) {
            break;
        }
    }
    free(whole);
    return out->length > 0;
}

dw_phrase dw_short_name(const char *mangled, size_t width)
{
    dw_text text = {0};
    const bool is_known = append_local_variable(&text, mangled) ||
                          append_fitting(&text, mangled, width) || append_outline(&text, mangled);
    const char *name = is_known ? dw_text_string(&text) : mangled;
    const size_t length = strlen(name);
    /* A name says most at its end. */
    const dw_phrase phrase = length <= DW_NAME_WIDTH
                                 ? dw_phrase_of("%s", name)
                                 : dw_phrase_of("%.37s...%s", name, name + length - 60);
    dw_text_release(&text);
    return phrase;
}

char *dw_demangled(const char *mangled)
{
    char *whole = try_demangling(mangled);
    dw_text text = {0};
    if (whole == NULL) {
        const bool has_outline = append_outline(&text, mangled);
        dw_text_append(&text, has_outline ? " [%s]" : "%s", mangled);
    }
    return whole != NULL ? whole : text.bytes;
}

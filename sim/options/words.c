#include "options/words.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

enum { NAME_SIZE = 48, MOST_SUGGESTIONS = 3 };

typedef struct spelling {
    char text[NAME_SIZE];
} spelling;

#define KIND_NAME(identifier, name, status, help) name,
static const char *const kind_names[DW_KIND_COUNT] = {DW_KINDS(KIND_NAME)};

/* strtoull would take signs and spaces, and turn -1 into a huge number. */
bool dw_parse_decimal(const char *text, size_t length, uint64_t *value)
{
    *value = 0;
    for (size_t i = 0; i < length; i++) {
        const uint64_t digit = (uint64_t)text[i] - '0';
        if (digit > 9 || *value > (UINT64_MAX - digit) / 10)
            return false;
        *value = *value * 10 + digit;
    }
    return length > 0;
}

const char *dw_kind_name(dw_kind kind)
{
    return kind_names[kind];
}

static spelling normalized(const char *text)
{
    spelling name = {""};
    for (size_t i = 0; i + 1 < NAME_SIZE && text[i] != '\0'; i++)
        name.text[i] = (char)(strchr("_ ", text[i]) ? '-' : tolower((unsigned char)text[i]));
    return name;
}

bool dw_kind_parse(const char *text, dw_kind *kind)
{
    const spelling name = normalized(text);
    for (dw_kind each = 0; each < DW_KIND_COUNT; each++) {
        if (strcmp(name.text, kind_names[each]) == 0) {
            *kind = each;
            return true;
        }
    }
    return false;
}

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* Levenshtein's distance, a row at a time. Both names are shorter than NAME_SIZE. */
static size_t distance(const char *from, const char *to)
{
    const size_t length = strlen(to);
    size_t row[NAME_SIZE];
    for (size_t j = 0; j <= length; j++)
        row[j] = j;
    for (; *from != '\0'; from++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= length; j++) {
            const size_t replaced = diagonal + (*from != to[j - 1]);
            diagonal = row[j];
            row[j] = least(replaced, least(row[j], row[j - 1]) + 1);
        }
    }
    return row[length];
}

/* Near enough, and no other kind is nearer. */
static bool is_slip(const char *typed, const char *name)
{
    const size_t slips = distance(typed, name);
    if (slips > 2 + strlen(name) / 12)
        return false;
    for (dw_kind each = 0; each < DW_KIND_COUNT; each++)
        if (distance(typed, kind_names[each]) < slips)
            return false;
    return true;
}

static bool overlaps(const char *typed, const char *name)
{
    return strlen(typed) >= 3 && (strstr(name, typed) || strstr(typed, name));
}

/* Lists the first few kinds that `is_near` accepts, and returns how many that was. */
static size_t suggest(const char *text, bool (*is_near)(const char *, const char *),
                      const char *found[MOST_SUGGESTIONS])
{
    const spelling typed = normalized(text);
    size_t count = 0;
    for (dw_kind each = 0; each < DW_KIND_COUNT && count < MOST_SUGGESTIONS; each++)
        if (is_near(typed.text, kind_names[each]))
            found[count++] = kind_names[each];
    return count;
}

bool dw_kind_is_mistyped(const char *text)
{
    const char *found[MOST_SUGGESTIONS];
    return suggest(text, is_slip, found) > 0;
}

void dw_kind_explain(const char *text, char *error, size_t error_size)
{
    const char *found[MOST_SUGGESTIONS];
    const size_t count = suggest(text, dw_kind_is_mistyped(text) ? is_slip : overlaps, found);
    size_t used =
        (size_t)snprintf(error, error_size, "there is no kind of finding '%.64s'; %s", text,
                         count > 0 ? "did you mean" : "`drywarp explain` lists them");
    for (size_t i = 0; i < count && used < error_size; i++)
        used += (size_t)snprintf(error + used, error_size - used, " '%s'%s", found[i],
                                 i + 1 < count ? " or" : "?");
}

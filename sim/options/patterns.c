#include "options/patterns.h"

#include <string.h>

static int nesting(char character)
{
    return (character == '<' || character == '(') - (character == '>' || character == ')');
}

/* A bracket that is never closed, as in `gemm<*`, holds nothing. */
static size_t pattern_length(const char *list)
{
    int depth = 0;
    size_t length = 0;
    for (; list[length] != '\0' && (depth > 0 || list[length] != ','); length++)
        depth += nesting(list[length]);
    return depth > 0 ? strcspn(list, ",") : length;
}

bool dw_pattern_take(const char **list, dw_pattern *pattern)
{
    if (!*list)
        return false;
    *list += strspn(*list, ", ");
    *pattern = (dw_pattern){*list, pattern_length(*list)};
    *list += pattern->length;
    return pattern->length > 0;
}

/* Only the latest star need ever take more. */
static bool spells(dw_pattern pattern, const char *name, const char *end)
{
    size_t at = 0;
    size_t after_star = 0;
    const char *starred = NULL;
    while (name < end || at < pattern.length) {
        const int wanted = at < pattern.length ? pattern.text[at] : '\0';
        if (wanted == '*') {
            after_star = ++at;
            starred = name;
        } else if (wanted == ' ') {
            at++;
        } else if (name < end && *name == ' ') {
            name++;
        } else if (name < end && (wanted == '?' || wanted == *name)) {
            at++;
            name++;
        } else if (starred && starred < end) {
            at = after_star;
            name = ++starred;
        } else {
            return false;
        }
    }
    return true;
}

/* Tries the name up to each outermost bracket, and to its end. */
static bool spells_start(dw_pattern pattern, const char *name)
{
    int depth = 0;
    const char *end = name;
    for (; *end != '\0'; depth += nesting(*end++))
        if (depth == 0 && end > name && nesting(*end) > 0 && spells(pattern, name, end))
            return true;
    return spells(pattern, name, end);
}

bool dw_pattern_names(dw_pattern pattern, const char *mangled, const char *demangled)
{
    int depth = 0;
    for (const char *start = demangled; *start != '\0'; depth += nesting(*start++)) {
        const bool starts_word = start == demangled || (depth == 0 && strchr(" :", start[-1]));
        if (starts_word && spells_start(pattern, start))
            return true;
    }
    return spells_start(pattern, mangled);
}

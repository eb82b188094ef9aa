/* Which kernels a wrong name may have meant. */
#include <string.h>

#include "ptx/load/common/catalog.h"
#include "report/demangle.h"

enum { MOST_SUGGESTIONS = 3, MOST_COMPARED = 64, MOST_TYPOS = 2 };

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* Levenshtein's, between the names' beginnings. */
static size_t edit_distance(const char *a, const char *b)
{
    const size_t width = strnlen(b, MOST_COMPARED);
    size_t row[MOST_COMPARED + 1];
    for (size_t j = 0; j <= width; j++) {
        row[j] = j;
    }
    for (size_t i = 0; i < MOST_COMPARED && a[i] != '\0'; i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= width; j++) {
            const size_t replaced = diagonal + (a[i] != b[j - 1]);
            diagonal = row[j];
            row[j] = least(replaced, least(row[j], row[j - 1]) + 1);
        }
    }
    return row[width];
}

static size_t distance(const char *given, const char *mangled)
{
    dw_phrase name = dw_short_name(mangled, 0);
    name.text[strcspn(name.text, "<")] = '\0';
    if (strcasestr(mangled, given) != NULL || strcasestr(given, name.text) != NULL) {
        return 0;
    }
    return least(edit_distance(given, name.text), edit_distance(given, mangled));
}

/* Returns how many kernels are within `reach`. */
static size_t list_within(const dw_module *module, const char *given, size_t reach, dw_text *list)
{
    size_t count = 0;
    for (size_t i = 0; i < module->kernel_count; i++) {
        const char *name = dw_module_kernel_name(module, i);
        if (distance(given, name) <= reach && count++ < MOST_SUGGESTIONS) {
            dw_text_append(list, "%s`%.120s%s`", count > 1 ? ", " : "", name,
                           strlen(name) > 120 ? "..." : "");
        }
    }
    if (count > MOST_SUGGESTIONS) {
        dw_text_append(list, " and %zu more", count - MOST_SUGGESTIONS);
    }
    return count;
}

void dw_suggest_kernels(const dw_module *module, const char *name, dw_refusal *refusal)
{
    dw_text list = {0};
    if (list_within(module, name, MOST_TYPOS, &list) > 0) {
        dw_advise(refusal, "did you mean %s?", dw_text_string(&list));
    } else if (list_within(module, name, SIZE_MAX, &list) > 0) {
        dw_advise(refusal, "it has %s", dw_text_string(&list));
    } else {
        dw_advise(refusal, "it defines no `.entry` at all");
    }
    dw_text_release(&list);
}

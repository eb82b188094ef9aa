#include "json/values.h"

#include "json/formats.h"

#include <stdlib.h>
#include <string.h>

const finding_list finding_lists[FINDING_LISTS] = {
    {"findings", DW_RECORD_ERROR, DW_RECORD_WARNING},
    {"suppressed", DW_RECORD_SUPPRESSED, DW_RECORD_SUPPRESSED},
    {"obstacles", DW_RECORD_GAVE_UP, DW_RECORD_BAD_USAGE},
};

bool formats_available(void)
{
    return true;
}

/* The length of the character that starts `text`, or 0. Jansson is the judge of what is UTF-8. */
static size_t character_length(const char *text)
{
    for (size_t length = 1; length <= 4 && text[length - 1] != '\0'; length++) {
        json_t *character = json_stringn(text, length);
        json_decref(character);
        if (character)
            return length;
    }
    return 0;
}

static const char *repaired(const char *text)
{
    static const char replacement[3] = "\xef\xbf\xbd";
    char *result = keep(sizeof replacement * strlen(text) + 1);
    for (char *end = result; *text != '\0';) {
        const size_t length = character_length(text);
        end =
            length > 0 ? mempcpy(end, text, length) : mempcpy(end, replacement, sizeof replacement);
        text += length > 0 ? length : 1;
    }
    return result;
}

json_t *value_of_text(const char *text)
{
    json_t *value = text ? json_string(text) : json_null();
    return value || !text ? value : json_string(repaired(text));
}

json_t *value_of_words(const word_list *list)
{
    json_t *array = json_array();
    for (size_t i = 0; i < list->count; i++)
        value_append(array, value_of_text(list->words[i]));
    return array;
}

void value_append(json_t *array, json_t *value)
{
    if (json_array_append_new(array, value) != 0)
        out_of_memory();
}

const char *value_dump(json_t *value)
{
    char *text = value ? json_dumps(value, JSON_INDENT(2)) : NULL;
    if (!text)
        out_of_memory();
    const char *kept = keep_text(text);
    free(text);
    json_decref(value);
    return kept;
}

/* clang-format off */
json_t *value_of_omissions(const omissions *skipped)
{
    return json_pack("{s:I, s:I, s:o, s:I, s:I, s:I, s:I, s:I, s:o, s:b}",
                     "unchecked_launches", (json_int_t)skipped->unchecked,
                     "unrun_launches", (json_int_t)skipped->not_run,
                     "kernels", value_of_words(&skipped->kernels),
                     "sampled_launches", (json_int_t)skipped->sampled,
                     "widened_launches", (json_int_t)skipped->widened,
                     "clusters", (json_int_t)skipped->clusters,
                     "checked_clusters", (json_int_t)skipped->clusters_checked,
                     "run_clusters", (json_int_t)skipped->clusters_run,
                     "unmatched_patterns", value_of_words(&skipped->unmatched),
                     "timed_out", skipped->timed_out);
}
/* clang-format on */

/* What the formats share. */
#ifndef DRYWARP_CLI_JSON_VALUES_H
#define DRYWARP_CLI_JSON_VALUES_H

#include "report.h"

#include <jansson.h>

/* The members of a JSON report that list findings, and what is listed in each. */
typedef struct finding_list {
    const char *name;
    dw_record first_effect;
    dw_record last_effect;
} finding_list;
enum { FINDING_LISTS = 3 };
extern const finding_list finding_lists[FINDING_LISTS];

/* A string, with U+FFFD for each byte that is not UTF-8. NULL gives null. */
json_t *value_of_text(const char *text);
json_t *value_of_words(const word_list *list);

json_t *value_of_omissions(const omissions *skipped);

/* Both take over `value`, which is NULL if memory ran out. */
void value_append(json_t *array, json_t *value);
const char *value_dump(json_t *value);

#endif

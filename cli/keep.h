/* Memory that lasts as long as the command. If there is none, the command ends with status 67. */
#ifndef DRYWARP_CLI_KEEP_H
#define DRYWARP_CLI_KEEP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Zeroed. */
void *keep(size_t bytes);

/* NULL stays NULL. */
const char *keep_text(const char *text);
char *keep_format(const char *format, ...) __attribute__((format(printf, 1, 2)));

_Noreturn void out_of_memory(void);

typedef struct word_list {
    const char **words;
    size_t count;
} word_list;

/* Adds a copy. */
void word_list_add(word_list *list, const char *word);
bool word_list_has(const word_list *list, const char *word);
void word_list_add_once(word_list *list, const char *word);

/* Such as "2 launches". */
const char *counted(uint64_t count, const char *one, const char *many);

#endif

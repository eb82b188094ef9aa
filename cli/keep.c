#include "keep.h"

#include "command.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The chain shows a leak checker that the blocks are kept on purpose. */
typedef struct block {
    struct block *older;
    max_align_t bytes[];
} block;

static block *volatile newest;

void out_of_memory(void)
{
    fputs("drywarp: out of memory\n", stderr);
    exit(EXIT_GAVE_UP);
}

void *keep(size_t bytes)
{
    block *added = calloc(1, sizeof *added + bytes);
    if (!added)
        out_of_memory();
    added->older = newest;
    newest = added;
    return added->bytes;
}

const char *keep_text(const char *text)
{
    return text ? keep_format("%s", text) : NULL;
}

char *keep_format(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = NULL;
    const int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    if (length < 0)
        out_of_memory();
    char *kept = memcpy(keep((size_t)length + 1), text, (size_t)length + 1);
    free(text);
    return kept;
}

void word_list_add(word_list *list, const char *word)
{
    const bool is_full = (list->count & (list->count - 1)) == 0;
    if (is_full) {
        const char **words = keep((2 * list->count + 1) * sizeof *words);
        for (size_t i = 0; i < list->count; i++)
            words[i] = list->words[i];
        list->words = words;
    }
    list->words[list->count++] = keep_text(word);
}

bool word_list_has(const word_list *list, const char *word)
{
    for (size_t i = 0; i < list->count; i++)
        if (strcmp(list->words[i], word) == 0)
            return true;
    return false;
}

void word_list_add_once(word_list *list, const char *word)
{
    if (!word_list_has(list, word))
        word_list_add(list, word);
}

const char *counted(uint64_t count, const char *one, const char *many)
{
    return keep_format("%" PRIu64 " %s", count, count == 1 ? one : many);
}

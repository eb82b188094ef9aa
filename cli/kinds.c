#include "kinds.h"

#include "keep.h"

#include <string.h>

/* Returns the text before `divider`, and moves `*rest` past it. */
static const char *take_until(const char **rest, const char *divider)
{
    const char *start = *rest;
    const char *end = strstr(start, divider);
    *rest = end ? end + strlen(divider) : "";
    return end ? keep_format("%.*s", (int)(end - start), start) : start;
}

const explanation *explanation_of(const char *kind)
{
    const kind_file *file = kind_files;
    while (file->kind && strcmp(file->kind, kind) != 0)
        file++;
    if (!file->kind)
        return NULL;
    const char *rest = file->text;
    explanation *parts = keep(sizeof *parts);
    parts->summary = take_until(&rest, "\n\n");
    parts->meaning = take_until(&rest, "\n\nhost:\n");
    parts->host = take_until(&rest, "kernel:\n");
    parts->kernel = rest;
    return parts;
}

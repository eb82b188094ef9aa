#include "timeline.h"

#include "command.h"
#include "options/files.h"
#include "trace/book.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static const char *file; /* NULL if no timeline is wanted */
static dw_book book;

int timeline_check(const char *path, const outputs *others, const char *invocation)
{
    if (!path)
        return EXIT_SUCCESS;
    if (dw_is_same_file(path, others->json) || dw_is_same_file(path, others->sarif))
        return usage_error(invocation, "--trace and a report both name '%s'", path);
    return outputs_check_path(path, invocation);
}

void timeline_prepare(uint64_t most_events)
{
    const char *path = getenv(DW_TRACE_VARIABLE);
    file = path && *path != '\0' ? keep_text(path) : NULL;
    book.most_events = most_events;
    if (setenv(DW_COLLECTED_TRACE_VARIABLE, file ? file : "", 1) != 0)
        out_of_memory();
}

/* An inner `drywarp run` passes on its journal, whose timeline may be another. */
void timeline_gather(char *fields)
{
    const char *chapter = NULL;
    bool failed = false;
    bool is_ours = false;
    const char *name = NULL;
    char *value = NULL;
    while (file && dw_journal_take_field(&fields, &name, &value)) {
        is_ours |= strcmp(name, "file") == 0 && strcmp(value, file) == 0;
        failed |= strcmp(name, "failed") == 0 && strcmp(value, "0") != 0;
        chapter = strcmp(name, "chapter") == 0 ? value : chapter;
    }
    if (is_ours)
        dw_book_add(&book, dw_book_has_room(&book, failed) ? chapter : NULL);
}

void timeline_write(report *all)
{
    if (file && !dw_book_write(&book, file)) {
        const char *problem = keep_format("cannot write '%s': %s", file, strerror(errno));
        fprintf(stderr, "drywarp: %s\n", problem);
        report_obstacle(all, DW_RECORD_GAVE_UP, "invalid-argument", problem);
    }
    dw_book_release(&book);
}

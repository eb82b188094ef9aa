#include "trace/publish.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "options/files.h"
#include "options/journal.h"
#include "trace/book.h"

/* A larger file is rewritten only each time it has doubled, after a failure, and at the exit. */
enum { SMALL_BYTES = 1 << 20 };

/* A file that this process writes itself. The reports' lock guards the list. */
typedef struct own_file {
    struct own_file *next;
    dw_text name; /* as it was given */
    dw_text path; /* programs change directory */
    dw_book book;
    uint64_t bytes_written;
    bool is_stale;
    bool has_failed;
} own_file;

static own_file *files;
static pid_t writer;

static void write_file(own_file *file)
{
    file->is_stale = false;
    file->bytes_written = file->book.bytes;
    if (!dw_book_write(&file->book, dw_text_string(&file->path)) && !file->has_failed) {
        file->has_failed = true;
        fprintf(stderr, "drywarp: cannot write '%s': %s\n", dw_text_string(&file->name),
                strerror(errno));
    }
}

/* A forked child that launched nothing leaves its parent's files alone. */
static void finish_files(void)
{
    if (getpid() != writer) {
        return;
    }
    dw_report_begin();
    for (own_file *file = files; file != NULL; file = file->next) {
        if (file->is_stale) {
            write_file(file);
        }
    }
    dw_report_end();
}

static own_file *file_named(const dw_launch_config *config)
{
    own_file *file = files;
    while (file != NULL && strcmp(dw_text_string(&file->name), config->trace) != 0) {
        file = file->next;
    }
    if (file != NULL || (files == NULL && atexit(finish_files) != 0)) {
        return file;
    }
    file = calloc(1, sizeof *file);
    if (file != NULL) {
        char here[PATH_MAX];
        const bool is_relative = config->trace[0] != '/' && getcwd(here, sizeof here) != NULL;
        dw_text_append(&file->name, "%s", config->trace);
        dw_text_append(&file->path, "%s%s%s", is_relative ? here : "", is_relative ? "/" : "",
                       config->trace);
        file->book.most_events = config->trace_events;
        file->next = files;
        files = file;
    }
    return file;
}

static void add_to_file(const dw_trace *trace, const dw_traced_launch *launch, bool failed)
{
    own_file *file = file_named(launch->config);
    if (file == NULL) {
        return;
    }
    char *chapter = dw_book_has_room(&file->book, failed) ? dw_chapter_of(trace, launch) : NULL;
    dw_book_add(&file->book, chapter);
    writer = getpid();
    file->is_stale = true;
    const uint64_t bytes = file->book.bytes;
    if (chapter != NULL && !dw_is_stream(dw_text_string(&file->path)) &&
        (failed || bytes < SMALL_BYTES || bytes >= 2 * file->bytes_written)) {
        write_file(file);
    }
    free(chapter);
}

/* The journal has the book's bounds, so that no number of processes makes it grow without end. */
static void add_to_journal(const dw_trace *trace, const dw_traced_launch *launch, bool failed)
{
    static uint64_t chapters;
    const dw_book sent = {.most_events = launch->config->trace_events,
                          .chapters = chapters,
                          .bytes = dw_journal_bytes()};
    char *chapter = dw_book_has_room(&sent, failed) ? dw_chapter_of(trace, launch) : NULL;
    chapters += chapter != NULL;
    dw_entry entry;
    dw_entry_begin(&entry, DW_RECORD_TRACE);
    dw_entry_text(&entry, "file", launch->config->trace);
    dw_entry_number(&entry, "failed", failed);
    dw_entry_text(&entry, "chapter", chapter);
    dw_entry_end(&entry);
    free(chapter);
}

void dw_trace_publish(const dw_trace *trace, const dw_traced_launch *launch)
{
    const char *collected = getenv(DW_COLLECTED_TRACE_VARIABLE);
    const bool failed = dw_diagnoses_status(launch->diagnoses) != DW_OK;
    dw_report_begin();
    if (collected != NULL && strcmp(collected, launch->config->trace) == 0) {
        add_to_journal(trace, launch, failed);
    } else {
        add_to_file(trace, launch, failed);
    }
    dw_report_end();
}

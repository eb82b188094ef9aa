/* How a program's outcome reaches `drywarp run`, even if the program ignores statuses, crashes
 * later, or is a script that runs several programs.
 *
 * The command names a private file in the environment, and the library appends a line to it for
 * each event, in one write. Without the variable nothing is written. A line is a record's name,
 * then fields as NAME=VALUE, each after a tab; a value spells tab, newline and `%` as %XX. Records
 * and fields are only ever added, any field may be absent, and a reader skips what it does not
 * know, so the command and the library need not be of one release.
 *
 * A launch has: unchecked, schedules, exhaustive, leader (0 or 1), identity (a hash) and, if
 * a replay file was given, replayed (0 or 1). One that was not chosen has left-out. One that was
 * sampled has clusters, checked, started and widened (0 or 1).
 * Where launches are chosen or timed, `launching` comes before each. It has kernel, fate (checked,
 * unchecked or skipped), and matched for each pattern that names the kernel.
 * A finding has: kind, at and other (LINE:FILE), occurrences and, unless it is a repeat or
 * suppressed, kernel, message, text, replay and its remarks. A remark is a field named detail, note
 * or help, with remark-at before it if it has a place. If a place was inlined, callers is a hash of
 * the calls that lead to both.
 * A `trace` has file, failed (0 or 1) and, if there is room, a chapter as in trace/book.h. */
#ifndef DRYWARP_OPTIONS_JOURNAL_H
#define DRYWARP_OPTIONS_JOURNAL_H

#include <drywarp/findings.h>

#include <stdio.h>

#define DW_JOURNAL_VARIABLE "DRYWARP_JOURNAL"

typedef enum dw_record {
    DW_RECORD_FAILED, /* launches, from the worst verdict to the best */
    DW_RECORD_INCOMPLETE,
    DW_RECORD_SAMPLED,
    DW_RECORD_PROVED,
    DW_RECORD_ERROR, /* findings */
    DW_RECORD_WARNING,
    DW_RECORD_SUPPRESSED,
    DW_RECORD_GAVE_UP,   /* the emulator met a limit, or memory ran out */
    DW_RECORD_BAD_USAGE, /* an option is wrong */
    DW_RECORD_LAUNCHING,
    DW_RECORD_TRACE,
    DW_RECORD_UNKNOWN
} dw_record;

/* For a launch, its verdict. */
const char *dw_record_name(dw_record record);
dw_record dw_record_named(const char *name);

/* A line being written. If memory runs out, the record goes without its fields. */
typedef struct dw_entry {
    dw_record record;
    FILE *stream; /* NULL if nobody listens */
    char *line;
    size_t length;
} dw_entry;

void dw_entry_begin(dw_entry *entry, dw_record record);
void dw_entry_text(dw_entry *entry, const char *name, const char *text); /* NULL adds nothing */
void dw_entry_number(dw_entry *entry, const char *name, uint64_t number);
void dw_entry_place(dw_entry *entry, const char *name, const char *file, uint32_t line);
void dw_entry_end(dw_entry *entry);

/* How much has been written, by all processes. */
uint64_t dw_journal_bytes(void);

/* Starts on a line that was read, and leaves `*line` at its fields. The line is also passed on to
 * this process's own journal, so that one `drywarp run` may run inside another. */
dw_record dw_journal_take_record(char **line);

/* Decodes the next field in place. False if there is none. */
bool dw_journal_take_field(char **line, const char **name, char **value);

#endif

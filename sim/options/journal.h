/* How a program's outcome reaches `drywarp run`, even if the program ignores statuses, crashes
 * later, or is a script that runs several programs.
 *
 * The command names a private file in the environment, and the library appends a line to it for
 * each event, in one write. Without the variable nothing is written. A line is a record's name
 * and perhaps some text; names are only ever added, and a reader skips those it does not know,
 * so the command and the library need not be of one release. */
#ifndef DRYWARP_OPTIONS_JOURNAL_H
#define DRYWARP_OPTIONS_JOURNAL_H

#include <drywarp/findings.h>

#include <stdio.h>

#define DW_JOURNAL_VARIABLE "DRYWARP_JOURNAL"

/* A launch has ended. `unchecked` may be NULL. */
void dw_journal_launch(dw_verdict verdict, const char *unchecked);

void dw_journal_finding(dw_severity severity);

/* The emulator could not do its job: it met a limit, or memory ran out. */
void dw_journal_gave_up(void);

/* The environment holds a bad option. */
void dw_journal_bad_usage(void);

typedef enum dw_record {
    DW_RECORD_FAILED, /* launches, from the worst verdict to the best */
    DW_RECORD_INCOMPLETE,
    DW_RECORD_SAMPLED,
    DW_RECORD_PROVED,
    DW_RECORD_ERROR,
    DW_RECORD_WARNING,
    DW_RECORD_GAVE_UP,
    DW_RECORD_BAD_USAGE,
    DW_RECORD_KINDS
} dw_record;

enum { DW_JOURNAL_LINE_SIZE = 512 };

typedef struct dw_journal_tally {
    uint64_t count[DW_RECORD_KINDS];
    char unchecked[DW_JOURNAL_LINE_SIZE]; /* by the first incomplete launch that says */
} dw_journal_tally;

/* For a launch, its verdict. */
const char *dw_record_name(dw_record record);

/* Counts a journal's records. It also passes them on to this process's own journal, so that one
 * `drywarp run` may run inside another. */
dw_journal_tally dw_journal_read(FILE *journal);

#endif

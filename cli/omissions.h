/* Accounting for what the options for big programs leave out. */
#ifndef DRYWARP_CLI_OMISSIONS_H
#define DRYWARP_CLI_OMISSIONS_H

#include "report.h"

/* What the journal's `launching` records have said so far. */
typedef struct launch_log {
    word_list kernels;
    word_list matched;  /* patterns */
    const char *latest; /* the kernel of a launch that has not ended, or NULL */
} launch_log;

void omissions_note_launching(omissions *skipped, launch_log *log, char *fields);

/* Takes a field of a launch's record, if it is about a sample. */
void omissions_note_sample(omissions *skipped, const char *name, uint64_t value);

/* After the journal: calls out patterns that named nothing, a choice of nothing, and where the
 * time limit found the program. */
void omissions_conclude(report *all, const launch_log *log);

/* For a shard of the same run. */
void omissions_merge(omissions *all, const omissions *part);

/* Whether there were launches, and none was chosen. */
bool omissions_are_total(const report *all);

/* For the summary. It is empty, or starts with "; ". */
const char *omissions_clause(const omissions *skipped);

#endif

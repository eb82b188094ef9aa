/* What a run comes to: a line on stderr, and an exit status. */
#ifndef DRYWARP_CLI_OUTCOME_H
#define DRYWARP_CLI_OUTCOME_H

#include "child.h"
#include "options/journal.h"

/* Prints the line and returns the status. */
int outcome_report(const char *program, const child_end *end, const dw_journal_tally *tally);

#endif

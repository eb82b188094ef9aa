/* What a run comes to: a verdict, a line on stderr, and an exit status. */
#ifndef DRYWARP_CLI_OUTCOME_H
#define DRYWARP_CLI_OUTCOME_H

#include "report.h"

dw_record outcome_verdict(const report *all);
int outcome_status(const report *all);

/* The line without its prefix and its newline. */
const char *outcome_summary(const report *all);

/* Says why the program never started, on stderr and in the report. `error` is an errno value. */
void outcome_no_start(report *all, int error);

#endif

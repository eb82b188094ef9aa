/* The report files that --json and --sarif ask for. */
#ifndef DRYWARP_CLI_OUTPUTS_H
#define DRYWARP_CLI_OUTPUTS_H

#include "report.h"

typedef struct outputs {
    const char *json; /* a path, or NULL */
    const char *sarif;
} outputs;

/* Finds out before a long run whether the files can be written. Returns an exit status. */
int outputs_check(const outputs *wanted, const char *invocation);
int outputs_check_path(const char *path, const char *invocation);

/* Writes the files, each whole or not at all, and returns the command's exit status. */
int outputs_write(const outputs *wanted, const report *all);

#endif

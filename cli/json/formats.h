/* Reports as JSON and as SARIF. Built without Jansson, the command has only absent.c. */
#ifndef DRYWARP_CLI_JSON_FORMATS_H
#define DRYWARP_CLI_JSON_FORMATS_H

#include "report.h"

/* The version changes only if a reader of the last one would be misled; new members do not. */
#define REPORT_FORMAT "drywarp-report"
enum { REPORT_VERSION = 1 };

/* If not, it says so on stderr, and the other functions must not be called. */
bool formats_available(void);

const char *format_json(const report *all);
const char *format_sarif(const report *all);

/* Reads what format_json wrote. Returns NULL, or what is wrong with the file. */
const char *read_json(const char *path, report *all);

#endif

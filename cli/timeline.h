/* --trace. The command collects the launches of all the program's processes from the journal, and
 * writes the file once. */
#ifndef DRYWARP_CLI_TIMELINE_H
#define DRYWARP_CLI_TIMELINE_H

#include "outputs.h"

/* Finds out before a long run whether the file, if any, can be written. Returns an exit status. */
int timeline_check(const char *path, const outputs *others, const char *invocation);

/* Call once paths are absolute, before the program starts. */
void timeline_prepare(uint64_t most_events);

void timeline_gather(char *fields);

/* A failure becomes an obstacle in the report. */
void timeline_write(report *all);

#endif

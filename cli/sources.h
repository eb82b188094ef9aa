/* Source files as reports name them: relative to the root of the user's repository, so that a
 * report means the same on another machine. */
#ifndef DRYWARP_CLI_SOURCES_H
#define DRYWARP_CLI_SOURCES_H

#include <stdbool.h>

/* Without this, the root is the nearest directory from here upwards that holds a `.git`, or else
 * the current one. False, with errno set, if `directory` is none. */
bool source_root_set(const char *directory);

/* `file` is as the compiler named it. One that is outside the root keeps its name. */
const char *source_path(const char *file);

#endif

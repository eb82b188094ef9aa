/* Writing a file whole or not at all. On failure errno says why. */
#ifndef DRYWARP_OPTIONS_FILES_H
#define DRYWARP_OPTIONS_FILES_H

#include <stdbool.h>
#include <stddef.h>

bool dw_is_stream(const char *path);
bool dw_can_write(const char *path);

/* Whether writing one would replace the other. Either may be NULL, and need not exist. */
bool dw_is_same_file(const char *a, const char *b);

bool dw_write_whole(const char *path, const void *bytes, size_t size);

#endif

/* The names of kernels, as users give them.
 *
 * In a pattern, `*` stands for any text and `?` for any character. It names a kernel if it spells
 * the mangled name or the demangled one, where it may leave out the return type, leading
 * namespaces, the parameters, or those and the template arguments. Spaces do not count. A list has
 * commas between patterns; those within brackets belong to a pattern. */
#ifndef DRYWARP_OPTIONS_PATTERNS_H
#define DRYWARP_OPTIONS_PATTERNS_H

#include <stdbool.h>
#include <stddef.h>

/* Not ended by NUL. */
typedef struct dw_pattern {
    const char *text;
    size_t length;
} dw_pattern;

/* Steps past the next pattern of a list, which may be NULL. False if there is none. */
bool dw_pattern_take(const char **list, dw_pattern *pattern);

/* A C kernel has one name for both. */
bool dw_pattern_names(dw_pattern pattern, const char *mangled, const char *demangled);

#endif

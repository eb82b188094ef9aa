/* C++ names as their source has them. Where the demangler fails, a name's outline is recovered. */
#ifndef DW_REPORT_DEMANGLE_H
#define DW_REPORT_DEMANGLE_H

#include "engine/text.h"

/* The whole name, or else "OUTLINE [MANGLED]", for the caller to free. NULL if memory has run
 * out. */
char *dw_demangled(const char *mangled);

/* Without its result and parameters, and with as many levels of template arguments as fit in
 * `width` characters. A function's own variable goes without the function. */
dw_phrase dw_short_name(const char *mangled, size_t width);

enum { DW_NAME_WIDTH = 100 };

#endif

/* Source lines and variable names from the program's debug information. Built without libdw, or
 * for a program without -g, every look-up fails and reports fall back on numbers. */
#ifndef DW_REPORT_SYMBOLS_H
#define DW_REPORT_SYMBOLS_H

#include <drywarp/detail/forms.h>

#include "engine/text.h"

typedef struct dw_symbols dw_symbols;

/* May be NULL, which the other functions accept. */
dw_symbols *dw_symbols_open(void);
void dw_symbols_close(dw_symbols *symbols);

/* The file name lasts until dw_symbols_close. */
bool dw_symbols_line(dw_symbols *symbols, uintptr_t code, dw_site *site);

/* Appends a name such as "ring.full[1]" for an offset in the kernel's shared struct. */
bool dw_symbols_variable(dw_symbols *symbols, const dw_kernel *kernel, size_t offset,
                         dw_text *name);

#endif

/* Places and variables in the program's source. Debug information is slow to open and to search,
 * so the process keeps it, with the answers, until it loads or unloads a library. */
#ifndef DW_REPORT_SOURCE_H
#define DW_REPORT_SOURCE_H

#include "engine/diagnosis.h"

/* Everything in sim/report is called between these two, so one thread reports at a time. */
void dw_report_begin(void);
void dw_report_end(void);

typedef struct dw_source_line {
    const char *file; /* lasts until dw_report_end; NULL for DW_NOWHERE */
    uint32_t line;
    bool exact; /* otherwise there is no debug information, and this is the kernel's first line */
} dw_source_line;

/* `kernel` may be NULL unless `where` is a code address. */
dw_source_line dw_source_line_of(const dw_kernel *kernel, dw_where where);

/* Appends the directory, with its slash, that the build took off the kernel's file name, if any. */
void dw_source_root(const dw_kernel *kernel, dw_text *root);

/* Appends a name such as "ring.full[1]" for an offset in the kernel's shared struct. */
bool dw_source_variable(const dw_kernel *kernel, size_t offset, dw_text *name);

#endif

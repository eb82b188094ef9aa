/* The places that a chapter names, and the source lines around them, for the page to show. */
#ifndef DW_TRACE_EXCERPTS_H
#define DW_TRACE_EXCERPTS_H

#include <stdio.h>

#include "report/source.h"

enum { DW_MOST_EXCERPTS = 512 };

typedef struct dw_excerpts {
    const dw_kernel *kernel;
    uint32_t count;
    dw_source_line places[DW_MOST_EXCERPTS];
} dw_excerpts;

/* Writes a member "FILE:LINE", unless the place is nowhere, and remembers it. */
void dw_excerpts_cite(dw_excerpts *excerpts, FILE *out, const char *name, dw_where where);

/* Writes the member "callers": where the function around a place was inlined, from the nearest. */
void dw_excerpts_cite_callers(dw_excerpts *excerpts, FILE *out, dw_where where);

/* An event for each place whose file can be read. */
void dw_excerpts_write(const dw_excerpts *excerpts, FILE *out);

#endif

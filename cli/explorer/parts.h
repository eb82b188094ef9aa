/* The parts of the explorer's data. Each function writes one JSON value. */
#ifndef DRYWARP_CLI_EXPLORER_PARTS_H
#define DRYWARP_CLI_EXPLORER_PARTS_H

#include <drywarp/layout.h>

#include <stdio.h>

enum { CHUNK_BYTES = 16, CHUNK_BITS = 8 * CHUNK_BYTES };

/* What goes before item number `index` of a list. */
static inline const char *comma(size_t index)
{
    return index == 0 ? "" : ",";
}

static inline const char *truth(bool value)
{
    return value ? "true" : "false";
}

/* arithmetic.c: the number formats, and a form's ways of adding. */
void write_number_types(FILE *out);
void write_sums(FILE *out, const dw_layout *a, const dw_layout *b, const dw_layout *d);

/* loads.c: the ldmatrix calls that can fill a factor, and tiles for them to read. */
void write_loads(FILE *out, const dw_layout *factor);
void write_tiles(FILE *out);

#endif

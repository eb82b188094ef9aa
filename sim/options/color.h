/* Colour on stderr. It is laid over a finished report, so that stored text stays plain. */
#ifndef DRYWARP_OPTIONS_COLOR_H
#define DRYWARP_OPTIONS_COLOR_H

#include <stdbool.h>
#include <stdint.h>

#define DW_COLOR_VARIABLE "DRYWARP_COLOR"

typedef enum dw_color { DW_COLOR_AUTO, DW_COLOR_ALWAYS, DW_COLOR_NEVER } dw_color;

bool dw_color_parse(const char *text, uint64_t *color);

/* Whether what goes to this file descriptor is to be coloured. */
bool dw_wants_color(int descriptor);

/* Writes a finding's text to stderr in one piece, coloured if the user wants that. */
void dw_print_finding(const char *text);

#endif

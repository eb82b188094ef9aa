/* Users' text as JSON that is also safe inside a page's script element. */
#ifndef DW_TRACE_JSON_H
#define DW_TRACE_JSON_H

#include <stdio.h>

/* With its quotes. A byte that is not UTF-8 becomes the replacement character. */
void dw_json_string(FILE *out, const char *text);

/* `,"name":"text"` */
void dw_json_member(FILE *out, const char *name, const char *text);

#endif

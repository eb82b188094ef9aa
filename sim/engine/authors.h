/* Whose code a place in a translated kernel is, judged by the name of its file. */
#ifndef DW_ENGINE_AUTHORS_H
#define DW_ENGINE_AUTHORS_H

#include "engine/translated.h"

/* An algorithm's line says more than the line of a wrapper around one instruction. */
typedef enum dw_author { DW_BY_USER, DW_BY_LIBRARY, DW_BY_WRAPPER } dw_author;

/* The frame must name its file. */
dw_author dw_author_of(const dw_location *frame);

#endif

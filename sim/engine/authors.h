/* Whose code a place in a translated kernel is, judged by the name of its file. */
#ifndef DW_ENGINE_AUTHORS_H
#define DW_ENGINE_AUTHORS_H

#include "engine/translated.h"

/* An algorithm's line says more than the line of a wrapper around one instruction. */
typedef enum dw_author { DW_BY_USER, DW_BY_LIBRARY, DW_BY_WRAPPER } dw_author;

/* The frame must name its file. */
dw_author dw_author_of(const dw_location *frame);

/* This frame, or the next outwards that has a file and a line; or NULL. */
const dw_location *dw_first_known(const dw_location *frame);

/* The next frame outwards, or NULL. */
const dw_location *dw_caller_of(const dw_location *frame);

/* The frame that a report names: the innermost of those that are most the user's own. */
const dw_location *dw_own_frame(const dw_location *chain);

#endif

/* The inlining chain of a place in a translated kernel, from the instruction out to the kernel.
 * Frames with no file or no line are passed over. */
#ifndef DW_REPORT_CHAIN_H
#define DW_REPORT_CHAIN_H

#include "engine/authors.h"
#include "engine/diagnosis.h"

/* The innermost frame. NULL without line information, and for any other kernel or place. */
const dw_location *dw_chain_of(const dw_kernel *kernel, dw_where where);

/* The frame that calls the own frame, or NULL. */
const dw_location *dw_first_caller(const dw_kernel *kernel, dw_where where);

/* A hash of the calls that lead to the own frame; 0 if there are none. */
uint64_t dw_callers_identity(const dw_kernel *kernel, dw_where where);

/* These append lines, or nothing: all but the own frame, and its nearest callers in brief. */
void dw_describe_chain(const dw_kernel *kernel, dw_where where, dw_text *lines);
void dw_describe_callers(const dw_kernel *kernel, dw_where where, dw_text *lines);

#endif

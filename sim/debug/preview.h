/* A finding's report before its launch has ended. */
#ifndef DW_DEBUG_PREVIEW_H
#define DW_DEBUG_PREVIEW_H

#include "engine/machine.h"

/* Empty if the finding is suppressed, or not new. It may be called on a thread's stack. */
dw_text dw_preview_finding(const dw_cluster *cluster, const dw_diagnosis *diagnosis);

/* True once in a process for each kind and pair of lines. Call between dw_report_begin and
 * dw_report_end. */
bool dw_is_new_to_debugger(const dw_diagnosis *diagnosis, const dw_kernel *kernel);

#endif

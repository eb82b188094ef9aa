/* Gets a launch's timeline into the file: through the command's journal if the command collects
 * that file, and otherwise directly, along with this process's earlier launches. */
#ifndef DW_TRACE_PUBLISH_H
#define DW_TRACE_PUBLISH_H

#include "trace/chapter.h"

void dw_trace_publish(const dw_trace *trace, const dw_traced_launch *launch);

#endif

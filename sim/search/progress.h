/* A line on stderr while a long search runs. A terminal gets it often, in place; a log, rarely. */
#ifndef DW_SEARCH_PROGRESS_H
#define DW_SEARCH_PROGRESS_H

#include "engine/machine.h"

typedef struct dw_progress {
    uint64_t due; /* for a log, as in options/deadline.h */
    bool on_terminal;
} dw_progress;

dw_progress dw_progress_begin(void);
void dw_progress_show(dw_progress *progress, const dw_run *run, const char *activity, uint64_t done,
                      uint64_t most);

#endif

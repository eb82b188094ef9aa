/* A line on stderr while a long search runs. A terminal gets it often, in place; a log, rarely. */
#ifndef DW_SEARCH_PROGRESS_H
#define DW_SEARCH_PROGRESS_H

#include <stdbool.h>
#include <stdint.h>

typedef struct dw_progress {
    double due; /* in seconds on the monotonic clock */
    bool on_terminal;
    bool shown;
} dw_progress;

dw_progress dw_progress_begin(void);
void dw_progress_show(dw_progress *progress, const char *kernel, const char *activity,
                      uint64_t done, uint64_t most);
void dw_progress_end(const dw_progress *progress);

#endif

/* A launch's timeline as Chrome trace events; docs/timeline.md lists them.
 *
 * A CTA is a process, and a row a thread. Slices on one thread must nest, so a unit has as many
 * threads as it had operations in flight at once. */
#ifndef DW_TRACE_CHAPTER_H
#define DW_TRACE_CHAPTER_H

#include "trace/excerpts.h"
#include "trace/recorder.h"

typedef struct dw_traced_launch {
    const dw_kernel *kernel;
    const dw_launch_config *config;
    const dw_diagnoses *diagnoses; /* as they were reported */
    dw_verdict verdict;
} dw_traced_launch;

/* For the caller to free. NULL if memory has run out. */
char *dw_chapter_of(const dw_trace *trace, const dw_traced_launch *launch);

/* What chapter.c and rows.c share while one is written. */
typedef struct dw_scribe {
    FILE *out;
    dw_excerpts excerpts;
    bool deadlocked;
    uint32_t first_pid; /* of the cluster at hand */
    uint32_t first_tid;
    uint64_t flows;
} dw_scribe;

/* Begins an event on a row's own thread, and leaves it open after its time. */
void dw_begin_event(dw_scribe *scribe, const dw_log *log, uint32_t row, const char *type,
                    uint64_t time);

/* Returns how many threads the cluster took; 0 if memory has run out. */
uint32_t dw_write_rows(dw_scribe *scribe, const dw_log *log);

#endif

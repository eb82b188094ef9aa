/* The observer that records a launch's timeline.
 *
 * Every cluster is recorded, since any may fail. Those that are kept are the first to start, those
 * that bring a new finding, and the one that ends the launch. That is decided in their turn. Each
 * schedule that observers hear replaces the one before, so a failing one is what remains. */
#ifndef DW_TRACE_RECORDER_H
#define DW_TRACE_RECORDER_H

#include "trace/log.h"

typedef struct dw_trace {
    dw_log *logs;      /* by the clusters' indices */
    uint64_t clusters; /* that ran */
    uint32_t schedule; /* as in dw_pin */
    bool is_first_schedule;

    uint64_t plain_entries; /* of the clusters that are kept for having started first */
    uint32_t kept_for_findings;
    dw_diagnoses seen;
} dw_trace;

/* NULL unless the options ask for a timeline, and there is memory for one. */
dw_trace *dw_trace_begin(dw_run *run);
void dw_trace_destroy(dw_trace *trace);

#endif

/* What a debugger sees, and where it stops. The script in gdb/ is the other side.
 *
 * The script puts a breakpoint on dw_debugger_trap, and sets `attached` when that is first called.
 * From then on a launch has one worker and no time limit, and an observer calls the trap at each
 * new finding, while its threads are still where they were. The three exported names are for that
 * script alone, and may change with any release. */
#ifndef DW_DEBUG_SESSION_H
#define DW_DEBUG_SESSION_H

#include "debug/flashback.h"
#include "engine/machine.h"

/* A cluster that has begun and not ended. */
typedef struct dw_resident {
    struct dw_resident *next;
    const dw_cluster *cluster;
    dw_flashback store; /* the one in doubt */
} dw_resident;

/* A launch, or a finding that is being published. */
typedef struct dw_debugged {
    struct dw_debugged *next;
    uint64_t host_thread;
    dw_thread *const *current; /* that thread's dw_current */
    const dw_run *run;         /* NULL for a finding that is being published */
    dw_resident *residents;
    bool is_searching; /* between the schedules that observers hear */
    bool has_turned;   /* the trap is for a change of that */

    /* While the program is stopped at a finding. */
    const char *report;
    const dw_thread *culprit;
    bool is_error;
    bool has_moved_on; /* the culprit, from the place that the finding names */
} dw_debugged;

typedef struct dw_debugger_state {
    volatile bool attached;
    volatile bool follows_search; /* it also wants the trap when `is_searching` changes */
    dw_debugged *launches;        /* the newest first */
    const dw_wait_kind *mbarrier_wait;
} dw_debugger_state;

/* A field as "STRUCT.FIELD"; or a struct's size or another constant, in `offset`. */
typedef struct dw_debugger_field {
    char name[56];
    uint32_t offset;
    uint32_t size;
} dw_debugger_field;

DW_API dw_debugger_state dw_debugger;
DW_API const dw_debugger_field dw_debugger_fields[]; /* up to one with no name */
DW_API void dw_debugger_trap(void);

/* These bracket a launch, and do nothing without a debugger. */
void dw_debug_begin(dw_run *run, dw_debugged *launch);
void dw_debug_end(const dw_run *run);

/* Stops at a finding that has just been printed, unless the debugger has seen it. Call between
 * dw_report_begin and dw_report_end. */
void dw_debug_published(const dw_diagnosis *diagnosis, const dw_kernel *kernel, const char *report);

#endif

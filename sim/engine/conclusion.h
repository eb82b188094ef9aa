/* What the schedules of one launch showed. */
#ifndef DW_ENGINE_CONCLUSION_H
#define DW_ENGINE_CONCLUSION_H

#include <drywarp/findings.h>

#include "engine/text.h"

/* What became of a launch's clusters. All zeros if no sample was taken. */
typedef struct dw_coverage {
    uint64_t clusters;
    uint64_t checked;
    uint64_t started;
    bool widened; /* more ran, or were checked, than the options asked for */
} dw_coverage;

typedef struct dw_conclusion {
    /* If no finding is an error. A suppressed error still makes the launch incomplete. */
    dw_verdict verdict;
    const char *unchecked; /* a literal: for an incomplete verdict, what; otherwise "" */
    uint64_t schedules;    /* that were run, the first included */
    bool exhaustive;       /* they stand for all there are */
    bool replayed;         /* the replay file was for this launch */
    bool misused;          /* the replay file could not be read */
    bool assumes_leader;   /* the kernel elects, and only the lowest lane was tried */
    dw_coverage coverage;
    bool left_out;          /* the options did not choose the launch */
    dw_text replay_file;    /* the path of a failing schedule other than the first, or empty */
    struct dw_trace *trace; /* NULL unless a timeline is wanted */
} dw_conclusion;

#endif

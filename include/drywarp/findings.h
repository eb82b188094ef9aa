/* What the calling host thread's last launch found, as data. A failed memory call adds its
 * finding to the list. All of it stays valid until that thread's next launch. The GPU back end
 * has no findings. */
#ifndef DRYWARP_FINDINGS_H
#define DRYWARP_FINDINGS_H

#include <drywarp/types.h>

typedef enum dw_verdict {
    DW_VERDICT_INCOMPLETE = 0, /* nothing failed, but something went unchecked */
    DW_VERDICT_FAILED = 1,
    DW_VERDICT_SAMPLED = 2, /* none of the schedules tried failed */
    DW_VERDICT_PROVED = 3   /* no schedule can fail, for this input and launch shape */
} dw_verdict;

typedef enum dw_severity { DW_SEVERITY_WARNING = 0, DW_SEVERITY_ERROR = 1 } dw_severity;

/* Later releases may add fields at the end. */
typedef struct dw_finding {
    const char *kind; /* such as "deadlock"; docs/findings.md lists them */
    dw_severity severity;
    uint32_t line;
    const char *file;
    const char *message; /* the headline */
    const char *text;    /* the whole report, as printed on stderr */
} dw_finding;

DW_API dw_verdict dw_last_verdict(void);

/* What went unchecked, if the verdict is incomplete; otherwise "". */
DW_API const char *dw_last_unchecked(void);

/* How many schedules the launch ran, the first included. 0 if it was refused, and on a GPU. */
DW_API uint64_t dw_last_schedule_count(void);

DW_API size_t dw_finding_count(void);

/* NULL if `index` is not below the count. */
DW_API const dw_finding *dw_finding_at(size_t index);

#endif

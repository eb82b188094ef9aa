/* One schedule after the first, from the snapshot to its findings. */
#ifndef DW_SEARCH_TRIAL_H
#define DW_SEARCH_TRIAL_H

#include "engine/stepper.h"

typedef void (*dw_suppressor)(dw_diagnoses *diagnoses, const dw_kernel *kernel,
                              const dw_launch_config *config);

/* What decides a schedule, besides the order of its moves. */
typedef struct dw_setting {
    uint64_t seed;
    bool splits_warps;
    bool varies_leader;
} dw_setting;

typedef struct dw_bench {
    dw_run *run;
    dw_stepper *stepper;
    dw_suppressor suppress;
    uint64_t most_moves; /* a schedule that needs more is starving some thread */
} dw_bench;

typedef struct dw_trial {
    dw_stepping stepping;
    dw_diagnoses diagnoses; /* the caller's to release */
    uint32_t dependence;
    uint64_t work;
} dw_trial;

dw_trial dw_run_trial(const dw_bench *bench, dw_setting setting, dw_policy *policy);

/* The first mistake in the kernel that is not suppressed, or NULL. */
dw_diagnosis *dw_first_failure(const dw_diagnoses *diagnoses);

#endif

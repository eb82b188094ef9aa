/* The ways to try a case on the emulator. Each prints one line on stdout with the outcome. */
#ifndef DIFFTEST_STAGES_H
#define DIFFTEST_STAGES_H

#include "case.h"
#include "common.h"

typedef struct stage_options {
    const char *recordings;  /* the folder to replay from */
    const char *record_into; /* the folder for a live run's recordings, or NULL */
    const char *gpu_program;
    uint64_t input_seed; /* of a live bulk case */
    uint64_t schedules;  /* seeds 1 to this */
    uint64_t shown;      /* mismatches for each table */
    bool all_batches;
} stage_options;

stage_options stage_defaults(void);

/* Only runs the case: any finding fails it. */
outcome stage_dry_run(const case_entry *entry, const stage_options *options);

outcome stage_replay(const case_entry *entry, const stage_options *options);

/* Runs the case on the GPU, in a process of its own, and compares every word. */
outcome stage_live(const case_entry *entry, const stage_options *options);

#endif

/* Random tensor maps, and copies to make with them. */
#ifndef DIFFTEST_TENSOR_TRIALS_H
#define DIFFTEST_TENSOR_TRIALS_H

#include "case.h"

/* A trial's tensor lies within this many bytes, and so does its tile. */
enum { TRIAL_BYTES = 4096, TRIAL_WORDS = TRIAL_BYTES / sizeof(uint32_t) };

enum { TRIAL_LOAD, TRIAL_STORE };

typedef struct tensor_trial {
    uint32_t action; /* one of those, or the dw_operation of a reduction */
    uint32_t rank;
    int32_t corner[DW_TENSOR_MAX_RANK];
    uint32_t tile_offset;
    uint32_t box_bytes; /* by CUDA's manual */
} tensor_trial;

/* Fills in a valid config, whose `base` is an offset. */
DW_EXTERN tensor_trial tensor_draw_trial(case_context *test, dw_tensor_map_config *config);

/* A config at or just beyond some limits, whose `base` is only a number. */
DW_EXTERN dw_tensor_map_config tensor_draw_doubtful_config(case_context *test);

/* Its fields, for a report of a mismatch. */
enum { CONFIG_WORDS = 6 + 5 * DW_TENSOR_MAX_RANK };
DW_EXTERN void tensor_list_config(uint32_t *words, const dw_tensor_map_config *config);

#endif

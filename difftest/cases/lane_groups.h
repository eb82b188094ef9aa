/* Warps that are split into groups of lanes, each group with a mask of its own. A mask may name
 * lanes that exit, and lanes that a partial warp lacks. */
#ifndef DIFFTEST_LANE_GROUPS_H
#define DIFFTEST_LANE_GROUPS_H

#include "case.h"

typedef enum lane_fate { LANE_STAYS, LANE_EXITS, LANE_EXITS_LATE } lane_fate;

/* A row of inputs. */
typedef struct lane_input {
    uint32_t mask;
    uint32_t fate;
    uint32_t partner;  /* a lane of the group that stays */
    uint32_t value[2]; /* in some warps all are equal, or drawn from a few */
} lane_input;

/* Runs the kernel on many such warps, with a scratch word for each thread. */
DW_EXTERN void run_in_groups(case_context *test, const dw_kernel *kernel, uint32_t output_words);

/* Fetches the thread's inputs, and returns false if it is to exit. */
DW_DEVICE bool join_group(const case_args *args, lane_input *in)
{
    *in = *(const lane_input *)case_in(args);
    if (in->fate == LANE_EXITS_LATE) {
        dw_nanosleep(5000);
    }
    return in->fate == LANE_STAYS;
}

#endif

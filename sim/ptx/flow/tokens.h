/* CUTLASS tries a wait early, and later waits only if that failed. If the answer decides nothing
 * else, the try can always fail: what a pass would skip is then only a wait that has passed.
 *
 * That holds if both are for one phase of one barrier, which shows only when they run. So the try
 * leaves evidence, which is copied wherever its answer is, and the wait compares it. */
#ifndef DW_PTX_TOKENS_H
#define DW_PTX_TOKENS_H

#include "ptx/flow/waits.h"

/* For when the blocking waits are known. Returns how many slots of evidence the plans use. */
uint32_t dw_find_early_tries(dw_fork *fork, dw_wait_plan *plans);

#endif

/* Kernels from before Volta pass values between the lanes of a warp through volatile shared memory,
 * with no __syncwarp. By the ISA that is no race, but the result depends on the schedule. */
#ifndef DW_CHECK_LOCKSTEP_H
#define DW_CHECK_LOCKSTEP_H

#include "check/chains.h"

/* For a strong store, before it joins the cell's chain of strong accesses. */
void dw_check_lockstep(const dw_accessor *now, dw_link chain);

#endif

/* The instructions that carry a test's answer to a branch: mov, selp, setp.eq, setp.ne, logic, and
 * conversions of small integers. */
#ifndef DW_PTX_FOLDING_H
#define DW_PTX_FOLDING_H

#include "ptx/flow/walk.h"

/* For a computation into one register. False unless that gets a constant or a copy. */
bool dw_fold(const dw_walk *walk, const dw_ptx_statement *statement, dw_value *result);

#endif

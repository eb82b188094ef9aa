/* A back-off reads a clock before its loop. Once the loop is a blocking wait, nothing uses the
 * time, and reading it must not make the launch depend on the schedule. */
#ifndef DW_PTX_CLOCKS_H
#define DW_PTX_CLOCKS_H

#include "ptx/flow/walk.h"

void dw_drop_unused_clocks(dw_walk *walk, const dw_wait_plan *plans);

#endif

/* Whether a target can run a launch, and the sizes that follow from it. */
#ifndef DW_HOST_SHAPE_H
#define DW_HOST_SHAPE_H

#include "engine/machine.h"

/* Completes a run whose kernel, config and target are set. If the launch is impossible, returns
 * false and says why in `problem`. */
bool dw_shape_run(dw_run *run, dw_phrase *problem);

#endif

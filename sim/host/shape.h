/* Whether a target can run a launch, and the sizes that follow from it. */
#ifndef DW_HOST_SHAPE_H
#define DW_HOST_SHAPE_H

#include "engine/machine.h"

/* Completes a run whose kernel, config and target are set. If the launch is impossible, returns
 * false and says why in `problem`. */
bool dw_shape_run(dw_run *run, dw_phrase *problem);

/* With 1 for each extent that is 0. */
dw_dim3 dw_dim_with_defaults(dw_dim3 dim);
uint64_t dw_volume(dw_dim3 dim);
dw_phrase dw_name_dim(dw_dim3 dim);

#endif

/* Launches over PEs. */
#ifndef DRYWARP_HW_PES_H
#define DRYWARP_HW_PES_H

#include "launch.h"

#include "device/world.h"

/* As dw_hw_run, on each of the config's PEs. A kernel from an older release has no `finder`. */
dw_status dw_hw_run_on_pes(hw_call call, const hw_kernel *kernel, dw_hw_world_finder *finder,
                           const dw_launch_config *config, void *const *parameters);

#endif

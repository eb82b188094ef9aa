/* What dw_launch and dw_module_launch have in common. */
#ifndef DRYWARP_HW_LAUNCH_H
#define DRYWARP_HW_LAUNCH_H

#include "failure.h"

typedef struct hw_kernel {
    const char *name;
    const void *function; /* a __global__ function, or a cudaKernel_t */
    size_t shared_bytes;
} hw_kernel;

dw_status dw_hw_read_config(hw_call call, dw_launch_config *config, const void *given,
                            size_t given_bytes);

/* With 1 for a y or z that is left out. */
dim3 dw_hw_extents(dw_dim3 dim);

/* The most CTAs of this launch that the GPU holds at once; clusters may leave room unused. */
cudaError_t dw_hw_count_resident(const hw_kernel *kernel, const dw_launch_config *config,
                                 int *ctas);

/* Launches, and waits for the end. */
dw_status dw_hw_run(hw_call call, const hw_kernel *kernel, const dw_launch_config *config,
                    void *const *parameters);

#endif

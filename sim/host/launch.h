/* What dw_launch and dw_module_launch have in common. */
#ifndef DW_HOST_LAUNCH_H
#define DW_HOST_LAUNCH_H

#include "engine/machine.h"

enum { DW_MOST_ARGS_BYTES = 32764 }; /* that CUDA passes to a kernel */

typedef struct dw_launch_request {
    const dw_kernel *kernel;
    const dw_launch_config *config;
    size_t config_bytes;
    const void *args;
    size_t args_bytes;

    /* For a kernel that has no code yet, or else NULL. It is called once the run has its options
     * and target, and either gives the run its real kernel, or diagnoses why not. */
    bool (*prepare)(void *context, dw_run *run, dw_diagnoses *diagnoses);
    void *context;
} dw_launch_request;

dw_status dw_launch_requested(const dw_launch_request *wanted, dw_where where);

#endif

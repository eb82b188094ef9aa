/* Handing results to the user: on stderr, to `drywarp run`, and through findings.h. */
#ifndef DW_HOST_OUTCOME_H
#define DW_HOST_OUTCOME_H

#include "engine/diagnosis.h"

/* Forgets the calling thread's earlier findings. */
void dw_outcome_reset(void);

/* Reports and releases a launch's findings, and returns its status. `config` is NULL if the
 * options were bad. `unchecked` says what a clean run leaves open. */
dw_status dw_outcome_publish(dw_diagnoses *diagnoses, const dw_kernel *kernel,
                             const dw_launch_config *config, const char *unchecked);

#endif

/* Handing results to the user: on stderr, to `drywarp run`, and through findings.h. */
#ifndef DW_HOST_OUTCOME_H
#define DW_HOST_OUTCOME_H

#include "engine/conclusion.h"
#include "engine/diagnosis.h"

/* Forgets the calling thread's earlier findings. */
void dw_outcome_reset(void);

/* Marks the findings that the user has suppressed. It is cheap enough to call after every
 * schedule. */
void dw_outcome_suppress(dw_diagnoses *diagnoses, const dw_kernel *kernel,
                         const dw_launch_config *config);

/* Reports and releases a launch's findings, and returns its status. `config` is NULL if the
 * options were bad, and `conclusion` if the launch was refused. The conclusion stays the
 * caller's. */
dw_status dw_outcome_publish(dw_diagnoses *diagnoses, const dw_kernel *kernel,
                             const dw_launch_config *config, const dw_conclusion *conclusion);

/* The kind of the finding that ended the calling thread's last launch, or NULL if it went on. */
const char *dw_outcome_ending(void);

#endif

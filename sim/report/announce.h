/* Telling stderr and the journal. */
#ifndef DW_REPORT_ANNOUNCE_H
#define DW_REPORT_ANNOUNCE_H

#include "engine/conclusion.h"
#include "report/render.h"

/* Returns the report, which is empty for a suppressed finding. */
dw_rendering dw_announce_finding(const dw_report_context *context, const dw_diagnosis *diagnosis,
                                 dw_record record);

/* `config` and `kernel` may be NULL. */
void dw_announce_launch(const dw_kernel *kernel, const dw_launch_config *config,
                        const dw_conclusion *conclusion);

void dw_announce_lost_finding(void);

#endif

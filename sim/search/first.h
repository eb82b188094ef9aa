/* The first schedule: the one whose memory and output reach the program.
 *
 * It is repeated from the snapshot where what it found may be an artefact. A sample that ran alone
 * may have waited for a cluster that was left out: then all run. An unchecked cluster may have
 * passed on the order between two checked ones: then all are checked. And a race may depend on the
 * workers: then one does the work. */
#ifndef DW_SEARCH_FIRST_H
#define DW_SEARCH_FIRST_H

#include "engine/conclusion.h"
#include "engine/machine.h"

/* Its findings and output are those that one worker would give. The run's sample may grow. */
void dw_run_first_schedule(dw_run *run, dw_diagnoses *diagnoses);

/* Call straight after that. */
dw_coverage dw_coverage_of(const dw_run *run);

#endif

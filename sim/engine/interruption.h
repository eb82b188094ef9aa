/* Ctrl-C during a launch.
 *
 * Where SIGINT would end the program, the launch first stops as at a limit, and reports where every
 * warp is. The signal then has its effect. A program that handles or ignores it is left alone. */
#ifndef DW_ENGINE_INTERRUPTION_H
#define DW_ENGINE_INTERRUPTION_H

#include "engine/machine.h"

/* Bracket a launch and its report. After an interruption, the last to end does not return. */
void dw_interruptions_begin(void);
void dw_interruptions_end(void);

bool dw_is_interrupted(void);

/* Ends the launch if it has been interrupted. */
void dw_heed_interruption(dw_cluster *cluster);

/* For each cluster of an interrupted launch, in turn, before its threads are given up. */
void dw_note_whereabouts(const dw_cluster *cluster);

/* Adds what was noted to the finding, if there is one, and forgets it. */
void dw_report_whereabouts(const dw_run *run, dw_diagnoses *diagnoses);

#endif

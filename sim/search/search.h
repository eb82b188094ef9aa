/* From one schedule to a verdict.
 *
 * The first schedule is the real one: its memory and output reach the program. If the checker finds
 * nothing in it that depends on the schedule, it stands for all. Otherwise more are run from a
 * snapshot and thrown away: all of them if they are few, and a sample if not. */
#ifndef DW_SEARCH_SEARCH_H
#define DW_SEARCH_SEARCH_H

#include "engine/conclusion.h"
#include "search/trial.h"

/* Runs a launch. The caller releases the conclusion's `replay_file`. */
void dw_search(dw_run *run, dw_suppressor suppress, dw_diagnoses *diagnoses,
               dw_conclusion *conclusion);

#endif

/* Which launches of a big program are checked, and how much of each. Launches are counted for each
 * kernel and process. */
#ifndef DW_HOST_CHOICE_H
#define DW_HOST_CHOICE_H

#include "engine/conclusion.h"
#include "engine/machine.h"

typedef enum dw_fate { DW_FATE_CHECKED, DW_FATE_UNCHECKED, DW_FATE_SKIPPED } dw_fate;

/* Counts a run that has its options, and tells the journal. Its kernel needs no code yet. */
dw_fate dw_choose_launch(dw_run *run);

/* Once the run has its shape: turns checking off, or takes the sample. */
void dw_narrow_run(dw_run *run, dw_fate fate);

/* Says in the conclusion that a launch was left out, and in its findings if earlier work was. */
void dw_admit_omissions(dw_fate fate, dw_diagnoses *diagnoses, dw_conclusion *conclusion);

#endif

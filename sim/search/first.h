/* The first schedule of a launch: the real one. */
#ifndef DW_SEARCH_FIRST_H
#define DW_SEARCH_FIRST_H

#include "engine/machine.h"

/* Its findings and output are those that one worker would give, even if clusters race. */
void dw_run_first_schedule(dw_run *run, dw_diagnoses *diagnoses);

#endif

/* The pass over a function that finds out how it waits. */
#ifndef DW_PTX_LOOPS_H
#define DW_PTX_LOOPS_H

#include "ptx/emit/translation.h"

/* For when all its statements have been emitted. Emits again those that it changes. */
void dw_plan_waits(dw_translation *translation, dw_routine *routine);

#endif

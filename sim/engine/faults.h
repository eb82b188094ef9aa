/* Signals that a kernel causes, turned into findings: bad pointers, stack overflows, arithmetic
 * traps, abort, and computing for ever without a step. Any other signal goes to the handler that
 * the program had before. */
#ifndef DW_ENGINE_FAULTS_H
#define DW_ENGINE_FAULTS_H

#include <fenv.h>
#include <signal.h>
#include <time.h>

#include "engine/machine.h"

/* One pthread's share of the set-up. */
typedef struct dw_fault_trap {
    stack_t own_stack;
    stack_t previous_stack;
    sigset_t previous_mask;
    fenv_t previous_floats;
    timer_t timer;
    bool has_timer;
} dw_fault_trap;

/* Brackets the time in which the calling pthread runs kernel threads. */
void dw_fault_trap_set(dw_fault_trap *trap);
void dw_fault_trap_clear(dw_fault_trap *trap);

/* From the worker's context, for a cluster whose `fault` names a thread. */
_Noreturn void dw_report_fault(dw_cluster *cluster);

#endif

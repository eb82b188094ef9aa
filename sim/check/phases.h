/* mbarriers: what their phases order, and whether another schedule could give other phases.
 *
 * The phases are the same in every schedule if all of these hold:
 *   - each operation is after the init, and before the inval;
 *   - each arrival, and each change of the tx-count, is after the previous phase has completed;
 *   - each raise of a count is before some arrival of its phase;
 *   - each wait begins no more than one phase early, and ends before the next phase completes.
 * This is the argument of Weft (Sharma, Bauer and Aiken, PLDI 2015), carried over to mbarriers. */
#ifndef DW_CHECK_PHASES_H
#define DW_CHECK_PHASES_H

#include "check/state.h"

void dw_check_signal(const dw_thread *thread, dw_seal *bar, const dw_signal *signal);
void dw_check_phase_completion(dw_seal *bar, dw_actor last, const dw_async *in_flight);
void dw_check_phase_wait(const dw_thread *thread, dw_seal *bar, const dw_phase_wait *wait);
bool dw_knows_phase(const dw_thread *thread, const dw_seal *bar);
bool dw_phase_is_reached(const dw_thread *thread, const dw_seal *bar, uint32_t within);

/* The actor and time of a store that completes bytes in the barrier's current phase. */
void dw_delivery_stamp(const dw_seal *bar, dw_deed *deed);

#endif

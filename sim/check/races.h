/* Races by happens-before, to the byte, and reads of shared memory that nobody wrote.
 * PTX ISA: Conflict and Data-races. */
#ifndef DW_CHECK_RACES_H
#define DW_CHECK_RACES_H

#include "check/state.h"

void dw_check_access(const dw_thread *thread, const dw_place *place, const dw_access *access);

/* An async operation's accesses last from its issue until someone has seen it complete. */
void dw_check_transfer(const dw_transfer *transfer);

/* Settles the cluster's open question, if it has one. */
void dw_races_settle(dw_cluster *cluster);

#endif

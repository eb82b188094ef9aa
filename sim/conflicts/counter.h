/* --bank-conflicts: an observer that counts the wavefronts of a launch's first schedule. */
#ifndef DW_CONFLICTS_COUNTER_H
#define DW_CONFLICTS_COUNTER_H

#include "conflicts/tally.h"
#include "engine/machine.h"

/* All zeros is nothing counted. */
typedef struct dw_bank_count {
    dw_memo index;
    dw_site_tally *sites;
    atomic_bool incomplete; /* memory ran out */
} dw_bank_count;

/* These bracket a launch. The second adds the count to the process's table, if there was one. */
void dw_count_banks(dw_run *run, dw_bank_count *count);
void dw_hand_in_banks(const dw_run *run);

#endif

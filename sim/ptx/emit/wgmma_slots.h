/* The registers that wgmma concerns, which runtime/wgmma.h watches.
 *
 * Those that a wgmma names are elements of the array `w` instead of variables, so that a table can
 * stand for a list of them. They, and all that `mov` connects with them, have a slot in `tags`. */
#ifndef DW_PTX_WGMMA_SLOTS_H
#define DW_PTX_WGMMA_SLOTS_H

#include "ptx/emit/translation.h"

/* Before a routine's statements are emitted. */
void dw_assign_slots(dw_translation *translation, dw_routine *routine);

/* 0 unless the operand is just a register of `w`. */
uint32_t dw_slot_of(const dw_routine *routine, const dw_ptx_operand *operand);

/* After all other passes: puts the checks of the tags before the statements. */
void dw_watch_slots(dw_translation *translation, dw_routine *routine);

#endif

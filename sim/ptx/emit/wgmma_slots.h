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

/* A register has one for each 32 bits, since compilers keep pairs of accumulators in wider ones. */
static inline uint32_t dw_slots_of_register(const dw_ptx_symbol *symbol)
{
    return (dw_ptx_types[symbol->type].bits + 31) / 32;
}

static inline bool dw_has_opcode(const dw_ptx_statement *statement, const char *opcode)
{
    return strcmp(statement->opcode, opcode) == 0;
}

/* After they are emitted: gives slots to the copies. */
void dw_spread_slots(dw_translation *translation, dw_routine *routine);

/* After all other passes: puts the checks of the tags before the statements. */
void dw_watch_slots(dw_translation *translation, dw_routine *routine);

#endif

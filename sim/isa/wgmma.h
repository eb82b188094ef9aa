/* wgmma.mma_async for a front end that watches its own registers. */
#ifndef DW_ISA_WGMMA_H
#define DW_ISA_WGMMA_H

#include "isa/wgmma_registers.h"

/* Issues a valid form, and leaves its result in the call's `d`. Shared operands count as being read
 * until the wait all the same. */
void dw_wgmma_at_once(dw_thread *self, dw_wgmma_call *call);

#endif

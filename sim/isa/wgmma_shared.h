/* What a wgmma reads of shared memory. */
#ifndef DW_ISA_WGMMA_SHARED_H
#define DW_ISA_WGMMA_SHARED_H

#include "isa/wgmma_unit.h"

/* Checks the operands of a wgmma that the warpgroup has just met to issue, and announces that each
 * warp reads its own rows of A and all of B. `warp` is any of the four. */
void dw_wgmma_announce(const dw_warp *warp, const dw_wgmma *wgmma);

#endif

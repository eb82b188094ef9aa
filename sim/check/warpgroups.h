/* What a wgmma orders.
 *
 * By the ISA, a wait ends the reads of its own warp. On Hopper the four warps issue a wgmma
 * together, which orders their execution, and production code takes one warp's wait to end the
 * reads of all. --strict grants neither. */
#ifndef DW_CHECK_WARPGROUPS_H
#define DW_CHECK_WARPGROUPS_H

#include "check/state.h"

void dw_order_wgmma_issue(const dw_warp *first, bool orders_memory);
void dw_order_wgmma_completion(const dw_warp *warp, uint32_t serial);

#endif

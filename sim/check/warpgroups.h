/* What waiting for a wgmma orders.
 *
 * It ends the reads of the waiting warp. No warp's part is done before all four have issued theirs,
 * which orders their execution. Production code also takes one warp's wait to end the reads of the
 * other three; --strict does not. */
#ifndef DW_CHECK_WARPGROUPS_H
#define DW_CHECK_WARPGROUPS_H

#include "check/state.h"

void dw_order_wgmma_issue(const dw_warp *warp, uint32_t serial);
void dw_order_wgmma_completion(const dw_warp *warp, uint32_t serial);
void dw_warpgroups_forget_cta(dw_cta_watch *cta);

#endif

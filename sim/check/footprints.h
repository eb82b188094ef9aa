/* The accesses of bulk copies and wgmma. Each is checked when it is issued, and kept under an actor
 * and a time that a thread comes to know by waiting for it. */
#ifndef DW_CHECK_FOOTPRINTS_H
#define DW_CHECK_FOOTPRINTS_H

#include "check/state.h"

void dw_check_footprint(const dw_thread *thread, const dw_footprint *footprint);
void dw_order_bulk_groups(const dw_thread *thread, uint32_t groups, bool only_reads);

#endif

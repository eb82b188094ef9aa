/* What orders accesses across PEs. OpenSHMEM: Memory Ordering Routines.
 *
 * A signal tells its receiver of three things: its own ticket, those that a fence has put before
 * it, and all that its thread knows to be settled. Settled are completed operations, what came from
 * other PEs, and whatever was before a fence at system scope. No routine orders a load, and none is
 * needed, so a signal also says that the loads before it are over.
 *
 * Data is checked at its issue, and a signal at its delivery, with the view that it left with. */
#ifndef DW_CHECK_REMOTE_H
#define DW_CHECK_REMOTE_H

#include "check/state.h"

void dw_check_remote_issue(dw_remote *remote);
void dw_check_delivery(const dw_remote *remote);
void dw_order_remote_fence(const dw_thread *thread, bool is_quiet);

/* A store can only stay behind a put by waiting for it, so it completes what is fenced to its PE.
 */
void dw_order_copy_write(const dw_thread *thread, uint32_t pe);

bool dw_is_fenced_behind(const dw_remote *later, const dw_remote *earlier);
bool dw_knows_complete(const dw_thread *thread, const dw_remote *remote);

#endif

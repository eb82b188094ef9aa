/* An mbarrier's life. In every schedule, each use must come after the init, and before the inval
 * and its CTA's exit. */
#ifndef DW_CHECK_MBARRIER_LIFE_H
#define DW_CHECK_MBARRIER_LIFE_H

#include "check/state.h"

void dw_check_mbarrier_init(const dw_thread *thread, dw_seal *bar, const dw_place *place);
void dw_check_mbarrier_inval(const dw_thread *thread, dw_seal *bar);
void dw_check_init_fence(const dw_thread *thread);

/* Of any other use. */
void dw_check_initialized(const dw_thread *thread, const struct dw_phase_watch *bar);

/* Reports the stores from peers that a CTA's threads, who know `executed`, did not wait for. */
void dw_check_deliveries_seen(const dw_cta *cta, const dw_clock *executed);

void dw_phases_forget_cta(dw_cta_watch *cta);

#endif

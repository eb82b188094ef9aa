/* Reports of races. One for each pair of places grows while a cluster runs, so that it can give
 * its threads as ranges. None of this aborts the cluster, since a shadow page may be locked. */
#ifndef DW_CHECK_RACE_REPORT_H
#define DW_CHECK_RACE_REPORT_H

#include "check/chains.h"

/* Cooperative groups keep their scratch below the kernel's own shared memory. They reset it with
 * atomics before anyone has written it, and take a shuffle to order a warp's accesses. */
static inline bool dw_is_toolkit_scratch(const dw_accessor *now)
{
    const dw_run *run = now->thread->cluster->run;
    return now->place->cta != NULL && dw_shared_offset(now->place) < run->shared_begin &&
           !run->config.strict;
}

/* The access conflicts, `offset` bytes in, with an earlier one. Either nothing orders the two or,
 * with `by_idiom`, only an mbarrier whose scope is too narrow. */
void dw_report_conflict(const dw_accessor *now, size_t offset, const dw_party *earlier,
                        bool by_idiom);

/* The same for a generic access that happens before an async one, but through no proxy fence. */
void dw_report_unfenced(const dw_accessor *now, size_t offset, const dw_party *earlier);

void dw_report_unwritten(const dw_accessor *now, bool speculative);

/* Completes the reports that are growing. */
void dw_finish_race_reports(dw_cluster *cluster);

#endif

/* The checks that listen to a launch and never change it. */
#ifndef DW_CHECK_CHECKER_H
#define DW_CHECK_CHECKER_H

#include "engine/events.h"

extern const dw_listener dw_checker;

/* A race gets its remarks only when its cluster pauses. This gives `into` what is known by now. */
void dw_describe_race_so_far(const dw_cluster *cluster, const dw_diagnosis *growing,
                             dw_diagnosis *into);

/* The place of a store that races if it changes the value, which the cluster's next access
 * decides. Without one, it has no thread. */
dw_actor dw_store_in_doubt(const dw_cluster *cluster);

#endif

/* The last chance for clusters that are stuck: a poll may be bounded, and must get to finish.
 *
 * Giving every poller the whole budget would take minutes for a large crowd. So one thread for
 * each polling line shares one budget with the other lines, and all pollers share half of one. A
 * thread that leaves its loop passes its line's share on to the next. */
#ifndef DW_ENGINE_PATIENCE_H
#define DW_ENGINE_PATIENCE_H

#include "engine/machine.h"

/* True as soon as any of the clusters progresses or is over. False means deadlock. */
bool dw_outwait(dw_cluster *const *clusters, size_t count);

#endif

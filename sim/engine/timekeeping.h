/* What a launch does by the clock on the wall: it shows progress, and it meets the time limit. */
#ifndef DW_ENGINE_TIMEKEEPING_H
#define DW_ENGINE_TIMEKEEPING_H

#include "engine/machine.h"

/* If stderr is a terminal and the program has run for a while, shows how far the launch is, on a
 * line that each call replaces. `activity` is NULL for its clusters. Any worker may call these. */
void dw_show_progress(const dw_run *run, const char *activity);

/* Call before any other output. */
void dw_erase_progress(void);

/* Whether the time limit has run out, or the launch was interrupted. */
bool dw_is_out_of_time(const dw_run *run);

/* Ends the launch if so. */
void dw_keep_deadline(dw_cluster *cluster);

#endif

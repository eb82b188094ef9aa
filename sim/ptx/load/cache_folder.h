/* Where compiled kernels are kept. What is in the cache gets executed, so nobody else may be able
 * to change the folder or the path to it. */
#ifndef DW_PTX_CACHE_FOLDER_H
#define DW_PTX_CACHE_FOLDER_H

#include <limits.h>
#include <stdbool.h>

/* How entries and workshops are named. Nothing else in the folder is ever removed. */
#define DW_ENTRY_PREFIX "drywarp-kernel-"
#define DW_WORKSHOP_PREFIX "drywarp-build-"

/* Creates it if need be. False if there is none that can be trusted. */
bool dw_find_cache(char folder[PATH_MAX]);

/* Removes the entries that have gone unused longest, down to the size limit, and the workshops
 * that killed runs left behind. */
void dw_trim_cache(const char *folder);

/* A private folder for one compilation, within `parent`. On failure errno says why. */
bool dw_open_workshop(const char *parent, char workshop[PATH_MAX]);
void dw_remove_workshop(const char *workshop);

#endif

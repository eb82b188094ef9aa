/* A cache entry is a shared object, then its recipe, then a checksum of the object. The recipe is
 * all that the object was made from. The file's name is only a hash of it, so the recipe itself is
 * compared before the object is trusted. */
#ifndef DW_PTX_CACHE_ENTRY_H
#define DW_PTX_CACHE_ENTRY_H

#include "engine/text.h"

void dw_append_entry_path(dw_text *path, const char *folder, const dw_text *recipe);

/* Turns a compiler's output into an entry. False if it is no whole object, or cannot be written. */
bool dw_seal_entry(const char *path, const dw_text *recipe);

/* Whether this is an undamaged entry for the recipe. If so, it counts as just used. */
bool dw_claim_entry(const char *path, const dw_text *recipe);

#endif

/* What the stand-in CUDA libraries of sim/cudart need beyond the public API. It is exported for
 * them alone, and changes with them. */
#ifndef DW_HOST_STAND_IN_H
#define DW_HOST_STAND_IN_H

#include <drywarp/module.h>

#include "engine/heap.h"
#include "engine/kinds.h"
#include "engine/target.h"

/* Reports a finding of a host call. `allocation` and `help` may be NULL. */
DW_API void dw_stand_in_report(dw_site site, dw_kind kind, const char *message,
                               const dw_allocation *allocation, const char *help);

/* The line of a code address, from debug information. The caller frees `*file`. */
DW_API bool dw_stand_in_line(uintptr_t code, char **file, uint32_t *line);

/* The kind of the finding that ended the calling thread's last launch; DW_KIND_COUNT if none. */
DW_API dw_kind dw_stand_in_ending(void);

/* The one that --arch selects. */
DW_API const dw_target *dw_stand_in_target(void);

/* Whether the module defines it. */
DW_API bool dw_stand_in_has_variable(const dw_module *module, const char *name);

/* As dw_heap_find and dw_heap_adopt. */
DW_API bool dw_stand_in_find(const void *address, dw_allocation *found);
DW_API bool dw_stand_in_adopt(void *base, size_t bytes, dw_site site);

#endif

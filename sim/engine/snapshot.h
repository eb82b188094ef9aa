/* Global memory as a launch found it, so that each schedule starts from the same. A page is saved
 * just before its first write. */
#ifndef DW_ENGINE_SNAPSHOT_H
#define DW_ENGINE_SNAPSHOT_H

#include "engine/heap.h"

typedef struct dw_snapshot dw_snapshot;

/* NULL if memory has run out. So say the results below, by being false. */
dw_snapshot *dw_snapshot_create(const dw_heap_view *heap);
void dw_snapshot_destroy(dw_snapshot *snapshot);

/* Any worker may call this. */
bool dw_snapshot_before_write(dw_snapshot *snapshot, const dw_allocation *allocation, size_t offset,
                              size_t bytes);

/* For a kernel whose writes cannot be seen. */
bool dw_snapshot_everything(dw_snapshot *snapshot);

bool dw_snapshot_has_writes(const dw_snapshot *snapshot);

/* Puts memory back as it was before the launch. */
void dw_snapshot_rewind(const dw_snapshot *snapshot);

/* Keeps memory as it is now; and puts that back. */
bool dw_snapshot_keep_result(dw_snapshot *snapshot);
void dw_snapshot_restore_result(const dw_snapshot *snapshot);

#endif

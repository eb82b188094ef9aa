/* Zeroed memory that is given back all at once. */
#ifndef DW_ENGINE_ARENA_H
#define DW_ENGINE_ARENA_H

#include <stddef.h>

/* All zeros is an empty arena. */
typedef struct dw_arena {
    struct dw_arena_block *newest;
    size_t used; /* of the newest block */
} dw_arena;

/* NULL if memory has run out. */
void *dw_arena_take(dw_arena *arena, size_t bytes);

/* Forgets all allocations, but keeps the largest block. */
void dw_arena_reset(dw_arena *arena);
void dw_arena_release(dw_arena *arena);

#endif

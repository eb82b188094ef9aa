/* An arena with an allocation for each request, so that AddressSanitizer sees overruns within it.
 */
#include <stdalign.h>
#include <stdlib.h>

#include "engine/arena.h"

typedef struct dw_arena_block {
    struct dw_arena_block *older;
    alignas(max_align_t) unsigned char bytes[];
} block;

void *dw_arena_take(dw_arena *arena, size_t bytes)
{
    block *taken = calloc(1, sizeof *taken + bytes);
    if (taken == NULL) {
        return NULL;
    }
    taken->older = arena->newest;
    arena->newest = taken;
    return taken->bytes;
}

void dw_arena_release(dw_arena *arena)
{
    while (arena->newest != NULL) {
        block *older = arena->newest->older;
        free(arena->newest);
        arena->newest = older;
    }
}

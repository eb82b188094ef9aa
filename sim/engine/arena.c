#include "engine/arena.h"

#include <stdalign.h>
#include <stdlib.h>
#include <string.h>

typedef struct dw_arena_block {
    struct dw_arena_block *older;
    size_t capacity;
    alignas(max_align_t) unsigned char bytes[];
} arena_block;

enum { FIRST_BLOCK_BYTES = 4096 };

void *dw_arena_take(dw_arena *arena, size_t bytes)
{
    const size_t padded = (bytes + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);
    if (arena->newest == NULL || padded > arena->newest->capacity - arena->used) {
        const size_t capacity =
            padded + (arena->newest != NULL ? 2 * arena->newest->capacity : FIRST_BLOCK_BYTES);
        arena_block *block = malloc(sizeof *block + capacity);
        if (block == NULL) {
            return NULL;
        }
        block->older = arena->newest;
        block->capacity = capacity;
        *arena = (dw_arena){.newest = block};
    }
    void *memory = arena->newest->bytes + arena->used;
    arena->used += padded;
    return memset(memory, 0, padded);
}

static void free_blocks(arena_block *block)
{
    while (block != NULL) {
        arena_block *older = block->older;
        free(block);
        block = older;
    }
}

void dw_arena_reset(dw_arena *arena)
{
    if (arena->newest != NULL) {
        free_blocks(arena->newest->older);
        arena->newest->older = NULL;
    }
    arena->used = 0;
}

void dw_arena_release(dw_arena *arena)
{
    free_blocks(arena->newest);
    *arena = (dw_arena){0};
}

/* Numbers the distinct tables among many. Two count as one if either starts with the other, as a
 * wgmma's do for all n; the longer is kept. */
#ifndef DRYWARP_CLI_EXPLORER_POOL_H
#define DRYWARP_CLI_EXPLORER_POOL_H

#include <stddef.h>

typedef struct pool_item {
    void *bytes;
    size_t size;
} pool_item;

typedef struct pool {
    pool_item *items;
    size_t count;
} pool;

/* Returns the item's number, and takes over `bytes`, which came from malloc. */
size_t pool_add(pool *items, void *bytes, size_t size);
void pool_free(pool *items);

#endif

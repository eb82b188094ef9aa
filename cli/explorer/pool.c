#include "pool.h"

#include "keep.h"

#include <stdlib.h>
#include <string.h>

size_t pool_add(pool *items, void *bytes, size_t size)
{
    for (size_t i = 0; i < items->count; i++) {
        pool_item *known = &items->items[i];
        if (memcmp(known->bytes, bytes, size < known->size ? size : known->size) != 0)
            continue;
        if (size > known->size) {
            free(known->bytes);
            *known = (pool_item){bytes, size};
        } else {
            free(bytes);
        }
        return i;
    }
    items->items = realloc(items->items, (items->count + 1) * sizeof *items->items);
    if (!items->items)
        out_of_memory();
    items->items[items->count] = (pool_item){bytes, size};
    return items->count++;
}

void pool_free(pool *items)
{
    for (size_t i = 0; i < items->count; i++)
        free(items->items[i].bytes);
    free(items->items);
}

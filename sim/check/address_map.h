/* A hash table from addresses to records of one size, which it owns and never moves. */
#ifndef DW_CHECK_ADDRESS_MAP_H
#define DW_CHECK_ADDRESS_MAP_H

#include "engine/machine.h"

/* All zeros is an empty map. */
typedef struct dw_address_map {
    struct dw_map_entry *entries;
    size_t capacity;
    size_t count;
    dw_arena records;
} dw_address_map;

void *dw_map_find(const dw_address_map *map, const void *address);

/* A new record is zeroed. Aborts the cluster if memory runs out. */
void *dw_map_obtain(dw_cluster *cluster, dw_address_map *map, const void *address, size_t bytes);

/* Calls `release` on each record first, unless it is NULL. */
void dw_map_clear(dw_address_map *map, void (*release)(void *record));

#endif

#include "check/address_map.h"

#include <stdlib.h>

#include "engine/cluster.h"
#include "engine/random.h"

typedef struct dw_map_entry {
    const void *address;
    void *record;
} entry;

static entry *probe(entry *entries, size_t capacity, const void *address)
{
    size_t index = dw_mix((uintptr_t)address) & (capacity - 1);
    while (entries[index].record != NULL && entries[index].address != address) {
        index = (index + 1) & (capacity - 1);
    }
    return &entries[index];
}

void *dw_map_find(const dw_address_map *map, const void *address)
{
    return map->count > 0 ? probe(map->entries, map->capacity, address)->record : NULL;
}

static void grow(dw_cluster *cluster, dw_address_map *map)
{
    const size_t capacity = map->capacity > 0 ? 2 * map->capacity : 8;
    entry *entries = calloc(capacity, sizeof *entries);
    if (entries == NULL) {
        dw_cluster_out_of_memory(cluster);
    }
    for (size_t i = 0; i < map->capacity; i++) {
        if (map->entries[i].record != NULL) {
            *probe(entries, capacity, map->entries[i].address) = map->entries[i];
        }
    }
    free(map->entries);
    map->entries = entries;
    map->capacity = capacity;
}

void *dw_map_obtain(dw_cluster *cluster, dw_address_map *map, const void *address, size_t bytes)
{
    if (2 * map->count >= map->capacity) {
        grow(cluster, map);
    }
    entry *slot = probe(map->entries, map->capacity, address);
    if (slot->record == NULL) {
        *slot = (entry){address, dw_arena_take(&map->records, bytes)};
        if (slot->record == NULL) {
            dw_cluster_out_of_memory(cluster);
        }
        map->count++;
    }
    return slot->record;
}

void dw_map_clear(dw_address_map *map, void (*release)(void *record))
{
    for (size_t i = 0; i < map->capacity; i++) {
        if (map->entries[i].record != NULL && release != NULL) {
            release(map->entries[i].record);
        }
    }
    free(map->entries);
    dw_arena_release(&map->records);
    *map = (dw_address_map){0};
}

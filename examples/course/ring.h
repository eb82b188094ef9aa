/* The problem that both rings of lesson 3 solve: add up a stream of tiles, each read backwards, so
 * that every thread needs an element that it did not copy. */
#ifndef EXAMPLES_COURSE_RING_H
#define EXAMPLES_COURSE_RING_H

#include "lesson.h"

enum { TILES = 8, TILE = 64, STAGES = 3 };

typedef struct ring_data {
    uint32_t tiles[TILES][TILE];
    uint32_t sums[TILE];
} ring_data;

static inline void prepare_ring(void *memory)
{
    ring_data *data = (ring_data *)memory;
    for (uint32_t tile = 0; tile < TILES; tile++)
        lesson_count_from(100 * tile, data->tiles[tile], TILE);
}

static inline bool check_ring(const void *memory)
{
    const ring_data *data = (const ring_data *)memory;
    uint32_t expected[TILE] = {0};
    for (uint32_t tile = 0; tile < TILES; tile++)
        for (uint32_t i = 0; i < TILE; i++)
            expected[i] += data->tiles[tile][TILE - 1 - i];
    return lesson_compare("sums", data->sums, expected, TILE);
}

#endif

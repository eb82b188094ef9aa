/* Access to memory without races. A step claims its tiles, emits its instruction, and then says
 * that it has used them, or that they are in flight. */
#ifndef FUZZ_TILES_H
#define FUZZ_TILES_H

#include "builder.h"

enum {
    READS = 0,
    WRITES = 1,
    REPLACES = 2 | WRITES, /* every byte */
    BY_PROXY = 4,          /* the async proxy */
    LATER = 8              /* it will be in flight */
};

/* Tiles in a row, and how they are accessed. */
typedef struct span {
    uint32_t first, count, how;
} span;

uint32_t shared_tile(uint32_t cta, uint32_t index);
uint32_t place_of_tile(uint32_t index);

/* In a CTA, from a multiple of `alignment`. Reads favour what was written last. */
span any_shared_span(builder *b, uint32_t cta, uint32_t count, uint32_t alignment, uint32_t how);
span any_global_span(builder *b, uint32_t count, uint32_t how);

/* Adds the waits, barriers and fences that the access needs. It also fills a tile that holds
 * nothing, and loads one that would otherwise be overwritten unseen. */
void claim(builder *b, uint32_t warp, span tiles);

void use(builder *b, uint32_t warp, span tiles);
void send_off(builder *b, span tiles, flight_kind kind, uint32_t actor);

/* Completes the actor's flights of that kind in groups before this one: at least their reads, and
 * with `writes` all. */
void land(builder *b, flight before, epoch when);

/* Plain accesses, with their claims. */
void load_tile(builder *b, uint32_t warp, uint32_t index);
void store_tile(builder *b, uint32_t warp, uint32_t index, fuzz_instruction store);

/* Completes all flights, and loads all shared memory that is unseen. */
void gather_results(builder *b);

#endif

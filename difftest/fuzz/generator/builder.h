/* A program under construction, and what is known of its state.
 *
 * Instructions are appended in an order in which they could run, so no program deadlocks. Vector
 * clocks say what each warp knows to have happened: before it touches a tile or an mbarrier, the
 * builder adds synchronisation for just what it does not know. Programs are thus free of races, and
 * have few barriers to spare.
 *
 * The actors of a clock are the warps, and the mbarriers, whose phases complete copies. Time is the
 * program's length. None of this is shared with the checker, which it puts to the test. */
#ifndef FUZZ_BUILDER_H
#define FUZZ_BUILDER_H

#include "fuzz/random.h"

enum {
    ALL_MBARRIERS = FUZZ_MAX_CTAS * FUZZ_MBARRIERS,
    ACTORS = FUZZ_MAX_WARPS + ALL_MBARRIERS,
    FIRST_GLOBAL_TILE = FUZZ_MAX_CTAS * FUZZ_SHARED_TILES,
    ALL_TILES = FIRST_GLOBAL_TILE + FUZZ_GLOBAL_TILES,
    BARRIER_IDS = 16
};

typedef struct epoch {
    uint32_t actor, time;
} epoch;

typedef struct vector_clock {
    uint32_t of[ACTORS];
} vector_clock;

typedef struct phase {
    epoch start; /* the init, or the end of the phase before */
    vector_clock released;
    uint32_t token_lanes[FUZZ_MAX_WARPS];
    bool has_remote_signals, has_async_signals;
    bool is_closed; /* its last arrival is in the program */
} phase;

typedef struct mbarrier {
    uint32_t cta, index;
    bool is_live;
    uint32_t completed; /* phases, since the init */
    uint32_t expected, pending;
    int32_t tx;
    phase now, last;
    epoch gate;         /* what each further signal must follow */
    epoch first_waiter; /* of the last phase */
    vector_clock signals, waits;
} mbarrier;

typedef enum flight_kind { NO_FLIGHT, COPY_GROUP, BULK_GROUP, ON_MBARRIER } flight_kind;

/* An async access that nobody has waited for. */
typedef struct flight {
    flight_kind kind;
    uint32_t actor; /* whose group or phase completes it */
    uint32_t group;
    bool writes;
} flight;

typedef struct tile {
    vector_clock reads, writes;
    flight flight;
    bool is_filled;
    bool is_unseen; /* its contents are in no digest yet */
    bool has_unfenced_read, has_unfenced_write;
} tile;

typedef struct builder {
    fuzz_program *program;
    uint32_t ctas, warps_per_cta, warps;
    dice step; /* for what a step does */
    dice glue; /* for how it synchronises, so that a step stays the same when others go */
    vector_clock known[FUZZ_MAX_WARPS];
    vector_clock cluster_released;
    uint32_t owe_cluster_wait;         /* warps */
    vector_clock left_id[BARRIER_IDS]; /* the waiters of each barrier's last use */
    bool is_handing_over;
    mbarrier mbarriers[ALL_MBARRIERS];
    tile tiles[ALL_TILES];
    uint32_t groups[ON_MBARRIER][FUZZ_MAX_WARPS]; /* committed so far */
    uint32_t last_written[FUZZ_MAX_CTAS];         /* tiles, counted within the CTA */
} builder;

#define FOR_EACH_BIT(bit, mask)                                                                    \
    for (uint32_t bit = 0; (mask) >> (bit) != 0; (bit)++)                                          \
        if (((mask) >> (bit)&1) != 0)

/* Appends an instruction. No lanes means all. */
void emit(builder *b, uint32_t warps, fuzz_instruction instruction);

/* The warp's last instruction. */
epoch latest(const builder *b, uint32_t warp);

bool knows(const builder *b, uint32_t warp, epoch event);
void note(vector_clock *clock, epoch event);
void join(vector_clock *into, const vector_clock *other);

uint32_t cta_of(const builder *b, uint32_t warp);
uint32_t warps_of(const builder *b, uint32_t cta);
uint32_t all_warps(const builder *b);
uint32_t any_warp_of(const builder *b, dice *d, uint32_t cta);

/* Masks that are not empty. */
uint32_t any_lane(dice *d);
uint32_t some_lanes(dice *d);

/* Of a predicate, in 256: often such that all agree, or all but a few. */
uint32_t any_chance(dice *d);

#endif

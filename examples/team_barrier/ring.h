/* PEs pass blocks round a ring. In each round a PE takes the block that it was sent, stirs it, and
 * sends it on to the next. */
#ifndef EXAMPLES_TEAM_BARRIER_RING_H
#define EXAMPLES_TEAM_BARRIER_RING_H

#include <drywarp/drywarp.h>

enum { RING_ROUNDS = 4, RING_THREADS = 64 };

/* A word for each thread of a PE's one CTA. */
typedef struct ring_block {
    uint32_t words[RING_THREADS];
} ring_block;

/* Each PE has one. Rounds take turns at the two inboxes, so one barrier a round is enough. */
typedef struct ring_station {
    ring_block inboxes[2];
    ring_block held; /* at first the PE's input, and at last its result */
} ring_station;

typedef struct ring_args {
    ring_station *station; /* symmetric */
    bool no_quiet;
} ring_args;

DW_HOST_DEVICE uint32_t ring_stir(uint32_t word, int32_t pe)
{
    return word * 31 + (uint32_t)pe;
}

/* kernel.c */
DW_DECLARE_KERNEL(team_barrier);

/* run.c. A run returns whether all data was right, and otherwise says on stderr what was not. */
DW_EXTERN dw_launch_config ring_config(uint32_t pes);
DW_EXTERN bool ring_run(dw_launch_config config, bool no_quiet);

#endif

/* The shared memory of most pairs, and the steps that many of them take. */
#ifndef TESTS_SIM_STEPS_H
#define TESTS_SIM_STEPS_H

#include "harness/row.h"

enum { SCRATCH_WORDS = 128 };

/* The shape of a pair that needs a peer. */
#define TWO_CTAS .ctas = 2, .cluster = 2

typedef struct scratch {
    alignas(16) dw_mbarrier bar;
    dw_mbarrier other;
    uint32_t data[SCRATCH_WORDS];
} scratch;

/* Readies both barriers and zeroes the data, for the whole CTA. */
DW_DEVICE void set_up(scratch *s, uint32_t arrivals)
{
    if (dw_linear_tid() == 0) {
        dw_mbarrier_init(&s->bar, arrivals);   /* @init */
        dw_mbarrier_init(&s->other, arrivals); /* @init_other */
        for (uint32_t i = 0; i < SCRATCH_WORDS; i++) {
            s->data[i] = 0;
        }
    }
    dw_syncthreads();
}

DW_DEVICE void set_up_cluster(scratch *s, uint32_t arrivals)
{
    set_up(s, arrivals);
    dw_cluster_sync();
}

/* Lets everyone else get as far as they can. */
DW_DEVICE void come_last_if(bool last)
{
    if (last) {
        dw_nanosleep(1000);
    }
}

/* Adds to the first result. */
DW_DEVICE void tally(const pair_args *args, uint32_t value)
{
    dw_red(DW_ADD, args->out, value);
}

#endif

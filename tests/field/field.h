/* Bugs from public reports, each reduced to a pair. docs/field-bugs.md credits the reports.
 * All but main.c also builds for a GPU, for tests/comparison. */
#ifndef TESTS_FIELD_H
#define TESTS_FIELD_H

#include "pairs/steps.h"

typedef struct field_bug {
    const char *name; /* of its row in the manual */
    struct pair pair;
    const char *strict;           /* the faulty form's findings under --strict, if they differ */
    uint32_t wrong[PAIR_RESULTS]; /* what a faulty form with no error leaves, if it is wrong */
    const char *not_on_gpu;       /* why it must not, or need not, run on a Hopper GPU */
} field_bug;

/* Each ends with a row that has no name. */
extern const field_bug mbarrier_bugs[], ring_bugs[], cluster_bugs[], barrier_bugs[], memory_bugs[],
    matrix_bugs[], store_bugs[], tensor_bugs[], wgmma_bugs[], pe_bugs[], false_alarms[], idioms[];

/* The rows of all those tables in turn, and then NULL. */
const field_bug *field_bug_at(size_t index);

/* Values of `not_on_gpu`. */
#define MAY_HANG "It may block for good in a barrier or collective, where no clock can end the wait"
#define OTHER_TARGET "It is about a target other than Hopper"
#define NEEDS_NETWORK "It needs a network; on one GPU a put is a plain store"

/* A polling loop, which on a GPU has the limit of a blocking wait. */
#ifdef __CUDACC__
#define POLL_WHILE(condition) for (const dw_hw::wait_limit limit; (condition); limit.enforce())
#else
#define POLL_WHILE(condition) while (condition)
#endif

/* What else may be found once a thread has lost step with an mbarrier's phases. */
#define OUT_OF_STEP "?mbarrier-lapped; ?mbarrier-phase; ?deadlock"

enum { TWO_F16_ONES = 0x3C003C00 };

/* The sum of the first `count` inputs. */
#define SUM_TO(count) ((count) * ((count) + 1) / 2)

DW_DEVICE uint32_t sum_of(const uint32_t *words, uint32_t count)
{
    uint32_t sum = 0;
    for (uint32_t i = 0; i < count; i++) {
        sum += words[i]; /* @sum */
    }
    return sum;
}

/* Starts to copy the `chunk`th 16 bytes of `from` to the same place in `to`. */
DW_DEVICE void copy_chunk(uint32_t *to, const uint32_t *from, size_t chunk)
{
    dw_cp_async_cg(&to[4 * chunk], &from[4 * chunk]); /* @copy */
}

/* As set_up, but writes no data, which a bulk copy would have to be fenced from. */
DW_DEVICE void set_up_for_copies(scratch *s, uint32_t arrivals)
{
    if (dw_linear_tid() == 0) {
        dw_mbarrier_init(&s->bar, arrivals);
        dw_mbarrier_init(&s->other, arrivals);
    }
    dw_syncthreads();
}

/* Announces a bulk copy on `full`, and starts it. */
DW_DEVICE void load_bytes(void *to, const void *from, uint32_t bytes, dw_mbarrier *full)
{
    dw_mbarrier_arrive_expect_tx(full, bytes);
    dw_cp_async_bulk_to_shared(to, from, bytes, full); /* @refill */
}

/* For a pair's `launch`: builds a tensor map, and leaves it in `out` for map_of to find. */
dw_status launch_with_map(const dw_kernel *kernel, dw_launch_config config, pair_args args,
                          dw_tensor_map_config tensor);

DW_HOST_DEVICE dw_tensor_map *map_of(const pair_args *args)
{
    return (dw_tensor_map *)(void *)&args->out[PAIR_WORDS / 2];
}

#endif

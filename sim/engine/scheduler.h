/* Switching between the threads of a cluster.
 *
 * A thread runs until it blocks, parks, yields or is preempted, then hands over directly to the
 * thread that became ready last. That keeps a warp's lanes in the cache together. The seed decides
 * the order in which lanes and warps become ready, and where one that yields rejoins them. Only
 * when none is ready does the worker's own context run again; slice.h says what happens then. */
#ifndef DW_ENGINE_SCHEDULER_H
#define DW_ENGINE_SCHEDULER_H

#include "engine/machine.h"
#include "engine/random.h"

enum { DW_STEPS_PER_PREEMPTION = 8192 };

/* A seeded choice among `count` things. */
static inline uint32_t dw_choose(dw_cluster *cluster, uint32_t count)
{
    return dw_random_below(&cluster->schedule.random, count);
}

static inline void dw_refuel(dw_schedule_state *schedule)
{
    schedule->fuel = DW_STEPS_PER_PREEMPTION;
    schedule->steps_fuelled += DW_STEPS_PER_PREEMPTION;
}

static inline uint64_t dw_steps_taken(const dw_cluster *cluster)
{
    return cluster->schedule.steps_fuelled - cluster->schedule.fuel;
}

static inline void dw_wake(dw_thread *thread)
{
    dw_schedule_state *schedule = &thread->cluster->schedule;
    thread->state = DW_THREAD_READY;
    schedule->ready[schedule->ready_count++] = thread;
}

/* Takes the members of a set of 32 in a seeded order. */
typedef struct dw_shuffle {
    uint32_t left; /* rotated by `offset` */
    uint32_t offset;
    bool descending;
} dw_shuffle;

static inline dw_shuffle dw_shuffle_of(dw_cluster *cluster, uint32_t members)
{
    const uint32_t choice = dw_choose(cluster, 2 * DW_WARP_SIZE);
    const uint32_t offset = choice / 2;
    return (dw_shuffle){members >> offset | members << (-offset % DW_WARP_SIZE), offset,
                        choice % 2 != 0};
}

static inline uint32_t dw_shuffle_next(dw_shuffle *shuffle)
{
    const uint32_t bit = shuffle->descending ? 31 - (uint32_t)__builtin_clz(shuffle->left)
                                             : dw_lowest_bit(shuffle->left);
    shuffle->left ^= 1U << bit;
    return (bit + shuffle->offset) % DW_WARP_SIZE;
}

void dw_wake_lanes(dw_warp *warp, uint32_t lanes);

/* Wakes the threads that are linked through `next`, and empties the list. */
void dw_wake_list(dw_thread **list);

/* Runs other threads until this one, whose state the caller has set, is picked again. */
void dw_suspend(dw_thread *self);

/* Blocks on a list until dw_wake_list. */
void dw_block_on(dw_thread *self, dw_thread **list, dw_wait wait);

/* Whether the thread has been given steps to finish a bounded poll, and has some left. */
static inline bool dw_may_poll_on(const dw_thread *self)
{
    const dw_cluster *cluster = self->cluster;
    const dw_schedule_state *schedule = &cluster->schedule;
    return self == schedule->favoured && dw_steps_taken(cluster) < schedule->favoured_until &&
           cluster->polls.progress == schedule->progress_at_lull;
}

/* Sleeps until no other thread can run, or the next fair round. */
void dw_park(dw_thread *self, dw_wait wait);

/* A point where the seed may let other threads go first. */
void dw_maybe_yield(dw_thread *self);

/* The slow half of dw_step. */
void dw_preempt(dw_thread *self);
_Noreturn void dw_stack_overflow(const dw_thread *thread);

/* Begins a step: an API call, or a plain access to device memory. */
static inline void dw_step(dw_thread *self, dw_where where)
{
    self->where = where;
    if (__builtin_expect((uintptr_t)__builtin_frame_address(0) < self->stack_floor, 0)) {
        dw_stack_overflow(self);
    }
    if (__builtin_expect(--self->cluster->schedule.fuel == 0, 0)) {
        dw_preempt(self);
    }
}

/* From the worker's context: runs threads until none is ready, a fair round is due, or the
 * cluster aborts. */
void dw_run_ready(dw_cluster *cluster);

#endif

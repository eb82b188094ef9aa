#include "engine/scheduler.h"

#include "engine/blame.h"
#include "engine/cluster.h"
#include "engine/events.h"
#include "engine/grid.h"
#include "engine/meeting.h"
#include "engine/polling.h"
#include "engine/probe.h"
#include "engine/timekeeping.h"

enum { PREEMPTIONS_PER_FAIR_ROUND = 16, ONE_YIELD_IN = 4, PREFETCHED_LINES = 4 };

#pragma push_macro("dw_current")
#undef dw_current
_Thread_local dw_thread *dw_current;
#pragma pop_macro("dw_current")

static void thread_main(void);

__attribute__((noinline)) static void give_stack(dw_thread *thread)
{
    dw_stack *stack = dw_stack_take(&thread->cluster->storage.stacks);
    thread->stack = stack;
    thread->has_canary = !stack->guarded;
    thread->is_unoptimised = dw_is_unoptimised(thread->cluster->run->kernel);
    thread->stack_top = (uintptr_t)stack->bottom + stack->bytes;
    thread->stack_floor = (uintptr_t)stack->bottom + DW_STACK_RESERVE;
    dw_fiber_create(&thread->fiber, stack->bottom, stack->bytes, thread_main);
}

__attribute__((cold, noinline)) static void announce_pick(dw_cluster *cluster)
{
    const dw_schedule_state *schedule = &cluster->schedule;
    DW_OBSERVE(cluster->run, thread_picked, cluster,
               schedule->ready_count > 0 ? schedule->ready[schedule->ready_count - 1] : NULL);
}

/* The stack of the thread that follows the one at `top`, and the state of the one after that. gcc
 * drops calls to a function that only prefetches, unless it must inline it. */
DW_INLINE void prefetch_below(dw_thread *const *top)
{
    const uint8_t *context = top[-1]->fiber.context;
#pragma GCC unroll 4
    for (size_t line = 0; line < PREFETCHED_LINES; line++) {
        __builtin_prefetch((const void *)((uintptr_t)context + line * DW_CACHE_LINE));
    }
    __builtin_prefetch(top[-2]);
}

/* Takes a thread off the ready list. NULL sends control back to the worker. */
static inline dw_thread *pick(dw_cluster *cluster)
{
    dw_schedule_state *schedule = &cluster->schedule;
    if (__builtin_expect(cluster->run->observed, 0)) {
        announce_pick(cluster);
    }
    if (schedule->ready_count == 0) {
        return NULL;
    }
    dw_thread **top = &schedule->ready[--schedule->ready_count];
    dw_thread *next = *top;
    if (__builtin_expect(next->stack_floor == 0, 0)) {
        give_stack(next);
    }
    if (schedule->ready_count >= 2) {
        prefetch_below(top);
    }
    return next;
}

static inline void switch_to(dw_thread *self, dw_thread *next)
{
    if (__builtin_expect(self->has_canary, 0) && dw_stack_canary_is_dead(self->stack)) {
        dw_stack_overflow(self);
    }
    dw_current = next;
    dw_fiber_switch(&self->fiber, next != NULL ? &next->fiber : &self->cluster->worker,
                    self->state == DW_THREAD_EXITED);
}

__attribute__((noinline)) static void suspend_in_full(dw_thread *self)
{
    dw_thread *next = pick(self->cluster);
    if (next != self) {
        switch_to(self, next);
    }
}

/* The usual case stands apart so that it need save no registers of its own. */
void dw_suspend(dw_thread *self)
{
    dw_cluster *cluster = self->cluster;
    const uint32_t ready = cluster->schedule.ready_count;
    if (ready == 0 || self->has_canary || cluster->run->observed) {
        suspend_in_full(self);
        return;
    }
    dw_thread *const *top = &cluster->schedule.ready[ready - 1];
    dw_thread *next = *top;
    if (next == self || next->stack_floor == 0) {
        suspend_in_full(self);
        return;
    }
    cluster->schedule.ready_count = ready - 1;
    if (ready > 2) {
        prefetch_below(top);
    }
    dw_current = next;
    dw_fiber_switch(&self->fiber, &next->fiber, false);
}

/* A thread cannot give back the stack that it runs on, so whoever comes after it does. */
static void reclaim_stack(dw_cluster *cluster)
{
    dw_thread *exited = cluster->just_exited;
    if (exited != NULL) {
        dw_fiber_destroy(&exited->fiber);
        dw_stack_give_back(&cluster->storage.stacks, exited->stack);
        exited->stack = NULL;
        cluster->just_exited = NULL;
    }
}

static void exit_thread(dw_thread *self)
{
    dw_cluster *cluster = self->cluster;
    dw_warp *warp = self->warp;
    dw_cta *cta = self->cta;
    self->state = DW_THREAD_EXITED;
    cluster->polls.progress++;
    warp->live &= ~(1U << self->lane);
    if (warp->live != 0) {
        dw_meetings_after_exit(warp);
        return;
    }
    cta->live_warps &= ~(1U << warp->index);
    cluster->run->exit_handlers->warp_exited(warp);
    if (cta->live_warps == 0) {
        cluster->run->exit_handlers->cta_exited(cta);
        DW_ANNOUNCE(cluster, cta_exited, cta);
        cluster->live_ctas--;
    }
}

static bool is_last_of_cluster(const dw_thread *self)
{
    return self->cluster->live_ctas == 1 && self->cta->live_warps == 1U << self->warp->index &&
           self->warp->live == 1U << self->lane;
}

/* No function that the caller calls has its frame above this. */
__attribute__((noinline)) static uintptr_t frame_of_callee(void)
{
    return (uintptr_t)__builtin_frame_address(0);
}

static void thread_main(void)
{
    dw_fiber_started();
    dw_thread *self = dw_current;
    dw_cluster *cluster = self->cluster;
    const dw_run *run = cluster->run;
    self->entry_frame = frame_of_callee();
    run->kernel->entry(run->args, self->cta->window + run->shared_begin);
    if (dw_is_probing(self)) {
        dw_probe_meets_step(self);
    }
    if (run->before_last_exit != NULL && is_last_of_cluster(self)) {
        run->before_last_exit(self);
    }
    exit_thread(self);
    reclaim_stack(cluster);
    cluster->just_exited = self;
    switch_to(self, pick(cluster));
}

void dw_run_ready(dw_cluster *cluster)
{
    dw_thread *next = pick(cluster);
    while (next != NULL) {
        dw_current = next;
        dw_fiber_switch(&cluster->worker, &next->fiber, false);
        reclaim_stack(cluster);
        next = cluster->probe.thread != NULL ? dw_conduct_probe(cluster) : NULL;
    }
}

void dw_wake_lanes(dw_warp *warp, uint32_t lanes)
{
    if (lanes == 0) {
        return;
    }
    dw_cluster *cluster = warp->cta->cluster;
    dw_thread **ready = &cluster->schedule.ready[cluster->schedule.ready_count];
    dw_thread *first = warp->lanes;
    dw_shuffle order = dw_shuffle_of(cluster, lanes);
    if (lanes == DW_FULL_MASK) {
        const uint32_t reversal = order.descending ? DW_WARP_SIZE - 1 : 0;
        for (uint32_t i = 0; i < DW_WARP_SIZE; i++, ready++) {
            *ready = &first[((i ^ reversal) + order.offset) % DW_WARP_SIZE];
            (*ready)->state = DW_THREAD_READY;
        }
        order.left = 0;
    }
    for (; order.left != 0; ready++) {
        *ready = &first[dw_shuffle_next(&order)];
        (*ready)->state = DW_THREAD_READY;
    }
    cluster->schedule.ready_count = (uint32_t)(ready - cluster->schedule.ready);
}

/* Trades places with any ready thread, so that threads which spin cannot starve the rest. */
static void step_back(dw_thread *self)
{
    dw_schedule_state *schedule = &self->cluster->schedule;
    dw_wake(self);
    dw_thread **other = &schedule->ready[dw_choose(self->cluster, schedule->ready_count)];
    schedule->ready[schedule->ready_count - 1] = *other;
    *other = self;
}

void dw_wake_list(dw_thread **list)
{
    for (dw_thread *thread = *list; thread != NULL; thread = thread->next) {
        dw_wake(thread);
    }
    *list = NULL;
}

static void wait_on(dw_thread *self, dw_thread **list, dw_thread_state state)
{
    self->state = (uint8_t)state;
    self->next = *list;
    *list = self;
    dw_suspend(self);
}

void dw_block_on(dw_thread *self, dw_thread **list, dw_wait wait)
{
    self->effects++;
    self->wait = wait;
    wait_on(self, list, DW_THREAD_BLOCKED);
}

void dw_park(dw_thread *self, dw_wait wait)
{
    dw_schedule_state *schedule = &self->cluster->schedule;
    self->wait = wait;
    schedule->favoured_polls += self == schedule->favoured;
    if (dw_may_poll_on(self)) {
        return;
    }
    if (schedule->parked != NULL) {
        schedule->parked->parked_link = &self->next;
    }
    self->parked_link = &schedule->parked;
    wait_on(self, &schedule->parked, DW_THREAD_PARKED);
}

void dw_maybe_yield(dw_thread *self)
{
    if (self->cluster->schedule.ready_count > 0 && dw_choose(self->cluster, ONE_YIELD_IN) == 0) {
        step_back(self);
        dw_suspend(self);
    }
}

static _Noreturn void exceed_step_limit(dw_thread *self)
{
    dw_diagnosis *diagnosis =
        dw_blame(dw_actor_of(self), DW_KIND_LIMIT, "no cluster has finished in %llu steps",
                 (unsigned long long)self->cluster->run->config.max_steps);
    dw_help(diagnosis, "if this is not an endless loop, raise --max-steps");
    dw_cluster_abort(self->cluster);
}

__attribute__((cold, noinline)) void dw_preempt(dw_thread *self)
{
    dw_cluster *cluster = self->cluster;
    dw_schedule_state *schedule = &cluster->schedule;
    if (dw_is_probing(self)) {
        dw_probe_meets_step(self);
    }
    if (schedule->steps_fuelled >= schedule->step_limit) {
        exceed_step_limit(self);
    }
    if (dw_grid_has_stopped(cluster->grid)) {
        dw_cluster_abort(cluster);
    }
    dw_keep_deadline(cluster);
    dw_refuel(schedule);
    dw_watch_briefly(cluster);
    step_back(self);
    /* A fair round wakes every poller, so a large cluster has them more rarely. */
    const uint32_t period = PREEMPTIONS_PER_FAIR_ROUND * cluster->run->cluster_ctas;
    if (schedule->steps_fuelled / DW_STEPS_PER_PREEMPTION % period == 0) {
        schedule->fair_round_due = true;
        switch_to(self, NULL);
    } else {
        dw_suspend(self);
    }
}

__attribute__((cold, noinline)) void dw_stack_overflow(const dw_thread *thread)
{
    dw_fail(thread, DW_KIND_STACK_OVERFLOW, "a thread has used up its %u KiB of stack",
            thread->cluster->run->config.stack_kib);
}

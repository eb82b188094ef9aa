#include "engine/stepper.h"

#include <stdlib.h>
#include <string.h>

#include "engine/cluster.h"
#include "engine/deadlock.h"
#include "engine/events.h"
#include "engine/faults.h"
#include "engine/grid.h"
#include "engine/patience.h"
#include "engine/polling.h"
#include "engine/sample.h"
#include "engine/slice.h"

enum {
    /* A grid of no more clusters starts whole. A larger one keeps a few running. */
    SMALL_GRID = 64,
    RUNNING_OF_LARGE_GRID = 8,
    /* A loop that keeps state may be bounded, so it gets some polls before it is held back. */
    MOST_VAIN_POLLS = 8
};

/* A thread's latest move. */
typedef struct dw_last_move {
    const void *object;
    const void *watched;
    uint64_t seen;
    uint64_t stack;
    uint32_t effects;
    uint32_t vain_polls;
    bool spins; /* held back because nothing else could come of its next move */
} last_move;

typedef struct move_list {
    dw_move *moves;
    uint32_t count;
    uint32_t capacity;
} move_list;

struct dw_stepper {
    const dw_run *run;
    dw_fault_trap trap;
    dw_cluster *spare;

    dw_diagnoses *diagnoses;
    dw_stepping result;
    bool stopped;
    bool released; /* the ordinary scheduler has taken over */
    uint64_t next_ticket;
    move_list offered;
    move_list held_back;
    uint32_t running_count;
    dw_cluster *running[];
};

dw_stepper *dw_stepper_create(const dw_run *run)
{
    dw_stepper *stepper = calloc(1, sizeof *stepper + run->resident_limit * sizeof(dw_cluster *));
    if (stepper != NULL) {
        stepper->run = run;
        dw_fault_trap_set(&stepper->trap);
    }
    return stepper;
}

void dw_stepper_destroy(dw_stepper *stepper)
{
    dw_cluster_destroy_list(stepper->spare);
    dw_fault_trap_clear(&stepper->trap);
    free(stepper->offered.moves);
    free(stepper->held_back.moves);
    free(stepper);
}

__attribute__((noinline)) static void grow_lists(dw_cluster *cluster, uint32_t needed)
{
    dw_stepper *stepper = cluster->stepper;
    move_list *lists[] = {&stepper->offered, &stepper->held_back};
    for (size_t i = 0; i < 2; i++) {
        if (lists[i]->capacity < needed) {
            dw_move *grown = realloc(lists[i]->moves, (size_t)2 * needed * sizeof *grown);
            if (grown == NULL) {
                dw_cluster_out_of_memory(cluster);
            }
            lists[i]->moves = grown;
            lists[i]->capacity = 2 * needed;
        }
    }
}

/* Room for every move in either list, so that passing one between them cannot fail. */
static inline void reserve(dw_cluster *cluster)
{
    const dw_stepper *stepper = cluster->stepper;
    const uint32_t needed = stepper->offered.count + stepper->held_back.count + 1;
    if (stepper->held_back.capacity < needed) {
        grow_lists(cluster, needed);
    }
}

static inline dw_move take(move_list *list, uint32_t index)
{
    const dw_move move = list->moves[index];
    list->moves[index] = list->moves[--list->count];
    return move;
}

static uint32_t effect_in(const dw_run *run, uint32_t effect)
{
    return effect == DW_EFFECT_SIGNALS && run->signals_conflict ? DW_EFFECT_WRITES : effect;
}

void dw_offer_landing(dw_cluster *cluster, dw_async_queue *queue)
{
    reserve(cluster);
    move_list *offered = &cluster->stepper->offered;
    offered->moves[offered->count++] =
        (dw_move){cluster->index << DW_MOVER_BITS | DW_LANDINGS | queue->number,
                  queue->object,
                  sizeof(uint64_t),
                  effect_in(cluster->run, DW_EFFECT_SIGNALS),
                  queue->head->issuer.where,
                  cluster,
                  NULL,
                  queue};
}

void dw_offer_delivery(dw_cluster *cluster, dw_async_queue *queue, const dw_place *word,
                       uint32_t effect)
{
    reserve(cluster);
    move_list *offered = &cluster->stepper->offered;
    offered->moves[offered->count++] =
        (dw_move){.actor = cluster->index << DW_MOVER_BITS | DW_DELIVERIES | queue->number,
                  word->host,
                  (uint32_t)word->bytes,
                  effect,
                  queue->head->issuer.where,
                  cluster,
                  .queue = queue};
}

/* A move that `is_futile` is held back until the watched bytes change. */
static void await_move(dw_thread *self, const dw_intent *intent, bool is_futile)
{
    dw_cluster *cluster = self->cluster;
    if (self->last_move == NULL) {
        self->last_move = dw_cluster_take(cluster, sizeof *self->last_move);
    }
    last_move *last = self->last_move;
    const bool polls = intent->watched != NULL;
    const uint64_t stack = polls ? dw_hash_stack(self, intent->frame) : 0;
    const uint64_t value = polls ? dw_peek(intent->watched, intent->bytes) : 0;
    const bool spins =
        is_futile || (stack != 0 && stack == last->stack && intent->object == last->object &&
                      self->effects == last->effects && value == last->seen);
    const bool held_back = spins || (polls && last->vain_polls >= MOST_VAIN_POLLS);
    *last = (last_move){intent->object, intent->watched,  value, stack,
                        self->effects,  last->vain_polls, spins};
    cluster->stepper->result.restricted |= held_back && !spins;

    reserve(cluster);
    move_list *list = held_back ? &cluster->stepper->held_back : &cluster->stepper->offered;
    list->moves[list->count++] =
        (dw_move){cluster->index << DW_MOVER_BITS | (uint64_t)(self - cluster->threads),
                  intent->object,
                  intent->bytes,
                  effect_in(cluster->run, intent->effect),
                  self->where,
                  cluster,
                  self,
                  NULL};
    self->wait = intent->wait;
    self->state = DW_THREAD_PARKED;
    dw_suspend(self);

    if (polls && !is_futile) {
        last->seen = dw_peek(intent->watched, intent->bytes);
        last->vain_polls =
            dw_sees_again(self, intent->watched, last->seen) ? last->vain_polls + 1 : 0;
    }
}

void dw_await_move(dw_thread *self, const dw_intent *intent)
{
    await_move(self, intent, false);
}

void dw_await_change(dw_thread *self, const void *watched, uint32_t bytes, dw_wait wait)
{
    if (self->cluster->stepper != NULL) {
        await_move(self, &(dw_intent){watched, bytes, DW_EFFECT_READS, watched, NULL, wait}, true);
    } else {
        dw_step(self, self->where);
        dw_park_for_others(self, wait);
    }
}

static void offer_changed_polls(dw_stepper *stepper)
{
    for (uint32_t i = stepper->held_back.count; i-- > 0;) {
        const dw_move *move = &stepper->held_back.moves[i];
        const last_move *last = move->thread->last_move;
        if (dw_peek(last->watched, move->bytes) != last->seen) {
            stepper->offered.moves[stepper->offered.count++] = take(&stepper->held_back, i);
        }
    }
}

/* A CTA's exit lands what was still in flight. */
static void withdraw_landed(dw_stepper *stepper)
{
    for (uint32_t i = stepper->offered.count; i-- > 0;) {
        const dw_async_queue *queue = stepper->offered.moves[i].queue;
        if (queue != NULL && queue->head == NULL) {
            (void)take(&stepper->offered, i);
        }
    }
}

static void retire(dw_stepper *stepper, dw_cluster *cluster)
{
    uint32_t index = 0;
    while (stepper->running[index] != cluster) {
        index++;
    }
    memmove(&stepper->running[index], &stepper->running[index + 1],
            (--stepper->running_count - index) * sizeof(dw_cluster *));
    stepper->stopped |= cluster->aborted;
    dw_cluster_hand_in(cluster, stepper->diagnoses);
    dw_cluster_end(cluster);
    cluster->next = stepper->spare;
    stepper->spare = cluster;
}

static void settle(dw_stepper *stepper, dw_cluster *cluster, dw_async_queue *landing)
{
    const uint32_t live_ctas = cluster->live_ctas;
    dw_settle(cluster, landing);
    if (cluster->live_ctas != live_ctas) {
        withdraw_landed(stepper);
    }
    if (dw_cluster_is_over(cluster)) {
        retire(stepper, cluster);
    }
}

static bool start_cluster(dw_stepper *stepper)
{
    const dw_run *run = stepper->run;
    if (stepper->next_ticket == dw_ticket_count(run) ||
        stepper->running_count == run->resident_limit || stepper->stopped) {
        return false;
    }
    dw_cluster *spare = stepper->spare;
    stepper->spare = spare != NULL ? spare->next : NULL;
    dw_cluster *cluster = dw_cluster_prepare(run, spare, &(dw_stacks){0}, stepper->next_ticket++);
    if (cluster == NULL) {
        stepper->diagnoses->incomplete = stepper->stopped = true;
        return true;
    }
    cluster->has_turn = true;
    stepper->running[stepper->running_count++] = cluster;
    if (!stepper->released) {
        cluster->stepper = stepper;
        settle(stepper, cluster, NULL);
    }
    return true;
}

static void make_move(dw_stepper *stepper, uint32_t index)
{
    const dw_move move = take(&stepper->offered, index);
    stepper->result.moves++;
    if (move.thread != NULL) {
        dw_wake(move.thread);
    }
    settle(stepper, move.cluster, move.queue);
    if (move.effect != DW_EFFECT_READS && !stepper->stopped) {
        offer_changed_polls(stepper);
    }
}

static void report_deadlock(dw_stepper *stepper)
{
    dw_report_deadlock(stepper->running, stepper->running_count,
                       dw_ticket_count(stepper->run) - stepper->next_ticket);
    stepper->stopped = true;
}

/* Whether only the ordinary scheduler, with its budget, can tell if the launch is stuck. */
static bool has_bounded_polls(const dw_stepper *stepper)
{
    bool found = false;
    for (uint32_t i = 0; i < stepper->held_back.count; i++) {
        found |= !stepper->held_back.moves[i].thread->last_move->spins;
    }
    for (uint32_t i = 0; i < stepper->running_count; i++) {
        const dw_cluster *cluster = stepper->running[i];
        found |=
            cluster->schedule.parked != NULL || (cluster->outbox != NULL && cluster->in_flight > 0);
    }
    return found;
}

static void run_released(dw_stepper *stepper)
{
    stepper->released = stepper->result.restricted = true;
    while (stepper->offered.count > 0) {
        dw_thread *thread = take(&stepper->offered, 0).thread;
        if (thread != NULL) {
            dw_wake(thread);
        }
    }
    while (stepper->held_back.count > 0) {
        dw_wake(take(&stepper->held_back, 0).thread);
    }
    while (!stepper->stopped && (stepper->running_count > 0 || start_cluster(stepper))) {
        bool lively = false;
        for (uint32_t i = stepper->running_count; i-- > 0 && !stepper->stopped;) {
            dw_cluster *cluster = stepper->running[i];
            cluster->stepper = NULL;
            lively |= dw_resume(cluster);
            if (dw_cluster_is_over(cluster)) {
                retire(stepper, cluster);
            }
        }
        if (!lively && !stepper->stopped && !start_cluster(stepper) &&
            !dw_outwait(stepper->running, stepper->running_count)) {
            report_deadlock(stepper);
        }
    }
}

/* Returns whether the schedule ran to its end. */
static bool make_moves(dw_stepper *stepper, dw_policy *policy, uint64_t most_moves)
{
    const dw_run *run = stepper->run;
    const bool whole =
        dw_ticket_count(run) <= SMALL_GRID && dw_ticket_count(run) <= run->resident_limit;
    stepper->result.restricted = !whole;
    while (!stepper->stopped) {
        if ((whole || stepper->running_count < RUNNING_OF_LARGE_GRID ||
             stepper->offered.count == 0) &&
            start_cluster(stepper)) {
            continue;
        }
        if (stepper->offered.count > 0 && stepper->result.moves < most_moves) {
            const uint32_t index =
                policy->choose(policy, stepper->offered.moves, stepper->offered.count);
            if (index == DW_ABANDON) {
                return false;
            }
            make_move(stepper, index);
        } else if (stepper->running_count == 0) {
            break;
        } else if (stepper->offered.count > 0 || has_bounded_polls(stepper)) {
            run_released(stepper);
        } else {
            report_deadlock(stepper);
        }
    }
    return true;
}

dw_stepping dw_stepper_run(dw_stepper *stepper, dw_policy *policy, uint64_t most_moves,
                           dw_diagnoses *diagnoses)
{
    stepper->diagnoses = diagnoses;
    stepper->result = (dw_stepping){0};
    stepper->stopped = stepper->released = false;
    stepper->next_ticket = 0;
    stepper->offered.count = stepper->held_back.count = 0;
    stepper->result.finished = make_moves(stepper, policy, most_moves);
    while (stepper->running_count > 0) {
        retire(stepper, stepper->running[0]);
    }
    return stepper->result;
}

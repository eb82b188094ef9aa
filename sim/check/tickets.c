#include "check/tickets.h"

#include <stdlib.h>

#include "engine/blame.h"
#include "engine/cluster.h"

/* The rest of the numbers are left to mbarriers. */
enum { MOST_NUMBERED_ACTORS = 3 << (DW_ACTOR_BITS - 2), PE_KEY_SHIFT = 48 };

/* Joins of clocks cost more as a cluster's actors grow, which the search's budget must know. */
enum { ACTORS_PER_STEP = 16 };

enum { TICKETS_TRIED_FOR_REUSE = 4 };

/* One thread's tickets for its gets from a PE, or for all else that it sends there. */
typedef struct channel {
    const struct dw_sender *sender;
    dw_ticket *oldest;
    dw_ticket *newest;
    dw_ticket *last_tried;  /* for reuse; NULL stands before the oldest, here and in the next */
    dw_ticket *last_fenced; /* as far as the sender knows */
    dw_clock *fenced;       /* a local clock of all up to that */
    struct channel *next_of_sender;
    struct channel *next_of_route;
} channel;

/* The channels of puts and atomics from one PE to another. */
typedef struct route {
    channel *first;
} route;

typedef struct dw_sender {
    struct dw_sender *next; /* of its PE */
    uint32_t cluster;
    uint32_t thread_actor;
    uint32_t fence_actor;
    channel *channels;
    uint32_t source_actor;
    uint32_t source_time; /* of its last nbi put; 0, with no actor, before the first */
} dw_sender;

typedef struct dw_network_watch {
    dw_arena arena;
    dw_address_map channels;
    dw_address_map routes;
    struct pe_watch {
        dw_sender *senders;
        bool has_fenced;
    } pes[];
} dw_network_watch;

static dw_network_watch *network_of(dw_cluster *cluster)
{
    dw_checker_state *checker = dw_checker_of(cluster);
    const uint64_t pes = cluster->run->config.pes;
    if (checker->network == NULL) {
        checker->network = calloc(1, sizeof *checker->network + pes * sizeof(struct pe_watch));
        if (checker->network == NULL) {
            dw_cluster_out_of_memory(cluster);
        }
    }
    return checker->network;
}

static void *take(dw_cluster *cluster, size_t bytes)
{
    void *memory = dw_arena_take(&network_of(cluster)->arena, bytes);
    if (memory == NULL) {
        dw_cluster_out_of_memory(cluster);
    }
    return memory;
}

static uint32_t new_actor(const dw_thread *thread)
{
    dw_cluster_watch *watch = dw_watch_of(thread->cluster);
    if (watch->numbered_actors >= MOST_NUMBERED_ACTORS) {
        dw_fail(thread, DW_KIND_LIMIT,
                "a cluster has more incomplete remote operations than the checker can follow; "
                "call dw_shmem_quiet now and then, or use --no-check");
    }
    return DW_MBARRIER_ACTORS + watch->numbered_actors++;
}

static dw_sender *sender_of(const dw_thread *thread)
{
    dw_cluster *cluster = thread->cluster;
    dw_thread_watch *own = dw_thread_watch_of(thread);
    if (own->sender == NULL) {
        dw_sender **senders = &network_of(cluster)->pes[cluster->pe].senders;
        own->sender = take(cluster, sizeof *own->sender);
        *own->sender = (dw_sender){
            *senders, (uint32_t)cluster->index, dw_actor_id(thread), new_actor(thread), NULL, 0, 0};
        *senders = own->sender;
    }
    return own->sender;
}

static const void *key_of(uintptr_t from, uint32_t pe)
{
    return (const void *)(from | (uintptr_t)pe << PE_KEY_SHIFT);
}

static route *route_to(dw_cluster *cluster, uint32_t pe)
{
    return dw_map_obtain(cluster, &network_of(cluster)->routes, key_of(cluster->pe, pe),
                         sizeof(route));
}

static channel *channel_to(const dw_thread *thread, uint32_t pe, bool gets)
{
    dw_cluster *cluster = thread->cluster;
    dw_sender *sender = sender_of(thread);
    channel *found = dw_map_obtain(cluster, &network_of(cluster)->channels,
                                   key_of((uintptr_t)sender + gets, pe), sizeof *found);
    if (found->sender == NULL) {
        *found = (channel){sender, .next_of_sender = sender->channels};
        sender->channels = found;
        if (!gets) {
            route *way = route_to(cluster, pe);
            found->next_of_route = way->first;
            way->first = found;
        }
    }
    return found;
}

static uint32_t known_time(const dw_thread *thread, uint32_t cluster, uint32_t actor)
{
    const dw_knowledge *knows = dw_known_to(thread);
    return cluster == thread->cluster->index
               ? dw_clock_get(knows->memory, DW_LOCAL_LEVELS, actor)
               : dw_foreign_time(thread->cluster, knows->foreign, cluster, actor);
}

bool dw_knows_ticket(const dw_thread *thread, const dw_ticket *ticket)
{
    return known_time(thread, ticket->cluster, ticket->actor) >= ticket->time;
}

/* Builds a foreign clock, a cluster's part at a time. */
typedef struct builder {
    dw_cluster *own;
    dw_clock *whole;
    dw_clock *part;
    uint32_t cluster; /* whose part that is */
} builder;

static dw_clock *finish(builder *clock)
{
    dw_clock_graft(clock->own, &clock->whole, dw_checker_of(clock->own)->cluster_levels,
                   clock->cluster, clock->part);
    dw_clock_release(clock->part);
    clock->part = NULL;
    return clock->whole;
}

static void raise_actor(builder *clock, uint32_t cluster, uint32_t actor, uint32_t time)
{
    if (cluster != clock->cluster) {
        (void)finish(clock);
        clock->cluster = cluster;
    }
    dw_clock_raise(clock->own, &clock->part, actor, 1U << actor % DW_WARP_SIZE, time);
}

void dw_add_ticket(dw_cluster *cluster, dw_clock **clock, const dw_ticket *ticket)
{
    builder more = {.own = cluster, .whole = *clock};
    *clock = NULL; /* the builder may free it, and then run out of memory */
    raise_actor(&more, ticket->cluster, ticket->actor, ticket->time);
    *clock = finish(&more);
}

static void raise_if_news(builder *clock, const dw_thread *thread, uint32_t cluster, uint32_t actor,
                          uint32_t time)
{
    if (time > 0 && known_time(thread, cluster, actor) < time) {
        raise_actor(clock, cluster, actor, time);
    }
}

static uint32_t earlier_of(uint32_t a, uint32_t b)
{
    return a < b ? a : b;
}

/* Adds what the channel had carried by its sender's time `until`, unless the thread knows that. */
static void raise_channel(builder *clock, const dw_thread *thread, const channel *way,
                          uint32_t until)
{
    for (const dw_ticket *each = way->oldest; until > 0 && each != NULL; each = each->newer) {
        raise_if_news(clock, thread, each->cluster, each->actor, earlier_of(until, each->time));
    }
}

static dw_ticket **link_after(channel *way, dw_ticket *ticket)
{
    return ticket != NULL ? &ticket->newer : &way->oldest;
}

/* The same for the thread's own channel, where `until` only grows and each ticket is added once. */
static void raise_own_channel(builder *clock, channel *way, uint32_t until)
{
    for (dw_ticket *each = *link_after(way, way->last_fenced); each != NULL && each->time <= until;
         each = each->newer) {
        dw_clock_raise(clock->own, &way->fenced, each->actor, 1U << each->actor % DW_WARP_SIZE,
                       each->time);
        way->last_fenced = each;
    }
    dw_clock_graft(clock->own, &clock->whole, dw_checker_of(clock->own)->cluster_levels,
                   way->sender->cluster, way->fenced);
}

dw_clock *dw_forerunners_at(const dw_thread *thread, uint32_t pe)
{
    dw_cluster *cluster = thread->cluster;
    builder clock = {.own = cluster};
    if (!network_of(cluster)->pes[cluster->pe].has_fenced) {
        return NULL;
    }
    for (channel *way = route_to(cluster, pe)->first; way != NULL; way = way->next_of_route) {
        const uint32_t until = known_time(thread, way->sender->cluster, way->sender->fence_actor);
        if (way->sender == dw_thread_watch_of(thread)->sender) {
            raise_own_channel(&clock, way, until);
        } else {
            raise_channel(&clock, thread, way, until);
        }
    }
    return finish(&clock);
}

static void clear_ticket(dw_ticket *ticket)
{
    dw_clock_release(ticket->forerunners);
    ticket->forerunners = NULL;
    dw_view_assign(&ticket->view, NULL);
    dw_tidings_clear(&ticket->tidings);
}

/* Takes out the ticket after `before`, if the thread knows it to be complete; or returns NULL. */
static dw_ticket *reclaim_after(const dw_thread *thread, channel *way, dw_ticket *before)
{
    dw_ticket *ticket = *link_after(way, before);
    if (ticket == NULL || !dw_knows_ticket(thread, ticket)) {
        return NULL;
    }
    *link_after(way, before) = ticket->newer;
    way->newest = way->newest == ticket ? before : way->newest;
    way->last_tried = way->last_tried == ticket ? before : way->last_tried;
    way->last_fenced = way->last_fenced == ticket ? before : way->last_fenced;
    clear_ticket(ticket);
    return ticket;
}

/* The oldest is likeliest to be complete. It may never be, so the others are tried in turn. */
static dw_ticket *free_ticket(const dw_thread *thread, channel *way)
{
    dw_ticket *ticket = reclaim_after(thread, way, NULL);
    for (uint32_t tries = 0; ticket == NULL && tries < TICKETS_TRIED_FOR_REUSE; tries++) {
        ticket = reclaim_after(thread, way, way->last_tried);
        way->last_tried = ticket != NULL ? way->last_tried : *link_after(way, way->last_tried);
    }
    if (ticket == NULL) {
        const uint32_t actor = new_actor(thread);
        ticket = take(thread->cluster, sizeof *ticket);
        *ticket = (dw_ticket){.cluster = way->sender->cluster, .actor = actor};
    }
    return ticket;
}

dw_ticket *dw_take_ticket(const dw_thread *thread, uint32_t pe, bool gets)
{
    dw_cluster *cluster = thread->cluster;
    channel *way = channel_to(thread, pe, gets);
    dw_ticket *ticket = free_ticket(thread, way);
    ticket->forerunners = gets ? NULL : dw_forerunners_at(thread, pe);
    ticket->time = dw_release_now(thread).time;
    ticket->newer = NULL;
    *link_after(way, way->newest) = ticket;
    way->newest = ticket;
    atomic_fetch_add(&cluster->run->tally->work,
                     dw_watch_of(cluster)->numbered_actors / ACTORS_PER_STEP);
    return ticket;
}

uint32_t dw_source_actor(const dw_thread *thread, const dw_ticket *ticket)
{
    dw_sender *sender = sender_of(thread);
    if (sender->source_time == 0) {
        sender->source_actor = new_actor(thread);
    }
    sender->source_time = ticket->time;
    return sender->source_actor;
}

/* Adds all that a sender had issued by its time `until`. */
static void raise_sender(builder *clock, const dw_thread *thread, const dw_sender *sender,
                         uint32_t until)
{
    raise_if_news(clock, thread, sender->cluster, sender->source_actor,
                  earlier_of(until, sender->source_time));
    for (const channel *way = sender->channels; way != NULL; way = way->next_of_sender) {
        raise_channel(clock, thread, way, until);
    }
}

dw_clock *dw_cover_tickets(const dw_thread *thread, bool is_quiet)
{
    dw_cluster *cluster = thread->cluster;
    const dw_thread_watch *own = dw_thread_watch_of(thread);
    struct pe_watch *pe = &network_of(cluster)->pes[cluster->pe];
    builder clock = {.own = cluster};
    pe->has_fenced |= !is_quiet;
    for (const dw_sender *each = pe->senders; each != NULL; each = each->next) {
        const uint32_t until = each == own->sender
                                   ? own->released_at
                                   : known_time(thread, each->cluster, each->thread_actor);
        if (!is_quiet) {
            raise_if_news(&clock, thread, each->cluster, each->fence_actor, until);
        } else if (until > 0) {
            raise_sender(&clock, thread, each, until);
        }
    }
    return finish(&clock);
}

static void clear_channel(void *record)
{
    const channel *way = record;
    for (dw_ticket *each = way->oldest; each != NULL; each = each->newer) {
        clear_ticket(each);
    }
    dw_clock_release(way->fenced);
}

void dw_tickets_forget_run(dw_checker_state *checker)
{
    dw_network_watch *network = checker->network;
    if (network != NULL) {
        dw_map_clear(&network->channels, clear_channel);
        dw_map_clear(&network->routes, NULL);
        dw_arena_release(&network->arena);
        free(network);
    }
}

#include "check/tickets.h"

#include <stdlib.h>

#include "engine/blame.h"
#include "engine/cluster.h"

/* The rest of the numbers are left to mbarriers. */
enum { MOST_NUMBERED_ACTORS = 3 << (DW_ACTOR_BITS - 2), PE_KEY_SHIFT = 48 };

/* One thread's tickets for its gets from a PE, or for all else that it sends there. */
typedef struct channel {
    const struct dw_sender *sender;
    dw_ticket *oldest;
    dw_ticket *newest;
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
        *own->sender = (dw_sender){*senders, (uint32_t)cluster->index, dw_actor_id(thread),
                                   new_actor(thread), NULL};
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
               : dw_clock_get(knows->foreign, dw_foreign_levels(thread->cluster),
                              (uint64_t)cluster << DW_ACTOR_BITS | actor);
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
    raise_actor(&more, ticket->cluster, ticket->actor, ticket->time);
    *clock = finish(&more);
}

/* Adds what the channel had carried by its sender's time `until`, unless the thread knows that. */
static void raise_channel(builder *clock, const dw_thread *thread, const channel *way,
                          uint32_t until)
{
    for (const dw_ticket *each = way->oldest; until > 0 && each != NULL; each = each->newer) {
        const uint32_t time = until < each->time ? until : each->time;
        if (known_time(thread, each->cluster, each->actor) < time) {
            raise_actor(clock, each->cluster, each->actor, time);
        }
    }
}

static dw_clock *forerunners_at(const dw_thread *thread, uint32_t pe)
{
    dw_cluster *cluster = thread->cluster;
    builder clock = {.own = cluster};
    if (!network_of(cluster)->pes[cluster->pe].has_fenced) {
        return NULL;
    }
    for (const channel *way = route_to(cluster, pe)->first; way != NULL; way = way->next_of_route) {
        raise_channel(&clock, thread, way,
                      known_time(thread, way->sender->cluster, way->sender->fence_actor));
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

static dw_ticket *free_ticket(const dw_thread *thread, channel *way)
{
    dw_ticket *ticket = way->oldest;
    if (ticket != NULL && dw_knows_ticket(thread, ticket)) {
        way->oldest = ticket->newer;
        clear_ticket(ticket);
    } else {
        const uint32_t actor = new_actor(thread);
        ticket = take(thread->cluster, sizeof *ticket);
        *ticket = (dw_ticket){.cluster = way->sender->cluster, .actor = actor};
    }
    ticket->newer = NULL;
    *(way->oldest != NULL ? &way->newest->newer : &way->oldest) = ticket;
    way->newest = ticket;
    return ticket;
}

dw_ticket *dw_take_ticket(const dw_thread *thread, uint32_t pe, bool gets)
{
    dw_ticket *ticket = free_ticket(thread, channel_to(thread, pe, gets));
    ticket->forerunners = gets ? NULL : forerunners_at(thread, pe);
    ticket->time = dw_release_now(thread).time;
    return ticket;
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
        if (!is_quiet && until > known_time(thread, each->cluster, each->fence_actor)) {
            raise_actor(&clock, each->cluster, each->fence_actor, until);
        }
        for (const channel *way = each->channels; is_quiet && until > 0 && way != NULL;
             way = way->next_of_sender) {
            raise_channel(&clock, thread, way, until);
        }
    }
    return finish(&clock);
}

static void clear_channel(void *record)
{
    for (dw_ticket *each = ((channel *)record)->oldest; each != NULL; each = each->newer) {
        clear_ticket(each);
    }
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

#include "engine/polling.h"

#include <stdlib.h>
#include <string.h>

#include "engine/blame.h"
#include "engine/cluster.h"
#include "engine/scheduler.h"

enum {
    BRIEF_WATCH = 64,
    CLOSE_WATCH = 1 << 16,
    FIRST_CAPACITY = 64,
    /* A loop over more locations than the table holds looks like work, and meets the step limit. */
    LEAST_LIMIT = 1 << 15,
    LIMIT_PER_THREAD = 32,
    MOST_HASHED_STACK = 32 * 1024
};

typedef struct dw_sighting {
    uint64_t key; /* thread and location; 0 in a free entry */
    uint64_t value;
    uint32_t stack; /* a hash of it or, for an atomic, the low half of the value that it replaced */
    bool own_store; /* the value is the thread's own doing, whatever it is */
} sighting;

static sighting *probe(sighting *table, uint32_t capacity, uint64_t key)
{
    uint32_t index = (uint32_t)(dw_mix(key) & (capacity - 1));
    while (table[index].key != 0 && table[index].key != key) {
        index = (index + 1) & (capacity - 1);
    }
    return &table[index];
}

/* Doubles the table or, at its limit, forgets everything. */
static void make_room(dw_cluster *cluster)
{
    dw_poll_state *polls = &cluster->polls;
    const uint32_t old_capacity = polls->sighting_capacity;
    if (old_capacity >= LEAST_LIMIT &&
        old_capacity >= LIMIT_PER_THREAD * dw_cluster_threads(cluster->run)) {
        memset(polls->sightings, 0, old_capacity * sizeof(sighting));
        polls->sighting_count = 0;
        return;
    }
    const uint32_t capacity = old_capacity == 0 ? FIRST_CAPACITY : 2 * old_capacity;
    sighting *table = calloc(capacity, sizeof *table);
    if (table == NULL) {
        dw_cluster_out_of_memory(cluster);
    }
    for (uint32_t i = 0; i < old_capacity; i++) {
        if (polls->sightings[i].key != 0) {
            *probe(table, capacity, polls->sightings[i].key) = polls->sightings[i];
        }
    }
    free(polls->sightings);
    polls->sightings = table;
    polls->sighting_capacity = capacity;
}

/* The thread's entry for a location. `repeated` learns whether it already held `value`. */
static sighting *record(const dw_thread *self, const void *location, uint64_t value, bool *repeated)
{
    dw_cluster *cluster = self->cluster;
    dw_poll_state *polls = &cluster->polls;
    if (2 * polls->sighting_count >= polls->sighting_capacity) {
        make_room(cluster);
    }
    /* A cluster has at most 2^14 threads, and user addresses have at most 48 bits. */
    const uint64_t key = (uint64_t)(uintptr_t)location << 14 | (uint64_t)(self - cluster->threads);
    sighting *seen = probe(polls->sightings, polls->sighting_capacity, key);
    const bool known = seen->key != 0;
    *repeated = known && seen->value == value;
    polls->sighting_count += !known;
    polls->progress += !*repeated && !seen->own_store;
    seen->key = key;
    seen->value = value;
    seen->own_store = false;
    return seen;
}

bool dw_sees_again(dw_thread *self, const void *location, uint64_t value)
{
    bool repeated = false;
    (void)record(self, location, value, &repeated);
    return repeated;
}

static uint64_t peek(const dw_place *place)
{
    return dw_peek(place->host, place->bytes);
}

/* A poll's wait is its location and size, so that threads polling one word are reported as one. */
static dw_place polled_place(const dw_thread *waiter)
{
    return dw_relocate(waiter, waiter->wait.object, waiter->wait.operand);
}

static dw_phrase poll_problem(const dw_thread *waiter)
{
    const dw_place place = polled_place(waiter);
    return dw_phrase_of("%s is polled, and never changes", dw_name_place(&place, waiter->cta).text);
}

static void explain_poll(dw_diagnosis *diagnosis, const dw_thread *waiter, bool leading)
{
    const dw_place place = polled_place(waiter);
    if (place.bytes > sizeof(uint64_t)) {
        dw_detail(diagnosis, "its halves hold 0x%llx and 0x%llx",
                  (unsigned long long)dw_peek(place.host, sizeof(uint64_t)),
                  (unsigned long long)dw_peek(place.host + sizeof(uint64_t), sizeof(uint64_t)));
    } else {
        const unsigned long long value = peek(&place);
        dw_detail(diagnosis, "it holds %llu (0x%llx)", value, value);
    }
    if (leading) {
        dw_note_allocation(diagnosis, place.allocation);
    }
}

static const dw_wait_kind polls_memory = {
    .rank = 1, .problem = poll_problem, .explain = explain_poll, .awaits = DW_AWAITS_MEMORY};

dw_wait dw_memory_poll(const dw_place *place)
{
    return (dw_wait){&polls_memory, place->host, place->bytes};
}

void dw_park_poller(dw_thread *self, dw_wait wait)
{
    self->last_poll = wait;
    self->last_poll_where = self->where;
    dw_park(self, wait);
}

static dw_phrase sleep_problem(const dw_thread *waiter)
{
    (void)waiter;
    return (dw_phrase){"a loop sleeps again and again"};
}

static void explain_sleep(dw_diagnosis *diagnosis, const dw_thread *waiter, bool leading)
{
    (void)waiter;
    if (leading) {
        dw_detail(diagnosis, "nothing that the loop reads changes");
    }
}

static const dw_wait_kind sleeps = {
    .rank = 2, .problem = sleep_problem, .explain = explain_sleep, .awaits = DW_AWAITS_TIME};

void dw_sleep(dw_thread *self)
{
    if (self->last_poll_where == DW_NOWHERE) {
        dw_park(self, (dw_wait){&sleeps, NULL, 0});
        return;
    }
    self->where = self->last_poll_where;
    self->last_poll_where = DW_NOWHERE;
    dw_park(self, self->last_poll);
}

void dw_park_for_others(dw_thread *self, dw_wait wait)
{
    self->cluster->polls.reread_global = self->cluster->polls.polled_global = true;
    dw_park_poller(self, wait);
}

static void park_on(dw_thread *self, const dw_place *place, dw_wait wait)
{
    if (place->space == DW_SPACE_GLOBAL) {
        dw_park_for_others(self, wait);
        return;
    }
    dw_park_poller(self, wait);
    /* The owner may have exited meanwhile. */
    if (place->space == DW_SPACE_PEER_SHARED) {
        dw_require_running(self, place, "a load");
    }
}

void dw_poll_with_wait(dw_thread *self, const dw_place *place, dw_wait wait)
{
    const uint64_t value = peek(place);
    if (dw_sees_again(self, place->host, value)) {
        park_on(self, place, wait);
        if (peek(place) != value) {
            (void)dw_sees_again(self, place->host, peek(place));
        }
    }
}

void dw_poll_after_update(dw_thread *self, const dw_place *place, uint64_t before, uint64_t after)
{
    bool repeated = false;
    sighting *seen = record(self, place->host, before, &repeated);
    const bool undone = repeated && seen->stack == (uint32_t)after;
    seen->value = after;
    seen->stack = (uint32_t)before;
    if (repeated && before == after) {
        park_on(self, place, dw_memory_poll(place));
    } else if (undone && place->space == DW_SPACE_GLOBAL) {
        /* A failed attempt on a semaphore looks like this, but so does work under a lock. The
         * thread goes on, and other clusters get a turn. */
        self->cluster->polls.polled_global = true;
    }
}

uint64_t dw_hash_stack(const dw_thread *self, const void *frame)
{
    const uint8_t *top = self->stack->bottom + self->stack->bytes;
    const uint8_t *next = frame;
    if (frame == NULL || top - next > MOST_HASHED_STACK) {
        return 0;
    }
    uint64_t hash = self->where;
    for (; next + sizeof hash <= top; next += sizeof hash) {
        uint64_t word = 0;
        memcpy(&word, next, sizeof word);
        hash = (hash ^ word) * DW_GOLDEN_RATIO;
        hash ^= hash >> 32;
    }
    return hash | 1;
}

void dw_watch_access(dw_thread *self, const dw_place *place, dw_access_kind kind, const void *frame)
{
    dw_poll_state *polls = &self->cluster->polls;
    polls->watch--;
    bool repeated = false;
    const uint64_t progress = polls->progress;
    const uint32_t known = polls->sighting_count;
    sighting *seen = record(self, place->host, peek(place), &repeated);
    if (kind != DW_READ) {
        /* Only the first store to a location is news: a spin counter is not progress. */
        polls->progress = progress + (polls->sighting_count != known);
        seen->own_store = true;
        return;
    }
    if (!repeated) {
        return;
    }
    polls->reread_global |= place->space == DW_SPACE_GLOBAL;
    const uint32_t previous = seen->stack;
    /* Hashing is slow, and a thread that may poll on would not park anyway. */
    if (!dw_may_poll_on(self) || previous == 0) {
        seen->stack = (uint32_t)dw_hash_stack(self, frame);
    }
    if (previous != 0 && previous == seen->stack) {
        dw_watch_briefly(self->cluster);
        park_on(self, place, dw_memory_poll(place));
        dw_watch_briefly(self->cluster);
    }
}

static void watch(dw_cluster *cluster, uint32_t accesses)
{
    if (cluster->polls.watch < accesses) {
        cluster->polls.watch = accesses;
    }
}

void dw_watch_briefly(dw_cluster *cluster)
{
    watch(cluster, BRIEF_WATCH);
}

void dw_watch_closely(dw_cluster *cluster)
{
    watch(cluster, CLOSE_WATCH);
}
